package io.onefold.s3.internal.calls;

import static io.onefold.s3.internal.policy.Action.DELETE_BUCKET;
import static io.onefold.s3.internal.policy.Action.DELETE_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_ACL;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_CORS;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_LOCATION;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_OBJECT_LOCK_CONFIGURATION;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_OWNERSHIP_CONTROLS;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_POLICY_STATUS;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_PUBLIC_ACCESS_BLOCK;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_REQUEST_PAYMENT;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_TAGGING;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_VERSIONING;
import static io.onefold.s3.internal.policy.Action.GET_ENCRYPTION_CONFIGURATION;
import static io.onefold.s3.internal.policy.Action.GET_LIFECYCLE_CONFIGURATION;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET_MULTIPART_UPLOADS;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET_VERSIONS;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_ACL;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_CORS;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_OBJECT_LOCK_CONFIGURATION;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_OWNERSHIP_CONTROLS;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_PUBLIC_ACCESS_BLOCK;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_TAGGING;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_VERSIONING;
import static io.onefold.s3.internal.policy.Action.PUT_ENCRYPTION_CONFIGURATION;
import static io.onefold.s3.internal.policy.Action.PUT_LIFECYCLE_CONFIGURATION;

import io.onefold.s3.internal.access.AclForms;
import io.onefold.s3.internal.calls.Route.Target;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.Document;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every call that is built. The first row that matches a request is its call, which must understand all of it. */
final class Routes {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "PUT", "POST", "DELETE", "OPTIONS");
    private static final Set<String> CHANGING_METHODS = Set.of("PUT", "POST", "DELETE");

    // The query parameters and guarded headers that calls act on, apart from those that select them.
    private static final String ACL = String.join(" ", AclForms.HEADERS);
    private static final String CUSTOMER_KEY = String.join(" ", Encryption.CUSTOMER_HEADERS);
    private static final String ENCRYPTION = CUSTOMER_KEY + " " + String.join(" ", Encryption.SERVER_HEADERS);
    private static final String NEW_OBJECT =
            String.join(" ", ACL, ENCRYPTION, Tags.HEADER, String.join(" ", LockForms.HEADERS));
    private static final String NEW_BUCKET = ACL + " x-amz-object-ownership x-amz-bucket-object-lock-enabled";
    private static final String READ =
            ENCRYPTION + " versionId partNumber response-content-type response-content-encoding"
                    + " response-content-disposition response-content-language response-cache-control response-expires";
    private static final String WRITE = "if-match if-none-match";
    private static final String PUT = NEW_OBJECT + " " + WRITE;
    private static final String DELETE = "versionId if-match x-amz-if-match-size x-amz-if-match-last-modified-time";
    private static final String SOURCE = "x-amz-copy-source-if-match x-amz-copy-source-if-none-match"
            + " x-amz-copy-source-if-modified-since x-amz-copy-source-if-unmodified-since "
            + String.join(" ", Encryption.SOURCE_HEADERS);
    private static final String PART = ENCRYPTION + " partNumber";
    private static final String PART_COPY = SOURCE + " x-amz-copy-source-range " + PART;
    private static final String LIST = "prefix delimiter encoding-type";
    private static final String LIST_V2 = LIST + " max-keys start-after continuation-token fetch-owner";
    private static final String LIST_VERSIONS = LIST + " max-keys key-marker version-id-marker";
    private static final String LIST_UPLOADS = LIST + " max-uploads key-marker upload-id-marker";
    private static final String LIST_BUCKETS = "prefix max-buckets continuation-token bucket-region";

    // These two are not signed as the others are, so the dispatcher answers them.
    static final Route PREFLIGHT = route("Preflight", "OPTIONS", Target.BUCKET_OR_OBJECT, "", "", null, call -> {});
    static final Route FORM = route("PostObject", "POST", Target.BUCKET, "", "", null, call -> {});

    /** A form acts on its fields as on headers, and on no header of its own. */
    static final Route FORM_FIELDS = route(FORM.name(), "POST", Target.BUCKET, "", PUT, null, call -> {});

    private final List<Route> table = new ArrayList<>();

    Routes() {
        onObject("UploadPartCopy", "PUT uploadId x-amz-copy-source", PART_COPY, Uploads::copyPart);
        // A part changes nothing until its upload is completed. One that is copied is audited for its source.
        table.add(route("UploadPart", "PUT", Target.OBJECT, "uploadId", PART, null, Uploads::putPart)
                .unaudited());
        onObject("PutObjectAcl", "PUT acl", ACL + " versionId", AccessCalls::putObjectAcl);
        onObject("PutObjectTagging", "PUT tagging", "versionId", ObjectSettingCalls::putTags);
        onObject("PutObjectRetention", "PUT retention", "versionId", ObjectSettingCalls::putRetention);
        onObject("PutObjectLegalHold", "PUT legal-hold", "versionId", ObjectSettingCalls::putHold);
        onObject("CopyObject", "PUT x-amz-copy-source", SOURCE + " " + PUT, Writes::copy);
        onObject("PutObject", "PUT", PUT, Writes::put);
        onObject("ListParts", "GET uploadId", CUSTOMER_KEY + " max-parts part-number-marker", UploadListings::parts);
        onObject("GetObjectAcl", "GET acl", "versionId", AccessCalls::objectAcl);
        onObject("GetObjectTagging", "GET tagging", "versionId", ObjectSettingCalls::tags);
        onObject("GetObjectRetention", "GET retention", "versionId", ObjectSettingCalls::retention);
        onObject("GetObjectLegalHold", "GET legal-hold", "versionId", ObjectSettingCalls::hold);
        onObject("GetObjectAttributes", "GET attributes", ENCRYPTION + " versionId", Attributes::get);
        onObject("GetObject", "GET", READ, Reads::get);
        onObject("HeadObject", "HEAD", READ, Reads::get);
        onObject("CreateMultipartUpload", "POST uploads", NEW_OBJECT, Uploads::create);
        onObject("CompleteMultipartUpload", "POST uploadId", ENCRYPTION + " " + WRITE, Uploads::complete);
        onObject("RestoreObject", "POST restore", "versionId", ObjectSettingCalls::restore);
        onObject("AbortMultipartUpload", "DELETE uploadId", "", Uploads::abort);
        onObject("DeleteObjectTagging", "DELETE tagging", "versionId", ObjectSettingCalls::deleteTags);
        onObject("DeleteObject", "DELETE", DELETE, Deletes::one);

        onBucket("GetBucketAcl", "GET acl", "", GET_BUCKET_ACL, AccessCalls::bucketAcl);
        onBucket("PutBucketAcl", "PUT acl", ACL, PUT_BUCKET_ACL, AccessCalls::putBucketAcl);
        onBucket("GetBucketPolicy", "GET policy", "", GET_BUCKET_POLICY, AccessCalls::policy);
        onBucket("PutBucketPolicy", "PUT policy", "", PUT_BUCKET_POLICY, AccessCalls::putPolicy);
        onBucket("DeleteBucketPolicy", "DELETE policy", "", DELETE_BUCKET_POLICY, remove(Document.POLICY));
        onBucket("GetBucketPolicyStatus", "GET policyStatus", "", GET_BUCKET_POLICY_STATUS, AccessCalls::status);
        onBucket(
                "GetBucketOwnershipControls",
                "GET ownershipControls",
                "",
                GET_BUCKET_OWNERSHIP_CONTROLS,
                AccessCalls::ownership);
        onBucket(
                "PutBucketOwnershipControls",
                "PUT ownershipControls",
                "",
                PUT_BUCKET_OWNERSHIP_CONTROLS,
                AccessCalls::putOwnership);
        onBucket(
                "DeleteBucketOwnershipControls",
                "DELETE ownershipControls",
                "",
                PUT_BUCKET_OWNERSHIP_CONTROLS,
                remove(Document.OWNERSHIP));
        onBucket(
                "GetPublicAccessBlock",
                "GET publicAccessBlock",
                "",
                GET_BUCKET_PUBLIC_ACCESS_BLOCK,
                AccessCalls::block);
        onBucket(
                "PutPublicAccessBlock",
                "PUT publicAccessBlock",
                "",
                PUT_BUCKET_PUBLIC_ACCESS_BLOCK,
                AccessCalls::putBlock);
        onBucket(
                "DeletePublicAccessBlock",
                "DELETE publicAccessBlock",
                "",
                PUT_BUCKET_PUBLIC_ACCESS_BLOCK,
                remove(Document.PUBLIC_BLOCK));
        onBucket("GetBucketCors", "GET cors", "", GET_BUCKET_CORS, BucketSettingCalls::cors);
        onBucket("PutBucketCors", "PUT cors", "", PUT_BUCKET_CORS, BucketSettingCalls::putCors);
        onBucket("DeleteBucketCors", "DELETE cors", "", PUT_BUCKET_CORS, remove(Document.CORS));
        onBucket("GetBucketTagging", "GET tagging", "", GET_BUCKET_TAGGING, BucketSettingCalls::tags);
        onBucket("PutBucketTagging", "PUT tagging", "", PUT_BUCKET_TAGGING, BucketSettingCalls::putTags);
        onBucket("DeleteBucketTagging", "DELETE tagging", "", PUT_BUCKET_TAGGING, remove(Document.TAGS));
        onBucket(
                "GetBucketLifecycleConfiguration",
                "GET lifecycle",
                "",
                GET_LIFECYCLE_CONFIGURATION,
                BucketSettingCalls::lifecycle);
        onBucket(
                "PutBucketLifecycleConfiguration",
                "PUT lifecycle",
                "",
                PUT_LIFECYCLE_CONFIGURATION,
                BucketSettingCalls::putLifecycle);
        onBucket(
                "DeleteBucketLifecycle",
                "DELETE lifecycle",
                "",
                PUT_LIFECYCLE_CONFIGURATION,
                BucketSettingCalls::deleteLifecycle);
        onBucket("GetBucketEncryption", "GET encryption", "", GET_ENCRYPTION_CONFIGURATION, Encryption::ofBucket);
        onBucket("PutBucketEncryption", "PUT encryption", "", PUT_ENCRYPTION_CONFIGURATION, Encryption::putOnBucket);
        onBucket(
                "DeleteBucketEncryption",
                "DELETE encryption",
                "",
                PUT_ENCRYPTION_CONFIGURATION,
                Encryption::resetOnBucket);
        onBucket(
                "GetObjectLockConfiguration",
                "GET object-lock",
                "",
                GET_BUCKET_OBJECT_LOCK_CONFIGURATION,
                BucketSettingCalls::lock);
        onBucket(
                "PutObjectLockConfiguration",
                "PUT object-lock",
                "",
                PUT_BUCKET_OBJECT_LOCK_CONFIGURATION,
                BucketSettingCalls::putLock);
        onBucket("GetBucketVersioning", "GET versioning", "", GET_BUCKET_VERSIONING, BucketSettingCalls::versioning);
        onBucket("PutBucketVersioning", "PUT versioning", "", PUT_BUCKET_VERSIONING, BucketSettingCalls::putVersioning);
        onBucket(
                "GetBucketRequestPayment",
                "GET requestPayment",
                "",
                GET_BUCKET_REQUEST_PAYMENT,
                BucketSettingCalls::payer);
        onBucket("GetBucketLocation", "GET location", "", GET_BUCKET_LOCATION, Buckets::location);
        onBucket("DeleteObjects", "POST delete", "", null, Deletes::batch);
        onBucket(
                "ListMultipartUploads",
                "GET uploads",
                LIST_UPLOADS,
                LIST_BUCKET_MULTIPART_UPLOADS,
                UploadListings::uploads);
        onBucket("ListObjectVersions", "GET versions", LIST_VERSIONS, LIST_BUCKET_VERSIONS, Listings::versions);
        onBucket("ListObjectsV2", "GET list-type", LIST_V2, LIST_BUCKET, Listings::second);
        onBucket("ListObjects", "GET", LIST + " max-keys marker", LIST_BUCKET, Listings::first);
        onBucket("HeadBucket", "HEAD", "", LIST_BUCKET, Buckets::head);
        onBucket("DeleteBucket", "DELETE", "", DELETE_BUCKET, Buckets::delete);

        table.add(route("CreateBucket", "PUT", Target.NEW_BUCKET, "", NEW_BUCKET, null, Buckets::create));
        table.add(route("ListBuckets", "GET", Target.SERVICE, "", LIST_BUCKETS, null, Buckets::list));
        table.add(PREFLIGHT);
        table.add(FORM);
    }

    List<Route> all() {
        return List.copyOf(table);
    }

    Route find(S3Request request) throws S3Error {
        for (Route route : table) {
            if (route.matches(request)) {
                return route;
            }
        }
        if (!METHODS.contains(request.method()) || request.bucket().isEmpty()) {
            throw ErrorCode.METHOD_NOT_ALLOWED.error("That method is not allowed on this resource.");
        }
        throw ErrorCode.NOT_IMPLEMENTED.error("Onefold does not implement this call.");
    }

    private void onObject(String name, String methodAndSelectors, String takes, Route.Handler handler) {
        add(name, Target.OBJECT, methodAndSelectors, takes, null, handler);
    }

    private void onBucket(
            String name, String methodAndSelectors, String takes, @Nullable Action action, Route.Handler handler) {
        add(name, Target.BUCKET, methodAndSelectors, takes, action, handler);
    }

    private void add(
            String name,
            Target target,
            String methodAndSelectors,
            String takes,
            @Nullable Action action,
            Route.Handler handler) {
        String[] halves = methodAndSelectors.split(" ", 2);
        table.add(route(name, halves[0], target, halves.length == 1 ? "" : halves[1], takes, action, handler));
    }

    private static Route route(
            String name,
            String method,
            Target target,
            String selectors,
            String takes,
            @Nullable Action action,
            Route.Handler handler) {
        return new Route(
                name,
                method,
                target,
                words(selectors),
                Set.copyOf(words(takes)),
                action,
                handler,
                CHANGING_METHODS.contains(method));
    }

    private static Route.Handler remove(Document document) {
        return call -> BucketSettingCalls.change(call, 204, settings -> document.set(settings, ""));
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
    }
}
