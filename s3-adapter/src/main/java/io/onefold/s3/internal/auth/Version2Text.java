package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The text that a signature of version 2 covers, with one character for each byte. That version leaves most of the
 * query unsigned and escapes nothing, so this refuses whatever would let one signature stand for two different calls.
 */
final class Version2Text {
    /** The parameters that Amazon and its SDKs sign. */
    private static final Set<String> SUBRESOURCES = words("accelerate acl analytics cors delete inventory lifecycle"
            + " location logging metrics notification partNumber policy replication requestPayment restore select"
            + " select-type tagging torrent uploadId uploads versionId versioning versions website"
            + " response-cache-control response-content-disposition response-content-encoding"
            + " response-content-language response-content-type response-expires");

    /** Selectors that are younger than version 2. Some clients sign them and some do not. */
    private static final Set<String> LATER_SUBRESOURCES = words("attributes encryption legal-hold object-lock"
            + " ownershipControls policyStatus publicAccessBlock retention");

    /** These only pick a page of a listing, all of which the signature grants. */
    private static final Set<String> PAGING = words("bucket-region continuation-token delimiter encoding-type"
            + " fetch-owner key-marker list-type marker max-buckets max-keys max-parts max-uploads part-number-marker"
            + " prefix start-after upload-id-marker version-id-marker");

    private Version2Text() {}

    /**
     * Each text that a client may have signed for this request, Amazon's first.
     *
     * @param time the Date header, or a URL's Expires
     */
    static List<String> candidates(S3Request request, String time, boolean presigned) throws S3Error {
        String head = request.method() + "\n" + line(request, "content-md5") + line(request, "content-type") + time
                + "\n" + amzHeaders(request);
        Set<String> queries = new LinkedHashSet<>();
        queries.add(subresources(request, Version2Text::isSubresource));
        if (!presigned && request.method().equals("GET")) {
            queries.add(subresources(request, SUBRESOURCES::contains));
        }
        for (String name : request.query().keySet()) {
            // Those with "x-" are signed as headers, or mean nothing.
            if (!isSubresource(name) && !PAGING.contains(name) && !name.regionMatches(true, 0, "x-", 0, 2)) {
                throw unsigned(name);
            }
        }
        List<String> texts = new ArrayList<>();
        for (String path : paths(request)) {
            queries.forEach(query -> texts.add(head + path + query));
        }
        return texts;
    }

    /** The path as it was sent or in its canonical encoding, and a bucket's with or without the last slash. */
    private static Set<String> paths(S3Request request) {
        String start = request.hasBucketInHost() ? "/" + UriCoding.encode(request.bucket()) : "";
        Set<String> paths = new LinkedHashSet<>();
        paths.add(start + request.rawPath());
        paths.add(start + UriCoding.encodePath(request.path()));
        if (request.key().isEmpty() && !request.bucket().isEmpty()) {
            paths.add("/" + UriCoding.encode(request.bucket()));
            paths.add("/" + UriCoding.encode(request.bucket()) + "/");
        }
        return paths;
    }

    /** Those in the query count too, since they act as headers. */
    private static String amzHeaders(S3Request request) throws S3Error {
        StringBuilder text = new StringBuilder();
        for (String name : new TreeSet<>(request.headers().keySet())) {
            if (name.startsWith("x-amz-")) {
                if (!name.chars().allMatch(c -> c > ' ' && c <= '~' && c != ':')) {
                    throw unsigned(name);
                }
                text.append(name).append(':').append(line(request, name));
            }
        }
        return text.toString();
    }

    private static String line(S3Request request, String header) throws S3Error {
        String value = request.headers().getOrDefault(header, "");
        if (value.indexOf('\n') >= 0) {
            throw unsigned(header);
        }
        return value + "\n";
    }

    private static String subresources(S3Request request, Predicate<String> signed) throws S3Error {
        StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");
        for (Map.Entry<String, String> parameter : new TreeMap<>(request.query()).entrySet()) {
            String name = parameter.getKey();
            String value = parameter.getValue();
            if (signed.test(name)) {
                // Otherwise a parameter could be dropped by moving it into the value before it.
                if (Arrays.stream(value.split("&", -1))
                        .skip(1)
                        .anyMatch(rest -> isSubresource(rest.split("=", 2)[0]))) {
                    throw unsigned(name);
                }
                text.add(value.isEmpty() ? name : name + "=" + value);
            }
        }
        return new String(text.toString().getBytes(UTF_8), ISO_8859_1);
    }

    /** A selector of this request that its client may not know to sign. */
    static Optional<String> laterSubresource(S3Request request) {
        return request.query().keySet().stream()
                .filter(LATER_SUBRESOURCES::contains)
                .findFirst();
    }

    private static boolean isSubresource(String name) {
        return SUBRESOURCES.contains(name) || LATER_SUBRESOURCES.contains(name);
    }

    private static S3Error unsigned(String name) {
        return ErrorCode.ACCESS_DENIED.error(
                "A signature of version 2 cannot cover '" + name + "' as it is given. Please use AWS4-HMAC-SHA256.");
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }
}
