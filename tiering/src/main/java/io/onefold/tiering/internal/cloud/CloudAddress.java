package io.onefold.tiering.internal.cloud;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a tier is.
 *
 * @param prefix empty, or ending in a slash
 * @param endpoint empty for Amazon's own
 */
public record CloudAddress(String bucket, String prefix, String endpoint) implements Serializable {
    private static final Pattern URL = Pattern.compile("(?i)s3://([\\w.-]{3,255})(?:/+(.{0,512}?)/*)?");
    private static final Pattern ENDPOINT =
            Pattern.compile("(?i)https?://(?:[\\w.-]+|\\[[0-9a-f:.]+])(?::\\d{1,5})?/?");

    public static CloudAddress parse(String url, String endpoint) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("a tier is named s3://BUCKET/PREFIX, which '" + url + "' is not");
        }
        if (!endpoint.isEmpty() && !ENDPOINT.matcher(endpoint.strip()).matches()) {
            throw new IllegalArgumentException(
                    "an endpoint is http:// or https://, a host and perhaps a port, which '" + endpoint + "' is not");
        }
        String prefix = requireNonNullElse(parts.group(2), "");
        if (Stream.of(prefix.split("/", -1)).anyMatch(part -> part.equals(".") || part.equals(".."))) {
            throw new IllegalArgumentException("a tier's prefix cannot have . or .. in it");
        }
        return new CloudAddress(
                parts.group(1),
                prefix.isEmpty() ? "" : prefix + "/",
                endpoint.strip().replaceFirst("/$", ""));
    }

    public String url() {
        return "s3://" + bucket + "/" + prefix;
    }
}
