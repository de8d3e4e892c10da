package io.onefold.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Puts users' keys into URLs and headers. */
public final class Names {
    private Names() {}

    /** A Content-Disposition that has the object saved under the last part of its key, and never shown. */
    public static String attachment(String key) {
        String name = key.substring(key.lastIndexOf('/') + 1);
        return "attachment; filename*=UTF-8''" + encode(name.isEmpty() ? "download" : name);
    }

    /** Escapes all but the characters that RFC 3986 calls unreserved. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }
}
