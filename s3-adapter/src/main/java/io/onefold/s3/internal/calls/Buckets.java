package io.onefold.s3.internal.calls;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Page;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls on buckets themselves. */
final class Buckets {
    private static final String FIRST_REGION = "us-east-1";
    private static final int MAX_BUCKETS_PER_PAGE = 10_000;

    private final ObjectStore store;
    private final boolean anyRegion;
    private final String region;

    Buckets(ObjectStore store, @Nullable String region) {
        this.store = store;
        this.anyRegion = region == null;
        this.region = region == null ? FIRST_REGION : region;
    }

    void create(Call call) throws IOException {
        String constraint = locationConstraint(call);
        if (!constraint.isEmpty() && !anyRegion && !constraint.equals(region)) {
            throw ErrorCode.ILLEGAL_LOCATION_CONSTRAINT.error("This server makes buckets only in " + region + ".");
        }
        try {
            store.createBucket(call.bucket());
        } catch (ObjectStoreException e) {
            // In its first region, and only there, S3 lets an owner create a bucket again.
            boolean inFirstRegion = constraint.isEmpty() && region.equals(FIRST_REGION);
            if (e.reason() != ObjectStoreException.Reason.BUCKET_ALREADY_EXISTS || !inFirstRegion) {
                throw e;
            }
        }
        call.send(new Response(200).header("Location", "/" + call.bucket()));
    }

    private static String locationConstraint(Call call) throws IOException {
        Payload payload = call.payload();
        Digests digests = Digests.of(call.request(), payload);
        byte[] document = call.document(payload);
        digests.check(document);
        if (document.length == 0) {
            return "";
        }
        XmlElement configuration = XmlElement.parse(document, "CreateBucketConfiguration");
        for (XmlElement setting : configuration.children()) {
            if (!setting.name().equals("LocationConstraint")
                    && !setting.children().isEmpty()) {
                throw ErrorCode.NOT_IMPLEMENTED.error(
                        "Onefold does not implement a new bucket's " + setting.name() + ".");
            }
        }
        return configuration.find("LocationConstraint").orElse("").trim();
    }

    void head(Call call) throws IOException {
        store.headBucket(call.bucket());
        call.send(new Response(200).header("x-amz-bucket-region", region));
    }

    void location(Call call) throws IOException {
        store.headBucket(call.bucket());
        call.send(XmlWriter.document("LocationConstraint").content(region.equals(FIRST_REGION) ? "" : region));
    }

    /** An empty configuration says that versioning was never enabled. */
    void versioning(Call call) throws IOException {
        store.headBucket(call.bucket());
        call.send(XmlWriter.document("VersioningConfiguration"));
    }

    void delete(Call call) throws IOException {
        store.deleteBucket(call.bucket());
        call.send(new Response(204));
    }

    void list(Call call) throws IOException {
        Map<String, String> query = call.request().query();
        String max = query.get("max-buckets");
        int room = max == null
                ? MAX_BUCKETS_PER_PAGE
                : (int) Numbers.argument("max-buckets", max, 1, MAX_BUCKETS_PER_PAGE);
        String prefix = query.getOrDefault("prefix", "");
        String after = ContinuationTokens.decode(query.getOrDefault("continuation-token", ""));
        call.reserveMemory(Admission.STREAM_BYTES);
        XmlWriter xml = XmlWriter.document("ListAllMyBucketsResult");
        Access.writeOwner(xml, "Owner");
        xml.start("Buckets");
        boolean more = anyRegion || query.getOrDefault("bucket-region", region).equals(region);
        while (more && room > 0) {
            Page<BucketInfo> page = store.listBuckets(
                    ListQuery.all().withPrefix(prefix).withStartAfter(after).withLimit(room));
            for (BucketInfo bucket : page.entries()) {
                xml.start("Bucket")
                        .text("Name", bucket.name())
                        .text("CreationDate", Dates.xml(bucket.created()))
                        .end();
            }
            room -= page.entries().size();
            after = page.last();
            more = page.truncated();
        }
        xml.end();
        if (more) {
            xml.text("ContinuationToken", ContinuationTokens.encode(after));
        }
        if (!prefix.isEmpty()) {
            xml.echo("Prefix", prefix);
        }
        call.send(xml);
    }
}
