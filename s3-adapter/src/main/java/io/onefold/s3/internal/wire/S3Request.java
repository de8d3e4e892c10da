package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's head, taken apart. The path is never normalised: all that follows the bucket's slash is the key. */
public final class S3Request {
    private static final String AMZ = "x-amz-";

    private final String method;
    private final String rawPath;
    private final String path;
    private final String bucket;
    private final String key;
    private final Map<String, String> query = new LinkedHashMap<>();
    private final Map<String, String> sentHeaders = new HashMap<>(32);
    private final Map<String, String> headers;

    public S3Request(HttpRequest request) throws S3Error {
        method = request.method().name();
        String target = originForm(request.uri());
        int question = target.indexOf('?');
        rawPath = question < 0 ? target : target.substring(0, question);
        path = UriCoding.decode(rawPath);
        int slash = path.indexOf('/', 1);
        bucket = slash < 0 ? path.substring(1) : path.substring(1, slash);
        key = slash < 0 ? "" : path.substring(slash + 1);
        if (slash == 1) {
            throw ErrorCode.INVALID_URI.error("The path must start with a bucket's name.");
        }
        if (question >= 0) {
            parseQuery(target.substring(question + 1));
        }
        for (Map.Entry<String, String> header : request.headers()) {
            sentHeaders.merge(header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b);
        }
        headers = query.isEmpty() ? sentHeaders : withHeadersFromQuery();
    }

    /** Drops the scheme and host that a client sends when it takes the server for a proxy. */
    private static String originForm(String target) throws S3Error {
        if (target.startsWith("/")) {
            return target;
        }
        int start = target.startsWith("http://") ? target.indexOf('/', "http://".length()) : -1;
        if (start < 0) {
            throw ErrorCode.INVALID_URI.error("The path must start with a slash.");
        }
        return target.substring(start);
    }

    private void parseQuery(String rawQuery) throws S3Error {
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
    }

    /** Presigners move x-amz- headers into the query, where they mean the same. */
    private Map<String, String> withHeadersFromQuery() {
        Map<String, String> all = new HashMap<>(sentHeaders);
        query.forEach((name, value) -> {
            if (name.regionMatches(true, 0, AMZ, 0, AMZ.length())) {
                all.put(name.toLowerCase(Locale.ROOT), new String(value.getBytes(UTF_8), ISO_8859_1));
            }
        });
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

    /** The bucket, or an empty string for a call on the service. */
    public String bucket() {
        return bucket;
    }

    /** The key, or an empty string for a call on the service or a bucket. */
    public String key() {
        return key;
    }

    /** The decoded query. A parameter without a value has an empty one. */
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
