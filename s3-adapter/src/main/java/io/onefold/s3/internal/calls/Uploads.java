package io.onefold.s3.internal.calls;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.PartInfo;
import io.onefold.objects.Precondition;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.access.UploadNotes;
import io.onefold.s3.internal.body.ChecksumNames;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls that make a multipart upload. */
final class Uploads {
    private static final String OBJECT_SIZE = "x-amz-mp-object-size";

    private Uploads() {}

    static String uploadId(Call call) {
        return call.request().query().getOrDefault("uploadId", "");
    }

    static int partNumber(Call call) throws S3Error {
        return (int) Numbers.argument(
                "partNumber", call.request().query().getOrDefault("partNumber", ""), 1, Limits.MAX_PARTS);
    }

    static void create(Call call) throws IOException {
        S3Request request = call.request();
        WriteOptions options = withChecksumType(request, NewObjects.admit(call, Tags.inHeader(request)))
                .withMetadata(MetadataHeaders.read(request))
                .withInitiator(call.user())
                .withNote(UploadNotes.of(request));
        options = ChecksumNames.namedBy(request, "x-amz-checksum-algorithm")
                .map(options::withChecksum)
                .orElse(options);
        UploadInfo upload = call.store().createUpload(call.bucket(), call.key(), options);
        Response response = XmlWriter.document("InitiateMultipartUploadResult")
                .text("Bucket", call.bucket())
                .echo("Key", call.key())
                .text("UploadId", upload.uploadId())
                .toResponse(200);
        upload.checksumAlgorithm()
                .ifPresent(algorithm -> response.header("x-amz-checksum-algorithm", algorithm.name()));
        upload.checksumType().ifPresent(type -> Descriptions.checksumType(response, type));
        LifecycleForms.foretell(response, call.settings(), upload);
        call.send(Encryption.describe(response, call, upload.needsCustomerKey()));
    }

    static void putPart(Call call) throws IOException {
        int number = partNumber(call);
        Payload payload = call.data(Limits.MAX_PART_BYTES);
        UploadInfo upload = call.guard().upload(Action.PUT_OBJECT, call.key(), uploadId(call));
        WriteOptions options =
                Writes.expecting(call.request(), payload, Encryption.apply(call, WriteOptions.defaults()));
        call.reserveTransfer(upload.needsCustomerKey() ? -1 : payload.sizeBytes());
        PartInfo part = call.store().putPart(call.bucket(), call.key(), upload.uploadId(), number, payload, options);
        Response response = new Response(200).header("ETag", Etags.quote(part.etag()));
        part.checksum().ifPresent(checksum -> Descriptions.checksum(response, checksum));
        call.send(Encryption.describe(response, call, upload.needsCustomerKey()));
    }

    static void copyPart(Call call) throws IOException {
        int number = partNumber(call);
        UploadInfo upload = call.guard().upload(Action.PUT_OBJECT, call.key(), uploadId(call));
        WriteOptions options = Encryption.apply(call, WriteOptions.defaults());
        try (CopySource source = CopySource.open(call)) {
            long sizeBytes = source.object().info().sizeBytes();
            String header = call.request().header("x-amz-copy-source-range");
            ByteRange range = header != null ? ByteRange.ofCopy(header, sizeBytes) : new ByteRange(0, sizeBytes);
            PartInfo part = call.store()
                    .copyPart(
                            source.object(),
                            range.offset(),
                            range.length(),
                            call.bucket(),
                            call.key(),
                            upload.uploadId(),
                            number,
                            options);
            Response response = Descriptions.part(XmlWriter.document("CopyPartResult"), part)
                    .toResponse(200);
            call.send(Encryption.describe(source.describe(response), call, upload.needsCustomerKey()));
        }
    }

    static void complete(Call call) throws IOException {
        call.guard().requireAcquaintance(Action.PUT_OBJECT);
        Digests digests = Digests.md5Only(call.request());
        byte[] document = call.document(call.payload());
        digests.check(document);
        List<CompletedPart> parts = parseParts(XmlElement.parse(document, "CompleteMultipartUpload"));
        // If the upload has ended this can only be a repeat, which changes nothing and must know its id and every ETag.
        // Its conditions mean nothing then, and checking them would tell anyone whether the key exists.
        Precondition precondition = call.freshGuard().requireIfUnfinished(Action.PUT_OBJECT, call.key(), uploadId(call))
                ? Conditions.forWrite(call)
                : Precondition.none();
        WriteOptions options = completionOptions(call).withPrecondition(precondition);
        ObjectInfo object = call.store().completeUpload(call.bucket(), call.key(), uploadId(call), parts, options);
        XmlWriter xml = XmlWriter.document("CompleteMultipartUploadResult")
                .echo("Location", call.location())
                .text("Bucket", call.bucket())
                .echo("Key", call.key());
        call.send(NewObjects.describe(Descriptions.object(xml, object).toResponse(200), call, object));
    }

    static void abort(Call call) throws IOException {
        call.guard().upload(Action.ABORT_MULTIPART_UPLOAD, call.key(), uploadId(call));
        call.store().abortUpload(call.bucket(), call.key(), uploadId(call));
        call.send(new Response(204));
    }

    /** A completion's checksum header describes the object, not the request's body. */
    private static WriteOptions completionOptions(Call call) throws IOException {
        S3Request request = call.request();
        WriteOptions options = withChecksumType(request, Encryption.apply(call, WriteOptions.defaults()));
        String size = request.header(OBJECT_SIZE);
        if (size != null) {
            options = options.withExpectedSize(Numbers.argument(OBJECT_SIZE, size, 0, Long.MAX_VALUE));
        }
        ChecksumAlgorithm algorithm = ChecksumNames.sentWith(request).orElse(null);
        if (algorithm == null) {
            return options;
        }
        String value = requireNonNull(request.header(ChecksumNames.header(algorithm)));
        int partCount = value.indexOf('-');
        return options.withChecksum(
                ChecksumNames.parse(algorithm, partCount < 0 ? value : value.substring(0, partCount)));
    }

    private static WriteOptions withChecksumType(S3Request request, WriteOptions options) throws S3Error {
        return switch (request.header("x-amz-checksum-type")) {
            case null -> options;
            case "COMPOSITE" -> options.withChecksumType(ChecksumType.COMPOSITE);
            case "FULL_OBJECT" -> options.withChecksumType(ChecksumType.FULL_OBJECT);
            default -> throw ErrorCode.INVALID_REQUEST.error("x-amz-checksum-type must be COMPOSITE or FULL_OBJECT.");
        };
    }

    private static List<CompletedPart> parseParts(XmlElement completion) throws S3Error {
        List<CompletedPart> parts = new ArrayList<>();
        for (XmlElement part : completion.children("Part")) {
            long number = Numbers.parse(part.require("PartNumber").trim());
            if (number < 0 || number > Integer.MAX_VALUE) {
                throw XmlElement.malformed("a PartNumber is not a number");
            }
            String etag = Etags.unquote(part.require("ETag"));
            Checksum checksum = checksumOf(part);
            parts.add(
                    checksum == null
                            ? CompletedPart.of((int) number, etag)
                            : CompletedPart.of((int) number, etag, checksum));
        }
        if (parts.isEmpty()) {
            throw XmlElement.malformed("it names no part");
        }
        return parts;
    }

    private static @Nullable Checksum checksumOf(XmlElement part) throws S3Error {
        Checksum found = null;
        for (ChecksumAlgorithm algorithm : ChecksumAlgorithm.values()) {
            String value =
                    part.find(ChecksumNames.element(algorithm)).orElse("").trim();
            if (!value.isEmpty()) {
                if (found != null) {
                    throw XmlElement.malformed("a part has more than one checksum");
                }
                found = ChecksumNames.parse(algorithm, value);
            }
        }
        return found;
    }
}
