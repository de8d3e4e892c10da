package io.onefold.s3.internal.calls;

import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.onefold.objects.ContentHeader;
import io.onefold.objects.ObjectMetadata;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.HeaderText;
import io.onefold.s3.internal.wire.S3Request;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Moves an object's metadata between HTTP headers and the object store's form. */
final class MetadataHeaders {
    private static final String USER_PREFIX = "x-amz-meta-";
    private static final Map<ContentHeader, String> NAMES = new EnumMap<>(ContentHeader.class);

    static {
        for (ContentHeader header : ContentHeader.values()) {
            NAMES.put(header, header.httpName().toLowerCase(Locale.ROOT));
        }
    }

    private MetadataHeaders() {}

    static ObjectMetadata read(S3Request request) {
        ObjectMetadata metadata = ObjectMetadata.none();
        for (Map.Entry<ContentHeader, String> header : NAMES.entrySet()) {
            String value = request.headers().getOrDefault(header.getValue(), "");
            if (header.getKey() == ContentHeader.CONTENT_ENCODING) {
                value = withoutAwsChunked(value);
            }
            if (!value.isEmpty()) {
                metadata = metadata.withHeader(header.getKey(), HeaderText.toText(value));
            }
        }
        Map<String, String> user = new HashMap<>();
        request.headers().forEach((name, value) -> {
            if (name.startsWith(USER_PREFIX)) {
                user.put(name.substring(USER_PREFIX.length()), HeaderText.toText(value));
            }
        });
        return user.isEmpty() ? metadata : metadata.withUser(user);
    }

    /** That coding describes the request, not the object. */
    private static String withoutAwsChunked(String codings) {
        return Arrays.stream(codings.split(",", -1))
                .filter(coding -> !coding.trim().equalsIgnoreCase("aws-chunked"))
                .collect(Collectors.joining(","))
                .trim();
    }

    /** Describes an object, with the content headers that the request's response- parameters override. */
    static void write(Response response, ObjectMetadata metadata, S3Request request) {
        response.header("Content-Type", "binary/octet-stream");
        NAMES.forEach((header, name) -> {
            String value = request.query()
                    .getOrDefault("response-" + name, metadata.headers().get(header));
            if (value != null) {
                response.header(header.httpName(), HeaderText.toRaw(value));
            }
        });
        int missing = 0;
        for (Map.Entry<String, String> pair : metadata.user().entrySet()) {
            String name = USER_PREFIX + pair.getKey();
            if (name.chars().allMatch(c -> c < 0x80) && HttpHeaderValidationUtil.validateToken(name) < 0) {
                response.header(name, HeaderText.toRaw(pair.getValue()));
            } else {
                missing++;
            }
        }
        if (missing > 0) {
            response.header("x-amz-missing-meta", Integer.toString(missing));
        }
    }

    /** The headers that a 304 must repeat. */
    static void writeCaching(Response response, ObjectMetadata metadata) {
        for (ContentHeader header : List.of(ContentHeader.CACHE_CONTROL, ContentHeader.EXPIRES)) {
            String value = metadata.headers().get(header);
            if (value != null) {
                response.header(header.httpName(), HeaderText.toRaw(value));
            }
        }
    }
}
