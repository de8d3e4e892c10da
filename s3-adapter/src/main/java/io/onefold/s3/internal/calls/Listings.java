package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Map;

/** The three listings of a bucket's objects. */
final class Listings {
    /** The version id of every object in a bucket that never had versioning. */
    static final String NULL_VERSION = "null";

    private final ObjectStore store;

    Listings(ObjectStore store) {
        this.store = store;
    }

    void first(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-keys");
        String marker = call.request().query().getOrDefault("marker", "");
        Page<ObjectInfo> page = store.list(call.bucket(), form.after(marker));
        XmlWriter xml = form.start("ListBucketResult", "Name", "MaxKeys", page).text("Marker", form.name(marker));
        if (page.truncated()) {
            xml.text("NextMarker", form.name(page.last()));
        }
        for (ObjectInfo object : page.entries()) {
            describe(xml.start("Contents"), form, object, true).end();
        }
        call.send(form.finish(xml, page));
    }

    void second(Call call) throws IOException {
        Map<String, String> query = call.request().query();
        if (!"2".equals(query.get("list-type"))) {
            throw ErrorCode.INVALID_ARGUMENT.error("The only list-type is 2.");
        }
        ListingForm form = ListingForm.admit(call, "max-keys");
        String token = query.get("continuation-token");
        String startAfter = query.getOrDefault("start-after", "");
        String after = token == null || token.isEmpty() ? startAfter : ContinuationTokens.decode(token);
        Page<ObjectInfo> page = store.list(call.bucket(), form.after(after));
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
            describe(xml.start("Contents"), form, object, withOwner).end();
        }
        call.send(form.finish(xml, page));
    }

    void versions(Call call) throws IOException {
        ListingForm form = ListingForm.admit(call, "max-keys");
        String keyMarker = call.request().query().getOrDefault("key-marker", "");
        String versionMarker = call.request().query().getOrDefault("version-id-marker", "");
        if (!versionMarker.isEmpty() && (keyMarker.isEmpty() || !versionMarker.equals(NULL_VERSION))) {
            throw ErrorCode.INVALID_ARGUMENT.error("The version-id-marker is not a version of the key-marker.");
        }
        Page<ObjectInfo> page = store.list(call.bucket(), form.after(keyMarker));
        XmlWriter xml = form.start("ListVersionsResult", "Name", "MaxKeys", page)
                .text("KeyMarker", form.name(keyMarker))
                .text("VersionIdMarker", versionMarker);
        if (page.truncated()) {
            xml.text("NextKeyMarker", form.name(page.last())).text("NextVersionIdMarker", NULL_VERSION);
        }
        for (ObjectInfo object : page.entries()) {
            describe(xml.start("Version"), form, object, true)
                    .text("VersionId", NULL_VERSION)
                    .text("IsLatest", true)
                    .end();
        }
        call.send(form.finish(xml, page));
    }

    private static XmlWriter describe(XmlWriter xml, ListingForm form, ObjectInfo object, boolean withOwner) {
        xml.text("Key", form.name(object.key()))
                .text("LastModified", Dates.xml(object.lastModified()))
                .text("ETag", Etags.quote(object.etag()));
        object.checksum()
                .ifPresent(checksum -> xml.text(
                                "ChecksumAlgorithm", checksum.algorithm().name())
                        .text("ChecksumType", checksum.type().name()));
        xml.text("Size", object.sizeBytes());
        if (withOwner) {
            Access.writeOwner(xml, "Owner");
        }
        return xml.text("StorageClass", "STANDARD");
    }
}
