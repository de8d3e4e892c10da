package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Page;
import io.onefold.objects.Version;
import io.onefold.s3.internal.access.AclForms;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Map;

/** The three listings of a bucket's objects. */
final class Listings {

    private Listings() {}

    static void first(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-keys");
        String marker = call.request().query().getOrDefault("marker", "");
        Page<ObjectInfo> page = call.store().list(call.bucket(), form.after(marker));
        XmlWriter xml = form.start("ListBucketResult", "Name", "MaxKeys", page).text("Marker", form.name(marker));
        if (page.truncated()) {
            xml.text("NextMarker", form.name(page.last()));
        }
        for (ObjectInfo object : page.entries()) {
            describe(xml.start("Contents"), call, form, object, true).end();
        }
        call.send(form.finish(xml, page));
    }

    static void second(Call call) throws IOException {
        Map<String, String> query = call.request().query();
        if (!"2".equals(query.get("list-type"))) {
            throw ErrorCode.INVALID_ARGUMENT.error("The only list-type is 2.");
        }
        ListingForm form = ListingForm.admit(call, "max-keys");
        String token = query.get("continuation-token");
        String startAfter = query.getOrDefault("start-after", "");
        String after = token == null || token.isEmpty() ? startAfter : ContinuationTokens.decode(token);
        Page<ObjectInfo> page = call.store().list(call.bucket(), form.after(after));
        XmlWriter xml = form.start("ListBucketResult", "Name", "MaxKeys", page)
                .text(
                        "KeyCount",
                        (long) page.entries().size() + page.commonPrefixes().size());
        if (token != null) {
            xml.text("ContinuationToken", token);
        }
        if (page.truncated()) {
            xml.text("NextContinuationToken", ContinuationTokens.encode(page.last()));
        }
        if (!startAfter.isEmpty()) {
            xml.text("StartAfter", form.name(startAfter));
        }
        boolean withOwner = Boolean.parseBoolean(query.get("fetch-owner"));
        for (ObjectInfo object : page.entries()) {
            describe(xml.start("Contents"), call, form, object, withOwner).end();
        }
        call.send(form.finish(xml, page));
    }

    static void versions(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-keys");
        String keyMarker = call.request().query().getOrDefault("key-marker", "");
        String versionMarker = call.request().query().getOrDefault("version-id-marker", "");
        if (!versionMarker.isEmpty() && keyMarker.isEmpty()) {
            throw ErrorCode.INVALID_ARGUMENT.error("A version-id-marker needs a key-marker.");
        }
        Page<Version> page = call.store().listVersions(call.bucket(), form.after(keyMarker), versionMarker);
        XmlWriter xml = form.start("ListVersionsResult", "Name", "MaxKeys", page)
                .text("KeyMarker", form.name(keyMarker))
                .text("VersionIdMarker", versionMarker);
        if (page.truncated()) {
            ObjectInfo last =
                    page.entries().isEmpty() ? null : page.entries().getLast().info();
            // After a common prefix the id means nothing, but some clients send it back and cannot send an empty one.
            xml.text("NextKeyMarker", form.name(page.last()))
                    .text(
                            "NextVersionIdMarker",
                            last != null && last.key().equals(page.last())
                                    ? last.versionId()
                                    : ObjectInfo.NULL_VERSION);
        }
        for (Version version : page.entries()) {
            ObjectInfo info = version.info();
            describe(xml.start(info.isDeleteMarker() ? "DeleteMarker" : "Version"), call, form, info, true)
                    .text("VersionId", info.versionId())
                    .text("IsLatest", version.isLatest())
                    .end();
        }
        call.send(form.finish(xml, page));
    }

    private static XmlWriter describe(
            XmlWriter xml, Call call, ListingForm form, ObjectInfo object, boolean withOwner) {
        xml.text("Key", form.name(object.key())).text("LastModified", Dates.xml(object.lastModified()));
        if (withOwner) {
            AclForms.user(xml, "Owner", call.guard().rules().ownerOf(object.settings()));
        }
        if (object.isDeleteMarker()) {
            return xml;
        }
        xml.text("ETag", Etags.quote(object.etag()));
        object.checksum()
                .ifPresent(checksum -> xml.text(
                                "ChecksumAlgorithm", checksum.algorithm().name())
                        .text("ChecksumType", checksum.type().name()));
        return xml.text("Size", object.sizeBytes()).text("StorageClass", object.storageClass());
    }
}
