package io.onefold.s3.internal.calls;

import java.util.Arrays;
import java.util.List;

/** ETags as HTTP writes them. Like S3, this also reads them without their quotes. */
final class Etags {

    private Etags() {}

    static String quote(String etag) {
        return '"' + etag + '"';
    }

    static String unquote(String text) {
        String etag = text.trim();
        return etag.length() >= 2 && etag.startsWith("\"") && etag.endsWith("\"")
                ? etag.substring(1, etag.length() - 1)
                : etag;
    }

    static List<String> parseList(String header) {
        return Arrays.stream(header.split(",", -1)).map(Etags::unquote).toList();
    }

    static boolean matches(String header, String etag) {
        return header.equals("*") || parseList(header).contains(etag);
    }

    /** Like {@link #matches}, where a weak tag counts too. */
    static boolean matchesWeakly(String header, String etag) {
        return matches(header.replace("W/\"", "\""), etag);
    }
}
