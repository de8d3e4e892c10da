package io.onefold.s3.internal.calls;

import io.onefold.objects.Deletion;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** DeleteObject and DeleteObjects. */
final class Deletes {
    private final ObjectStore store;

    Deletes(ObjectStore store) {
        this.store = store;
    }

    void one(Call call) throws IOException {
        store.delete(call.bucket(), Deletion.of(call.key()).withPrecondition(Conditions.forWrite(call.request())));
        call.send(new Response(204));
    }

    void batch(Call call) throws IOException {
        Payload payload = call.payload();
        Digests digests = Digests.of(call.request(), payload);
        store.headBucket(call.bucket());
        byte[] document = call.document(payload);
        if (!digests.check(document)) {
            throw ErrorCode.INVALID_REQUEST.error("DeleteObjects needs Content-MD5 or an x-amz-checksum- header.");
        }
        XmlElement delete = XmlElement.parse(document, "Delete");
        List<XmlElement> objects = delete.children("Object");
        if (objects.isEmpty() || objects.size() > Limits.MAX_DELETE_KEYS) {
            throw XmlElement.malformed("it must name from 1 to " + Limits.MAX_DELETE_KEYS + " objects");
        }
        boolean quiet = Boolean.parseBoolean(delete.find("Quiet").orElse("").trim());
        List<String> keys = new ArrayList<>();
        XmlWriter result = XmlWriter.document("DeleteResult");
        for (XmlElement object : objects) {
            String key = keyOf(object);
            Access.check(call.caller(), "DeleteObject", call.bucket(), key);
            keys.add(key);
            if (!quiet) {
                result.start("Deleted").text("Key", key);
                object.find("VersionId").ifPresent(version -> result.text("VersionId", version));
                result.end();
            }
        }
        store.deleteAll(call.bucket(), keys);
        call.send(result);
    }

    /** A version or a condition narrows what is to be deleted, so it must never be passed over. */
    private static String keyOf(XmlElement object) throws S3Error {
        for (XmlElement field : object.children()) {
            boolean onlyVersion = field.name().equals("VersionId")
                    && (field.text().isEmpty() || field.text().equals(Listings.NULL_VERSION));
            if (!field.name().equals("Key") && !onlyVersion) {
                throw ErrorCode.NOT_IMPLEMENTED.error(
                        "Onefold does not implement " + field.name() + " in DeleteObjects.");
            }
        }
        return object.require("Key");
    }
}
