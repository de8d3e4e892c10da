package io.onefold.s3.internal.calls;

import io.onefold.core.BlobInput;
import io.onefold.objects.Checksum;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.objects.PartInfo;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The calls that read an object. GetObject and HeadObject differ only in whether the body is sent. */
final class Reads {

    /** The bytes to send, which are all of them if there is no range, and their checksum if one is known. */
    private record Selection(Optional<ByteRange> range, Optional<Checksum> checksum) {}

    private final ObjectStore store;

    Reads(ObjectStore store) {
        this.store = store;
    }

    void get(Call call) throws IOException {
        S3Request request = call.request();
        try (OpenObject object = store.get(call.bucket(), call.key())) {
            ObjectInfo info = object.info();
            if (!Conditions.checkRead(request, "", info)) {
                Response notModified = identify(new Response(304), info);
                MetadataHeaders.writeCaching(notModified, info.metadata());
                call.send(notModified);
                return;
            }
            Selection selection = select(call, object);
            ByteRange range = selection.range().orElse(new ByteRange(0, info.sizeBytes()));
            Response response = describe(request, info, selection);
            if (request.method().equals("HEAD") || range.length() == 0) {
                call.sendHead(response, range.length());
                return;
            }
            call.reserveTransfer(range.length());
            try (BlobInput body = object.read(range.offset(), range.length())) {
                call.send(response, range.length(), body);
            }
        }
    }

    /** No object has tags, but the AWS CLI asks for them before it copies one in parts. */
    void tags(Call call) throws IOException {
        store.head(call.bucket(), call.key());
        call.send(XmlWriter.document("Tagging").start("TagSet"));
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
        Response response = identify(new Response(selection.range().isPresent() ? 206 : 200), info)
                .header("Accept-Ranges", "bytes");
        selection
                .range()
                .filter(range -> range.length() > 0)
                .ifPresent(range -> response.header("Content-Range", range.contentRange(info.sizeBytes())));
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
