package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Precondition;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** The conditional headers, with the precedence that RFC 9110 gives them. A date that cannot be read is ignored. */
final class Conditions {

    private Conditions() {}

    /**
     * Checks the conditions on an object that is read, and returns whether the client lacks it.
     *
     * @param prefix what the headers' names start with, which is empty but for a copy's source
     */
    static boolean checkRead(S3Request request, String prefix, ObjectInfo object) throws S3Error {
        Instant modified = Dates.shown(object.lastModified());
        String match = request.header(prefix + "if-match");
        if (match != null) {
            if (!Etags.matches(match, object.etag())) {
                throw failed(prefix + "If-Match");
            }
        } else if (date(request, prefix + "if-unmodified-since")
                .filter(modified::isAfter)
                .isPresent()) {
            throw failed(prefix + "If-Unmodified-Since");
        }
        String noneMatch = request.header(prefix + "if-none-match");
        if (noneMatch != null) {
            return !Etags.matchesWeakly(noneMatch, object.etag());
        }
        return date(request, prefix + "if-modified-since")
                .map(modified::isAfter)
                .orElse(true);
    }

    /** Whether a Range header applies: a client that resumes a download must not get a piece of another object. */
    static boolean allowsRange(S3Request request, ObjectInfo object) {
        String validator = request.header("if-range");
        return validator == null
                || Etags.unquote(validator).equals(object.etag())
                || validator.equals(Dates.http(object.lastModified()));
    }

    /** The conditions on the object that a write replaces. */
    static Precondition forWrite(Call call) throws IOException {
        String match = call.request().header("if-match");
        String noneMatch = call.request().header("if-none-match");
        Precondition precondition = match == null ? Precondition.none() : ifMatch(call.guard(), call.subject(), match);
        if (noneMatch == null) {
            return precondition;
        }
        if (Etags.unquote(noneMatch).equals("*")) {
            return precondition.and(Precondition.ifAbsent());
        }
        call.guard().requireReadable(call.subject());
        return precondition.and(Precondition.ifNoneMatch(
                Etags.parseList(noneMatch.replace("W/\"", "\"")).toArray(String[]::new)));
    }

    static Precondition ifMatch(Guard guard, Subject subject, String etags) throws IOException {
        if (Etags.unquote(etags).equals("*")) {
            return Precondition.ifPresent();
        }
        guard.requireReadable(subject);
        return Precondition.ifMatch(Etags.parseList(etags).toArray(String[]::new));
    }

    static S3Error failed(String condition) {
        return ErrorCode.PRECONDITION_FAILED
                .error("A precondition of the request does not hold.")
                .detail("Condition", condition);
    }

    private static Optional<Instant> date(S3Request request, String header) {
        return Optional.ofNullable(request.header(header)).flatMap(Dates::parseHttp);
    }
}
