package io.onefold.s3.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.body.ChecksumNames;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.post.PostUpload;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Optional;

/** PutObject, its twin for a browser's form, and CopyObject. */
final class Writes {
    private static final long MAX_OBJECT_BYTES = 5L << 40;

    private Writes() {}

    static void put(Call call) throws IOException {
        WriteOptions options = NewObjects.admit(call, Tags.inHeader(call.request()));
        ObjectInfo stored = store(call, call.data(MAX_OBJECT_BYTES), options);
        call.send(describe(new Response(200), call, stored));
    }

    static void post(Call call, PostUpload form) throws IOException {
        Optional<String> tagging = form.tagging();
        WriteOptions options = NewObjects.admit(
                call,
                tagging.isPresent()
                        ? Tags.parse(tagging.get().getBytes(UTF_8), Limits.MAX_OBJECT_TAGS)
                        : Tags.inHeader(call.request()));
        ObjectInfo stored = store(call, call.payload(form.file(), -1), options);
        call.send(describe(form.success(Etags.quote(stored.etag()), call.location()), call, stored));
    }

    private static ObjectInfo store(Call call, Payload payload, WriteOptions admitted) throws IOException {
        WriteOptions options = expecting(call.request(), payload, admitted)
                .withMetadata(MetadataHeaders.read(call.request()))
                .withPrecondition(Conditions.forWrite(call));
        // Encrypting takes buffers that a small body's share does not cover.
        call.reserveTransfer(options.customerKey().isPresent() ? -1 : payload.sizeBytes());
        return call.store()
                .put(call.bucket(), call.key(), NewObjects.admittedToItsEnd(call, payload, options), options);
    }

    private static Response describe(Response response, Call call, ObjectInfo stored) throws S3Error {
        stored.checksum()
                .ifPresent(checksum ->
                        Descriptions.checksumType(Descriptions.checksum(response, checksum), checksum.type()));
        return NewObjects.describe(response.header("ETag", Etags.quote(stored.etag())), call, stored);
    }

    /** Options that hold a payload to all that its request says of it. */
    static WriteOptions expecting(S3Request request, Payload payload, WriteOptions base) throws S3Error {
        WriteOptions options = Digests.of(request, payload).addTo(base);
        return payload.sizeBytes() < 0 ? options : options.withExpectedSize(payload.sizeBytes());
    }

    static void copy(Call call) throws IOException {
        S3Request request = call.request();
        boolean replacesMetadata = replaces(request, "x-amz-metadata-directive");
        boolean replacesTags = replaces(request, "x-amz-tagging-directive");
        call.guard().requireAcquaintance(Action.PUT_OBJECT);
        try (CopySource source = CopySource.open(call)) {
            WriteOptions options = NewObjects.admit(call, replacesTags ? Tags.inHeader(request) : source.tags())
                    .withPrecondition(Conditions.forWrite(call));
            options = ChecksumNames.namedBy(request, "x-amz-checksum-algorithm")
                    .map(options::withChecksum)
                    .orElse(options);
            if (replacesMetadata) {
                options = options.withMetadata(MetadataHeaders.read(request));
            } else if (source.isCurrent(call.bucket(), call.key())
                    && options.checksumAlgorithm().isEmpty()
                    && request.header("x-amz-storage-class") == null
                    && !Encryption.isAsked(request)) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "An object can be copied onto itself only to change it, such as its metadata.");
            }
            ObjectInfo copy = call.store().copy(source.object(), call.bucket(), call.key(), options);
            Response response = Descriptions.object(XmlWriter.document("CopyObjectResult"), copy)
                    .text("LastModified", Dates.xml(copy.lastModified()))
                    .toResponse(200);
            call.send(NewObjects.describe(source.describe(response), call, copy));
        }
    }

    private static boolean replaces(S3Request request, String directive) throws S3Error {
        return switch (request.headers().getOrDefault(directive, "COPY")) {
            case "COPY" -> false;
            case "REPLACE" -> true;
            default -> throw ErrorCode.INVALID_ARGUMENT.error(directive + " must be COPY or REPLACE.");
        };
    }
}
