package io.onefold.s3.internal.calls;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Page;
import io.onefold.objects.Versioning;
import io.onefold.s3.internal.access.Acl;
import io.onefold.s3.internal.access.AclForms;
import io.onefold.s3.internal.access.Ownership;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.settings.Document;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls on buckets themselves. */
final class Buckets {
    private static final String FIRST_REGION = "us-east-1";
    private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]{0,64}");
    private static final int MAX_BUCKETS_PER_PAGE = 10_000;

    private Buckets() {}

    static void create(Call call) throws IOException {
        ObjectStore store = call.store();
        BucketSettings settings = withHeaders(call, withConfiguration(call));
        call.checkKeyAgain();
        try {
            store.createBucket(call.bucket(), call.user(), settings);
        } catch (ObjectStoreException e) {
            if (e.reason() != ObjectStoreException.Reason.BUCKET_ALREADY_EXISTS) {
                throw e;
            }
            if (!store.headBucket(call.bucket()).owner().equals(call.user())) {
                throw ErrorCode.BUCKET_ALREADY_EXISTS.error("Another user has a bucket of that name.");
            }
            // In its first region, and only there, S3 lets an owner create a bucket again. No setting is pretended.
            if (!regionOf(call, settings).equals(FIRST_REGION)
                    || settings.hasObjectLock()
                    || !settings.documents().isEmpty()) {
                throw e;
            }
        }
        call.send(new Response(200).header("Location", "/" + call.bucket()));
    }

    private static BucketSettings withConfiguration(Call call) throws IOException {
        byte[] document = call.document();
        if (document.length == 0) {
            return BucketSettings.defaults();
        }
        XmlElement configuration = XmlElement.parse(document, "CreateBucketConfiguration");
        for (XmlElement setting : configuration.children()) {
            if (!List.of("LocationConstraint", "Tags").contains(setting.name())
                    && !setting.children().isEmpty()) {
                throw ErrorCode.NOT_IMPLEMENTED.error(
                        "Onefold does not implement a new bucket's " + setting.name() + ".");
            }
        }
        String region = configuration.find("LocationConstraint").orElse("").trim();
        if (!REGION.matcher(region).matches()
                || (!region.isEmpty() && !call.region().orElse(region).equals(region))) {
            throw ErrorCode.ILLEGAL_LOCATION_CONSTRAINT.error(call.region()
                    .map(only -> "This server makes buckets only in " + only + ".")
                    .orElse("That is not a region's name."));
        }
        Optional<XmlElement> tags = configuration.child("Tags");
        return Document.TAGS.set(
                Document.REGION.set(BucketSettings.defaults(), region.equals(FIRST_REGION) ? "" : region),
                BucketSettingCalls.tagsDocument(tags.isPresent() ? Tags.in(tags.get(), Tags.MAX_ON_BUCKET) : Map.of()));
    }

    private static BucketSettings withHeaders(Call call, BucketSettings base) throws IOException {
        S3Request request = call.request();
        String owner = call.user();
        Acl acl =
                AclForms.inHeaders(request, owner, owner, call.store().users()).orElse(Acl.privateTo(owner));
        BucketSettings settings = Document.ACL.set(base, acl.encode(owner));
        String ownership = request.header("x-amz-object-ownership");
        if (ownership != null) {
            Ownership known = Ownership.named(ownership)
                    .orElseThrow(
                            () -> ErrorCode.INVALID_ARGUMENT.error("x-amz-object-ownership is not one of the three."));
            settings = AccessCalls.withOwnership(settings, known, acl, owner);
        }
        return switch (request.headers()
                .getOrDefault("x-amz-bucket-object-lock-enabled", "false")
                .toLowerCase(Locale.ROOT)) {
            case "true" -> settings.withVersioning(Versioning.ENABLED).withObjectLock();
            case "false" -> settings;
            default ->
                throw ErrorCode.INVALID_ARGUMENT.error("x-amz-bucket-object-lock-enabled must be true or false.");
        };
    }

    /** A server that takes any region says that a bucket is where its maker asked for it. */
    private static String regionOf(Call call, BucketSettings settings) {
        String asked = Document.REGION.in(settings);
        return call.region().orElse(asked.isEmpty() ? FIRST_REGION : asked);
    }

    static void head(Call call) throws IOException {
        call.send(new Response(200).header("x-amz-bucket-region", regionOf(call, call.settings())));
    }

    static void location(Call call) throws IOException {
        String region = regionOf(call, call.settings());
        call.send(XmlWriter.document("LocationConstraint").content(region.equals(FIRST_REGION) ? "" : region));
    }

    static void delete(Call call) throws IOException {
        call.store().deleteBucket(call.bucket());
        call.send(new Response(204));
    }

    /** Lists the caller's own. */
    static void list(Call call) throws IOException {
        ObjectStore store = call.store();
        Map<String, String> query = call.request().query();
        String max = query.get("max-buckets");
        int limit = max == null
                ? MAX_BUCKETS_PER_PAGE
                : (int) Numbers.argument("max-buckets", max, 1, MAX_BUCKETS_PER_PAGE);
        String prefix = query.getOrDefault("prefix", "");
        String region = query.get("bucket-region");
        String after = ContinuationTokens.decode(query.getOrDefault("continuation-token", ""));
        call.reserveMemory(Admission.STREAM_BYTES);
        List<BucketInfo> owned = new ArrayList<>();
        Page<BucketInfo> page;
        do {
            page = store.listBuckets(ListQuery.all().withPrefix(prefix).withStartAfter(after));
            for (BucketInfo bucket : page.entries()) {
                if (bucket.owner().equals(call.user())
                        && (region == null || region.equals(regionOf(call, store.settings(bucket.name()))))) {
                    owned.add(bucket);
                }
            }
            after = page.last();
        } while (page.truncated() && owned.size() <= limit);
        XmlWriter xml = AclForms.user(XmlWriter.document("ListAllMyBucketsResult"), "Owner", call.user())
                .start("Buckets");
        // As at Amazon, only a request with a parameter is told.
        boolean withRegions = Stream.of("max-buckets", "prefix", "bucket-region", "continuation-token")
                .anyMatch(query::containsKey);
        for (BucketInfo bucket : owned.subList(0, Math.min(limit, owned.size()))) {
            xml.start("Bucket").text("Name", bucket.name()).text("CreationDate", Dates.xml(bucket.created()));
            if (withRegions) {
                xml.text("BucketRegion", region != null ? region : regionOf(call, store.settings(bucket.name())));
            }
            xml.end();
        }
        xml.end();
        if (owned.size() > limit) {
            xml.text(
                    "ContinuationToken",
                    ContinuationTokens.encode(owned.get(limit - 1).name()));
        }
        if (!prefix.isEmpty()) {
            xml.echo("Prefix", prefix);
        }
        call.send(xml);
    }
}
