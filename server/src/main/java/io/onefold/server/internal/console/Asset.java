package io.onefold.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the page's files, from the jar. */
public record Asset(String contentType, String text) {
    private static final Pattern NAME = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    public static Optional<Asset> named(String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
        if (type == null) {
            return Optional.empty();
        }
        try (InputStream in = Asset.class.getResourceAsStream("page/" + name)) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new Asset(type + "; charset=utf-8", new String(in.readAllBytes(), UTF_8)));
        }
    }
}
