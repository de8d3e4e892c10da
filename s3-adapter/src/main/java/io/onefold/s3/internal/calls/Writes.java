package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.body.ChecksumNames;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;

/** PutObject and CopyObject. */
final class Writes {
    private static final long MAX_OBJECT_BYTES = 5L << 40;

    private final ObjectStore store;

    Writes(ObjectStore store) {
        this.store = store;
    }

    void put(Call call) throws IOException {
        S3Request request = call.request();
        Payload payload = call.data(MAX_OBJECT_BYTES);
        WriteOptions options = expecting(request, payload)
                .withMetadata(MetadataHeaders.read(request))
                .withPrecondition(Conditions.forWrite(request));
        call.reserveTransfer(payload.sizeBytes());
        ObjectInfo stored = store.put(call.bucket(), call.key(), payload, options);
        Response response = new Response(200).header("ETag", Etags.quote(stored.etag()));
        stored.checksum()
                .ifPresent(checksum ->
                        Descriptions.checksumType(Descriptions.checksum(response, checksum), checksum.type()));
        call.send(response);
    }

    /** Options that hold a payload to all that its request says of it. */
    static WriteOptions expecting(S3Request request, Payload payload) throws S3Error {
        WriteOptions options = Digests.of(request, payload).addTo(WriteOptions.defaults());
        return payload.sizeBytes() < 0 ? options : options.withExpectedSize(payload.sizeBytes());
    }

    void copy(Call call) throws IOException {
        S3Request request = call.request();
        CopySource from = CopySource.of(request);
        WriteOptions options = WriteOptions.defaults().withPrecondition(Conditions.forWrite(request));
        options = ChecksumNames.namedBy(request, "x-amz-checksum-algorithm")
                .map(options::withChecksum)
                .orElse(options);
        if (replacesMetadata(request)) {
            options = options.withMetadata(MetadataHeaders.read(request));
        }
        boolean changesNothing = options.metadata().isEmpty()
                && options.checksumAlgorithm().isEmpty()
                && request.header("x-amz-storage-class") == null;
        try (OpenObject source = from.open(store, call)) {
            if (changesNothing && from.equals(new CopySource(call.bucket(), call.key()))) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "An object can be copied onto itself only to change it, such as its metadata.");
            }
            ObjectInfo copy = store.copy(source, call.bucket(), call.key(), options);
            call.send(Descriptions.object(XmlWriter.document("CopyObjectResult"), copy)
                    .text("LastModified", Dates.xml(copy.lastModified())));
        }
    }

    private static boolean replacesMetadata(S3Request request) throws S3Error {
        return switch (request.headers().getOrDefault("x-amz-metadata-directive", "COPY")) {
            case "COPY" -> false;
            case "REPLACE" -> true;
            default -> throw ErrorCode.INVALID_ARGUMENT.error("x-amz-metadata-directive must be COPY or REPLACE.");
        };
    }
}
