package io.onefold.s3.internal.post;

import io.onefold.s3.internal.wire.S3Error;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the parameters of a header such as Content-Type or Content-Disposition. */
final class HeaderParameters {
    /** Browsers do not escape a backslash, and other clients use one before a quote. So only what follows ends a value. */
    private static final Pattern PARAMETER =
            Pattern.compile("(?s);\\s*+([\\w*-]++)\\s*+=\\s*+(?:\"(.*?)\"(?=\\s*+(?:;|$))|([^;\"]*+))");

    private HeaderParameters() {}

    /** The values by lower-case name, with one character for each byte. */
    static Map<String, String> of(String header) throws S3Error {
        Map<String, String> parameters = new HashMap<>();
        Matcher match = PARAMETER.matcher(header);
        while (match.find()) {
            String quoted = match.group(2);
            if (quoted == null && header.startsWith("\"", match.end())) {
                throw MultipartInput.malformed("a header has a quote out of place");
            }
            String value = quoted == null ? match.group(3).trim() : quoted.replace("\\\"", "\"");
            parameters.putIfAbsent(match.group(1).toLowerCase(Locale.ROOT), value);
        }
        return parameters;
    }
}
