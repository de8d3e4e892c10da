package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Versioning;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.UriCoding;
import java.io.IOException;
import java.util.Map;

/** The version that a copy reads, opened. */
record CopySource(Guard guard, Subject subject, OpenObject object) implements AutoCloseable {
    static final String HEADER = "x-amz-copy-source";

    private static final String VERSION = "?versionId=";

    /** Opens the source, if the caller may read it and the request's conditions on it hold. */
    static CopySource open(Call call) throws IOException {
        String header = call.request().headers().getOrDefault(HEADER, "");
        int question = header.indexOf('?');
        String path = UriCoding.decodeCopySource(header);
        int start = path.startsWith("/") ? 1 : 0;
        int slash = path.indexOf('/', start);
        boolean hasVersion = header.startsWith(VERSION, question) && header.length() > question + VERSION.length();
        if (slash <= start || slash == path.length() - 1 || (question >= 0 && !hasVersion)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    HEADER + " must read BUCKET/KEY, URL-encoded, and may end in " + VERSION + "ID.");
        }
        Subject subject =
                Subject.of(path.substring(slash + 1), hasVersion ? header.substring(question + VERSION.length()) : "");
        call.trail().copies(path.substring(start) + (hasVersion ? header.substring(question) : ""));
        Guard guard = call.guardOfSource(path.substring(start, slash));
        // A copy may have to read its source, to find an MD5 or a checksum.
        call.reserveMemory(Admission.STREAM_BYTES);
        OpenObject object = openVersion(guard, subject);
        try {
            Encryption.unlockSource(call, object);
            if (!Conditions.checkRead(call.request(), HEADER + "-", object.info())) {
                boolean byEtag = call.request().header(HEADER + "-if-none-match") != null;
                throw Conditions.failed(HEADER + (byEtag ? "-If-None-Match" : "-If-Modified-Since"));
            }
            return new CopySource(guard, subject, object);
        } catch (IOException | RuntimeException e) {
            object.close();
            throw e;
        }
    }

    /** The headers that tell of a delete marker would seem to be about the copy's target. */
    private static OpenObject openVersion(Guard guard, Subject subject) throws IOException {
        try {
            return guard.open(Action.GET_OBJECT, subject);
        } catch (ObjectStoreException refusal) {
            if (refusal.reason() == ObjectStoreException.Reason.DELETE_MARKER) {
                throw ErrorCode.INVALID_REQUEST.error("The source of a copy cannot be a delete marker.");
            }
            throw new ObjectStoreException(refusal.reason(), String.valueOf(refusal.getMessage()));
        }
    }

    /** The source's tags, if the caller may read them. */
    Map<String, String> tags() throws IOException {
        Map<String, String> tags = object.info().settings().tags();
        if (!tags.isEmpty()) {
            guard.require(Action.GET_OBJECT_TAGGING, subject.being(object.info()));
        }
        return tags;
    }

    boolean isCurrent(String bucket, String key) {
        return guard.bucket().name().equals(bucket)
                && subject.key().equals(key)
                && subject.versionId().isEmpty();
    }

    Response describe(Response response) {
        return guard.rules().settings().versioning() == Versioning.OFF
                ? response
                : response.header("x-amz-copy-source-version-id", object.info().versionId());
    }

    @Override
    public void close() {
        object.close();
    }
}
