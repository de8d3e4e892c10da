package io.onefold.s3.internal.calls;

import static io.onefold.s3.internal.calls.Route.Target.BUCKET;
import static io.onefold.s3.internal.calls.Route.Target.OBJECT;
import static io.onefold.s3.internal.calls.Route.Target.SERVICE;

import io.onefold.objects.ObjectStore;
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

    // The query parameters and guarded headers that calls act on, apart from those that select them.
    private static final String READ = "versionId partNumber response-content-type response-content-encoding"
            + " response-content-disposition response-content-language response-cache-control response-expires";
    private static final String WRITE = "if-match if-none-match";
    private static final String SOURCE = "x-amz-copy-source-if-match x-amz-copy-source-if-none-match"
            + " x-amz-copy-source-if-modified-since x-amz-copy-source-if-unmodified-since";
    private static final String PART_COPY = SOURCE + " x-amz-copy-source-range partNumber";
    private static final String LIST = "prefix delimiter encoding-type";
    private static final String LIST_V2 = LIST + " max-keys start-after continuation-token fetch-owner";
    private static final String LIST_VERSIONS = LIST + " max-keys key-marker version-id-marker";
    private static final String LIST_UPLOADS = LIST + " max-uploads key-marker upload-id-marker";
    private static final String LIST_BUCKETS = "prefix max-buckets continuation-token bucket-region";

    private final List<Route> table = new ArrayList<>();

    Routes(ObjectStore store, @Nullable String region) {
        Buckets buckets = new Buckets(store, region);
        Listings listings = new Listings(store);
        Reads reads = new Reads(store);
        Writes writes = new Writes(store);
        Deletes deletes = new Deletes(store);
        Uploads uploads = new Uploads(store);
        UploadListings unfinished = new UploadListings(store);

        add("UploadPartCopy", "PUT", OBJECT, "uploadId x-amz-copy-source", uploads::copyPart, PART_COPY);
        add("UploadPart", "PUT", OBJECT, "uploadId", uploads::putPart, "partNumber");
        add("CopyObject", "PUT", OBJECT, "x-amz-copy-source", writes::copy, SOURCE + " " + WRITE);
        add("PutObject", "PUT", OBJECT, "", writes::put, WRITE);
        add("ListParts", "GET", OBJECT, "uploadId", unfinished::parts, "max-parts part-number-marker");
        add("GetObjectTagging", "GET", OBJECT, "tagging", reads::tags, "versionId");
        add("GetObject", "GET", OBJECT, "", reads::get, READ);
        add("HeadObject", "HEAD", OBJECT, "", reads::get, READ);
        add("CreateMultipartUpload", "POST", OBJECT, "uploads", uploads::create, "");
        add("CompleteMultipartUpload", "POST", OBJECT, "uploadId", uploads::complete, WRITE);
        add("AbortMultipartUpload", "DELETE", OBJECT, "uploadId", uploads::abort, "");
        add("DeleteObject", "DELETE", OBJECT, "", deletes::one, "versionId if-match");

        add("DeleteObjects", "POST", BUCKET, "delete", deletes::batch, "");
        add("GetBucketLocation", "GET", BUCKET, "location", buckets::location, "");
        add("GetBucketVersioning", "GET", BUCKET, "versioning", buckets::versioning, "");
        add("ListMultipartUploads", "GET", BUCKET, "uploads", unfinished::uploads, LIST_UPLOADS);
        add("ListObjectVersions", "GET", BUCKET, "versions", listings::versions, LIST_VERSIONS);
        add("ListObjectsV2", "GET", BUCKET, "list-type", listings::second, LIST_V2);
        add("ListObjects", "GET", BUCKET, "", listings::first, LIST + " max-keys marker");
        add("HeadBucket", "HEAD", BUCKET, "", buckets::head, "");
        add("CreateBucket", "PUT", BUCKET, "", buckets::create, "");
        add("DeleteBucket", "DELETE", BUCKET, "", buckets::delete, "");

        add("ListBuckets", "GET", SERVICE, "", buckets::list, LIST_BUCKETS);
    }

    private void add(
            String name, String method, Route.Target target, String selectors, Route.Handler handler, String takes) {
        table.add(new Route(name, method, target, words(selectors), Set.copyOf(words(takes)), handler));
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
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
}
