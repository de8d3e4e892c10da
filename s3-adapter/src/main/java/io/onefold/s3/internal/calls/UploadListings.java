package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;

/** The listings of unfinished uploads and of their parts. */
final class UploadListings {
    private final ObjectStore store;

    UploadListings(ObjectStore store) {
        this.store = store;
    }

    void uploads(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-uploads");
        String keyMarker = call.request().query().getOrDefault("key-marker", "");
        String idMarker = keyMarker.isEmpty() ? "" : call.request().query().getOrDefault("upload-id-marker", "");
        Page<UploadInfo> page = store.listUploads(call.bucket(), form.after(keyMarker), idMarker);
        XmlWriter xml = form.start("ListMultipartUploadsResult", "Bucket", "MaxUploads", page)
                .text("KeyMarker", form.name(keyMarker))
                .echo("UploadIdMarker", idMarker);
        if (page.truncated()) {
            boolean endsWithUpload =
                    !page.entries().isEmpty() && page.entries().getLast().key().equals(page.last());
            xml.text("NextKeyMarker", form.name(page.last()))
                    .text(
                            "NextUploadIdMarker",
                            endsWithUpload ? page.entries().getLast().uploadId() : "");
        }
        for (UploadInfo upload : page.entries()) {
            xml.start("Upload").text("Key", form.name(upload.key()));
            describe(xml, upload)
                    .text("Initiated", Dates.xml(upload.initiated()))
                    .end();
        }
        call.send(form.finish(xml, page));
    }

    void parts(Call call) throws IOException {
        int limit = ListingForm.limit(call.request(), "max-parts");
        String marker = call.request().query().getOrDefault("part-number-marker", "");
        int after = marker.isEmpty() ? 0 : (int) Numbers.argument("part-number-marker", marker, 0, Integer.MAX_VALUE);
        call.reserveMemory(Admission.STREAM_BYTES);
        String uploadId = Uploads.uploadId(call);
        UploadInfo upload = store.headUpload(call.bucket(), call.key(), uploadId);
        Page<PartInfo> page = store.listParts(call.bucket(), call.key(), uploadId, after, limit);
        XmlWriter xml = XmlWriter.document("ListPartsResult")
                .text("Bucket", call.bucket())
                .echo("Key", call.key());
        describe(xml, upload)
                .text("PartNumberMarker", after)
                .text(
                        "NextPartNumberMarker",
                        page.entries().isEmpty() ? 0 : page.entries().getLast().number())
                .text("MaxParts", limit)
                .text("IsTruncated", page.truncated());
        for (PartInfo part : page.entries()) {
            Descriptions.part(xml.start("Part").text("PartNumber", part.number()), part)
                    .text("Size", part.sizeBytes())
                    .end();
        }
        call.send(xml);
    }

    private static XmlWriter describe(XmlWriter xml, UploadInfo upload) {
        xml.text("UploadId", upload.uploadId());
        Access.writeOwner(xml, "Initiator");
        Access.writeOwner(xml, "Owner");
        upload.checksumAlgorithm().ifPresent(algorithm -> xml.text("ChecksumAlgorithm", algorithm.name()));
        upload.checksumType().ifPresent(type -> xml.text("ChecksumType", type.name()));
        return xml.text("StorageClass", "STANDARD");
    }
}
