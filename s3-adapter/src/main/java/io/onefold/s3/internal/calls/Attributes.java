package io.onefold.s3.internal.calls;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.OpenObject;
import io.onefold.objects.PartInfo;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** GetObjectAttributes. */
final class Attributes {
    private static final String HEADER = "x-amz-object-attributes";
    private static final List<String> NAMES = List.of("ETag", "Checksum", "ObjectParts", "StorageClass", "ObjectSize");

    private Attributes() {}

    static void get(Call call) throws IOException {
        try (OpenObject object = call.guard().open(Action.GET_OBJECT, call.subject())) {
            ObjectInfo info = object.info();
            call.guard().require(Action.GET_OBJECT_ATTRIBUTES, call.subject().being(info));
            Encryption.unlock(call, object);
            List<String> wanted = Stream.of(
                            call.request().headers().getOrDefault(HEADER, "").split(",", -1))
                    .map(String::trim)
                    .toList();
            if (!NAMES.containsAll(wanted)) {
                throw ErrorCode.INVALID_ARGUMENT.error(HEADER + " must list some of " + NAMES + ".");
            }
            XmlWriter xml = XmlWriter.document("GetObjectAttributesResponse");
            if (wanted.contains("ETag")) {
                xml.text("ETag", info.etag());
            }
            if (wanted.contains("Checksum")) {
                info.checksum()
                        .ifPresent(checksum -> Descriptions.checksum(xml.start("Checksum"), checksum)
                                .text("ChecksumType", checksum.type().name())
                                .end());
            }
            if (wanted.contains("ObjectParts") && info.partCount() > 0) {
                call.reserveMemory(Admission.STREAM_BYTES);
                writeParts(xml, call.request(), object.parts());
            }
            if (wanted.contains("StorageClass")) {
                xml.text("StorageClass", info.storageClass());
            }
            if (wanted.contains("ObjectSize")) {
                xml.text("ObjectSize", info.sizeBytes());
            }
            call.send(Descriptions.version(xml.toResponse(200), call, info)
                    .header("Last-Modified", Dates.http(info.lastModified())));
        }
    }

    /** Parts count from 1 in the finished object, as they do for a read by part number. */
    private static void writeParts(XmlWriter xml, S3Request request, List<PartInfo> parts) throws S3Error {
        long limit = Math.min(number(request, "x-amz-max-parts", Limits.MAX_PAGE_ENTRIES), Limits.MAX_PAGE_ENTRIES);
        long marker = number(request, "x-amz-part-number-marker", 0);
        long last = Math.min(parts.size(), marker + limit);
        xml.start("ObjectParts")
                .text("PartsCount", parts.size())
                .text("PartNumberMarker", marker)
                .text("NextPartNumberMarker", last)
                .text("MaxParts", limit)
                .text("IsTruncated", last < parts.size());
        for (int index = (int) marker; index < last; index++) {
            PartInfo part = parts.get(index);
            xml.start("Part").text("PartNumber", index + 1L).text("Size", part.sizeBytes());
            part.checksum().ifPresent(checksum -> Descriptions.checksum(xml, checksum));
            xml.end();
        }
        xml.end();
    }

    private static long number(S3Request request, String header, long byDefault) throws S3Error {
        String text = request.header(header);
        return text == null ? byDefault : Numbers.argument(header, text, 0, Integer.MAX_VALUE);
    }
}
