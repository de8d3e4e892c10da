package io.onefold.s3.internal.calls;

import io.onefold.core.BlobInput;
import io.onefold.objects.Checksum;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.OpenObject;
import io.onefold.objects.PartInfo;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.settings.TransitionForms;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The calls that read an object. GetObject and HeadObject differ only in whether the body is sent. */
final class Reads {

    /** The bytes to send, which are all of them if there is no range, and their checksum if one is known. */
    private record Selection(Optional<ByteRange> range, Optional<Checksum> checksum) {}

    private Reads() {}

    static void get(Call call) throws IOException {
        S3Request request = call.request();
        try (OpenObject object = call.guard().open(Action.GET_OBJECT, call.subject())) {
            ObjectInfo info = object.info();
            if (call.user().isEmpty()
                    && request.query().keySet().stream().anyMatch(name -> name.startsWith("response-"))) {
                // Anyone could otherwise have a public object served as a page.
                throw ErrorCode.INVALID_REQUEST.error("Only a signed request can override the response's headers.");
            }
            Encryption.unlock(call, object);
            if (!Conditions.checkRead(request, "", info)) {
                Response notModified = Descriptions.version(identify(new Response(304), info), call, info);
                MetadataHeaders.writeCaching(notModified, info.metadata());
                call.send(notModified);
                return;
            }
            Selection selection = select(call, object);
            ByteRange range = selection.range().orElse(new ByteRange(0, info.sizeBytes()));
            Response response = describe(request, info, selection);
            describeSettings(response, call, info);
            if (request.method().equals("HEAD") || range.length() == 0) {
                call.sendHead(response, range.length());
                return;
            }
            call.reserveTransfer(info.needsCustomerKey() || !info.isLocal() ? -1 : range.length());
            try (BlobInput body = object.read(range.offset(), range.length())) {
                call.send(response, range.length(), body);
            }
        }
    }

    /** Tags and locks are told only to a caller who could ask for them. */
    private static void describeSettings(Response response, Call call, ObjectInfo info) throws IOException {
        Encryption.describe(Descriptions.version(response, call, info), call, info.needsCustomerKey());
        TransitionForms.describe(response, info);
        ObjectSettings settings = info.settings();
        Subject subject = call.subject().being(info);
        if (subject.versionId().isEmpty()) {
            LifecycleForms.foretell(response, call.settings(), info);
        }
        if (!settings.tags().isEmpty() && call.guard().allows(Action.GET_OBJECT_TAGGING, subject)) {
            response.header(
                    "x-amz-tagging-count", Integer.toString(settings.tags().size()));
        }
        if (settings.retention().isPresent() && call.guard().allows(Action.GET_OBJECT_RETENTION, subject)) {
            LockForms.describe(response, settings.retention().get());
        }
        if (settings.hasLegalHold() && call.guard().allows(Action.GET_OBJECT_LEGAL_HOLD, subject)) {
            LockForms.describeHold(response);
        }
    }

    private static Selection select(Call call, OpenObject object) throws IOException {
        ObjectInfo info = object.info();
        String rangeHeader = call.request().header("range");
        if (call.request().query("partNumber") != null) {
            if (rangeHeader != null) {
                throw ErrorCode.INVALID_REQUEST.error("A request cannot have both a Range and a partNumber.");
            }
            return selectPart(call, object, Uploads.partNumber(call));
        }
        Optional<ByteRange> range = rangeHeader != null && Conditions.allowsRange(call.request(), info)
                ? ByteRange.ofRead(rangeHeader, info.sizeBytes())
                : Optional.empty();
        return new Selection(range, range.isPresent() ? Optional.empty() : info.checksum());
    }

    /** Parts count from 1 in the finished object, whatever their numbers were, and a plain object is its only part. */
    private static Selection selectPart(Call call, OpenObject object, int number) throws IOException {
        ObjectInfo info = object.info();
        if (number > Math.max(1, info.partCount())) {
            throw ErrorCode.INVALID_PART_NUMBER.error("The object has no part with that number.");
        }
        if (info.partCount() == 0 || info.sizeBytes() == 0) {
            return new Selection(
                    Optional.of(new ByteRange(0, info.sizeBytes())).filter(all -> all.length() > 0), info.checksum());
        }
        call.reserveMemory(Admission.STREAM_BYTES);
        List<PartInfo> parts = object.parts();
        long offset = parts.subList(0, number - 1).stream()
                .mapToLong(PartInfo::sizeBytes)
                .sum();
        PartInfo part = parts.get(number - 1);
        return new Selection(Optional.of(new ByteRange(offset, part.sizeBytes())), part.checksum());
    }

    private static Response describe(S3Request request, ObjectInfo info, Selection selection) {
        // An empty part has no range that Content-Range could give, and a 206 must have one.
        Optional<ByteRange> partial = selection.range().filter(range -> range.length() > 0);
        Response response =
                identify(new Response(partial.isPresent() ? 206 : 200), info).header("Accept-Ranges", "bytes");
        partial.ifPresent(range -> response.header("Content-Range", range.contentRange(info.sizeBytes())));
        if (request.query("partNumber") != null && info.partCount() > 0) {
            response.header("x-amz-mp-parts-count", Integer.toString(info.partCount()));
        }
        if ("ENABLED".equalsIgnoreCase(request.header("x-amz-checksum-mode"))
                && selection.checksum().isPresent()) {
            Descriptions.checksum(response, selection.checksum().get());
            info.checksum().ifPresent(whole -> Descriptions.checksumType(response, whole.type()));
        }
        MetadataHeaders.write(response, info.metadata(), request);
        return response;
    }

    private static Response identify(Response response, ObjectInfo info) {
        return response.header("ETag", Etags.quote(info.etag()))
                .header("Last-Modified", Dates.http(info.lastModified()));
    }
}
