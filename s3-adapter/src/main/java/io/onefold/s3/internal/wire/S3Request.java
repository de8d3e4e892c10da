package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request's head, taken apart. The path is never normalised: all that follows the bucket's slash is the key. */
public final class S3Request {
    private static final String AMZ = "x-amz-";

    /** What version 2 of the signature puts in a URL: its own parameters, and copies of two headers that it covers. */
    private static final Set<String> VERSION_2_PARAMETERS =
            Set.of("AWSAccessKeyId", "Signature", "Expires", "content-md5", "content-type");

    private final String method;
    private final String rawPath;
    private final String path;
    private final boolean bucketInHost;
    private final String bucket;
    private final String key;
    private final Map<String, String> sentQuery;
    private final Map<String, String> query;
    private final Map<String, String> sentHeaders;
    private final Map<String, String> headers;

    /** For a request that has its bucket in the path. */
    public S3Request(HttpRequest request) throws S3Error {
        this(request, Domains.NONE);
    }

    public S3Request(HttpRequest request, Domains domains) throws S3Error {
        method = request.method().name();
        sentHeaders = new HashMap<>(32);
        for (Map.Entry<String, String> header : request.headers()) {
            sentHeaders.merge(header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b);
        }
        String target = originForm(request.uri());
        int question = target.indexOf('?');
        rawPath = question < 0 ? target : target.substring(0, question);
        path = UriCoding.decode(rawPath);
        String hosted = domains.bucketIn(sentHeaders.getOrDefault("host", ""));
        bucketInHost = !hosted.isEmpty();
        if (bucketInHost) {
            bucket = hosted;
            key = path.substring(1);
        } else {
            int slash = path.indexOf('/', 1);
            if (slash == 1) {
                throw ErrorCode.INVALID_URI.error("The path must start with a bucket's name.");
            }
            bucket = slash < 0 ? path.substring(1) : path.substring(1, slash);
            key = slash < 0 ? "" : path.substring(slash + 1);
        }
        sentQuery = question < 0 ? Map.of() : parseQuery(target.substring(question + 1));
        headers = sentQuery.isEmpty() ? sentHeaders : withHeadersFromQuery(sentHeaders, sentQuery);
        if (sentQuery.containsKey("AWSAccessKeyId")) {
            query = new LinkedHashMap<>(sentQuery);
            query.keySet().removeAll(VERSION_2_PARAMETERS);
        } else {
            query = sentQuery;
        }
    }

    private S3Request(S3Request form, String key, Map<String, String> headers) {
        this.method = form.method;
        this.rawPath = form.rawPath;
        this.path = form.path;
        this.bucketInHost = form.bucketInHost;
        this.bucket = form.bucket;
        this.key = key;
        this.sentQuery = form.sentQuery;
        this.query = form.query;
        this.sentHeaders = form.sentHeaders;
        this.headers = Map.copyOf(headers);
    }

    /** A copy that names another key and has only these {@link #headers}. What was sent stays as it is. */
    public S3Request withFields(String key, Map<String, String> headers) {
        return new S3Request(this, key, headers);
    }

    /** Drops the scheme and host that a client sends when it takes the server for a proxy. */
    private static String originForm(String target) throws S3Error {
        if (target.startsWith("/")) {
            return target;
        }
        boolean absolute = target.startsWith("http://") || target.startsWith("https://");
        int start = absolute ? target.indexOf('/', target.indexOf("//") + 2) : -1;
        if (start < 0) {
            throw ErrorCode.INVALID_URI.error("The path must start with a slash.");
        }
        return target.substring(start);
    }

    private static Map<String, String> parseQuery(String rawQuery) throws S3Error {
        Map<String, String> query = new LinkedHashMap<>();
        for (String pair : rawQuery.replace('+', ' ').split("&", -1)) {
            int equals = pair.indexOf('=');
            String name = UriCoding.decode(equals < 0 ? pair : pair.substring(0, equals));
            String value = equals < 0 ? "" : UriCoding.decode(pair.substring(equals + 1));
            if (!pair.isEmpty() && query.put(name, value) != null) {
                throw ErrorCode.INVALID_ARGUMENT
                        .error("A query parameter is given twice.")
                        .detail("ArgumentName", name);
            }
        }
        return query;
    }

    /** Presigners move x-amz- headers into the query, where they mean the same. */
    private static Map<String, String> withHeadersFromQuery(Map<String, String> sent, Map<String, String> query) {
        Map<String, String> all = new HashMap<>(sent);
        boolean version2 = query.containsKey("AWSAccessKeyId");
        query.forEach((name, value) -> {
            String raw = new String(value.getBytes(UTF_8), ISO_8859_1);
            String lowerCaseName = name.toLowerCase(Locale.ROOT);
            if (lowerCaseName.startsWith(AMZ)) {
                all.put(lowerCaseName, raw);
            } else if (version2 && name.startsWith("content-") && VERSION_2_PARAMETERS.contains(name)) {
                all.putIfAbsent(name, raw);
            }
        });
        // By default the JavaScript SDK presigns the checksum of a body that it does not have, which is that of no
        // bytes.
        if ("AAAAAA==".equals(query.get("x-amz-checksum-crc32"))) {
            all.remove("x-amz-checksum-crc32");
            all.remove("x-amz-sdk-checksum-algorithm");
        }
        return all;
    }

    public String method() {
        return method;
    }

    /** The path as it was sent, with one character for each byte. */
    public String rawPath() {
        return rawPath;
    }

    public String path() {
        return path;
    }

    /** Whether the Host header names the bucket, so that the whole path is the key. */
    public boolean hasBucketInHost() {
        return bucketInHost;
    }

    /** The bucket, or an empty string for a call on the service. */
    public String bucket() {
        return bucket;
    }

    /** The key, or an empty string for a call on the service or a bucket. */
    public String key() {
        return key;
    }

    /** The decoded query. A parameter without a value has an empty one. */
    public Map<String, String> sentQuery() {
        return sentQuery;
    }

    /** Like {@link #sentQuery}, without a signature of version 2. Those of version 4 all start with X-Amz-. */
    public Map<String, String> query() {
        return query;
    }

    public @Nullable String query(String name) {
        return query.get(name);
    }

    /** The HTTP headers by lower-case name, with one character for each byte, and repeats joined by commas. */
    public Map<String, String> sentHeaders() {
        return sentHeaders;
    }

    /** Like {@link #sentHeaders}, with those that were moved into the query. */
    public Map<String, String> headers() {
        return headers;
    }

    public @Nullable String header(String lowerCaseName) {
        return headers.get(lowerCaseName);
    }
}
