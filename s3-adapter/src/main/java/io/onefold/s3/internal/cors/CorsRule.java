package io.onefold.s3.internal.cors;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One CORSRule. An origin or an allowed header may have one wildcard. */
record CorsRule(
        Optional<String> id,
        List<String> origins,
        List<String> methods,
        List<String> allowedHeaders,
        List<String> exposedHeaders,
        Optional<String> maxAgeSeconds) {

    static final Set<String> METHODS = Set.of("GET", "PUT", "HEAD", "POST", "DELETE");
    private static final int MAX_ID_CHARACTERS = 255;

    static CorsRule parse(XmlElement xml) throws S3Error {
        xml.allowOnly("ID", "AllowedOrigin", "AllowedMethod", "AllowedHeader", "ExposeHeader", "MaxAgeSeconds");
        CorsRule rule = new CorsRule(
                xml.find("ID"),
                values(xml, "AllowedOrigin", 1),
                values(xml, "AllowedMethod", 0),
                values(xml, "AllowedHeader", 1),
                values(xml, "ExposeHeader", 0),
                xml.find("MaxAgeSeconds").map(String::strip));
        if (rule.origins.isEmpty() || rule.methods.isEmpty()) {
            throw XmlElement.malformed("a CORSRule needs an AllowedOrigin and an AllowedMethod");
        }
        for (String method : rule.methods) {
            if (!METHODS.contains(method)) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "An AllowedMethod must be GET, PUT, HEAD, POST or DELETE, not '" + method + "'.");
            }
        }
        String id = rule.id.orElse("");
        if (id.length() > MAX_ID_CHARACTERS || id.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "A rule's ID has at most 255 characters, and no control characters.");
        }
        long seconds = Numbers.parse(rule.maxAgeSeconds.orElse("0"));
        if (seconds < 0 || seconds > Integer.MAX_VALUE) {
            throw XmlElement.malformed("MaxAgeSeconds must be a whole number from 0 to " + Integer.MAX_VALUE);
        }
        return rule;
    }

    private static List<String> values(XmlElement xml, String name, int maxWildcards) throws S3Error {
        List<String> values = new ArrayList<>();
        for (XmlElement element : xml.children(name)) {
            element.allowOnly();
            String value = element.text().strip();
            if (!value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
                throw ErrorCode.INVALID_REQUEST.error(
                        name + " '" + value + "' must be printable ASCII, as in a header.");
            }
            if (value.chars().filter(c -> c == '*').count() > maxWildcards) {
                throw ErrorCode.INVALID_REQUEST.error(
                        name + " '" + value + "' can have " + (maxWildcards == 0 ? "no" : "only one") + " wildcard.");
            }
            // Forms that write these rules leave an empty element for an empty input.
            if (!value.isEmpty()) {
                values.add(value);
            }
        }
        return List.copyOf(values);
    }

    void write(XmlWriter xml) {
        xml.start("CORSRule");
        id.ifPresent(text -> xml.text("ID", text));
        origins.forEach(origin -> xml.text("AllowedOrigin", origin));
        methods.forEach(method -> xml.text("AllowedMethod", method));
        allowedHeaders.forEach(header -> xml.text("AllowedHeader", header));
        exposedHeaders.forEach(header -> xml.text("ExposeHeader", header));
        maxAgeSeconds.ifPresent(seconds -> xml.text("MaxAgeSeconds", seconds));
        xml.end();
    }

    /** Whether this allows a request with these headers, which are in lower case. */
    boolean allows(String origin, String method, List<String> headers) {
        if (!methods.contains(method) || origins.stream().noneMatch(pattern -> matches(pattern, origin))) {
            return false;
        }
        List<String> patterns = allowedHeaders.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        return headers.stream().allMatch(header -> patterns.stream().anyMatch(pattern -> matches(pattern, header)));
    }

    /** What tells a browser that this rule allows {@code origin}. */
    Map<String, String> headersFor(String origin) {
        Map<String, String> headers = new LinkedHashMap<>();
        if (origins.stream().anyMatch(pattern -> !pattern.equals("*") && matches(pattern, origin))) {
            headers.put("Access-Control-Allow-Origin", origin);
            headers.put("Access-Control-Allow-Credentials", "true");
        } else {
            headers.put("Access-Control-Allow-Origin", "*");
        }
        headers.put("Access-Control-Allow-Methods", String.join(", ", methods));
        if (!exposedHeaders.isEmpty()) {
            headers.put("Access-Control-Expose-Headers", String.join(", ", exposedHeaders));
        }
        maxAgeSeconds.ifPresent(seconds -> headers.put("Access-Control-Max-Age", seconds));
        return headers;
    }

    private static boolean matches(String pattern, String text) {
        int star = pattern.indexOf('*');
        if (star < 0) {
            return pattern.equals(text);
        }
        int suffixLength = pattern.length() - star - 1;
        return text.length() >= star + suffixLength
                && text.regionMatches(0, pattern, 0, star)
                && text.regionMatches(text.length() - suffixLength, pattern, star + 1, suffixLength);
    }
}
