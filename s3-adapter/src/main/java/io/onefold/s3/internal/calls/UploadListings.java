package io.onefold.s3.internal.calls;

import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.access.AclForms;
import io.onefold.s3.internal.access.BucketRules;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;

/** The listings of unfinished uploads and of their parts. */
final class UploadListings {
    private UploadListings() {}

    static void uploads(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-uploads");
        String keyMarker = call.request().query().getOrDefault("key-marker", "");
        String idMarker = keyMarker.isEmpty() ? "" : call.request().query().getOrDefault("upload-id-marker", "");
        Page<UploadInfo> page = call.store().listUploads(call.bucket(), form.after(keyMarker), idMarker);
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
            describe(xml, call, upload)
                    .text("Initiated", Dates.xml(upload.initiated()))
                    .end();
        }
        call.send(form.finish(xml, page));
    }

    static void parts(Call call) throws IOException {
        int limit = ListingForm.limit(call.request(), "max-parts");
        String marker = call.request().query().getOrDefault("part-number-marker", "");
        int after = marker.isEmpty() ? 0 : (int) Numbers.argument("part-number-marker", marker, 0, Integer.MAX_VALUE);
        String uploadId = Uploads.uploadId(call);
        UploadInfo upload = call.guard().upload(Action.LIST_MULTIPART_UPLOAD_PARTS, call.key(), uploadId);
        call.reserveMemory(Admission.STREAM_BYTES);
        Page<PartInfo> page = call.store().listParts(call.bucket(), call.key(), uploadId, after, limit);
        XmlWriter xml = XmlWriter.document("ListPartsResult")
                .text("Bucket", call.bucket())
                .echo("Key", call.key());
        describe(xml, call, upload)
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
        Response response = xml.toResponse(200);
        LifecycleForms.foretell(response, call.settings(), upload);
        call.send(response);
    }

    private static XmlWriter describe(XmlWriter xml, Call call, UploadInfo upload) {
        BucketRules rules = call.guard().rules();
        xml.text("UploadId", upload.uploadId());
        AclForms.user(xml, "Initiator", upload.initiator().isEmpty() ? rules.owner() : upload.initiator());
        AclForms.user(xml, "Owner", rules.ownerOf(upload.settings()));
        upload.checksumAlgorithm().ifPresent(algorithm -> xml.text("ChecksumAlgorithm", algorithm.name()));
        upload.checksumType().ifPresent(type -> xml.text("ChecksumType", type.name()));
        return xml.text("StorageClass", "STANDARD");
    }
}
