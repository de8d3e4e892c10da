package io.onefold.server.internal.cli;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes as people type them. */
final class Sizes {
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,30}(?:\\.\\d{1,30})?)\\h*+(?:([kmgtp])(i?b?)|b|bytes?)?");
    private static final String PREFIXES = "kmgtp";
    private static final BigDecimal LIMIT_BYTES = BigDecimal.TEN.pow(18);

    private Sizes() {}

    /** For a size that has a limit of its own, far below the largest int. */
    static int parseInt(String text) {
        long bytes = parse(text);
        if (bytes > Integer.MAX_VALUE) {
            throw new UsageException("'" + text + "' is too large");
        }
        return (int) bytes;
    }

    /** GB counts in thousands. GiB counts in 1,024s, and so does a bare G, as for du and dd. */
    static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new UsageException("'" + text + "' is not a size, such as 4TB, '512 MiB' or 1.5G");
        }
        BigDecimal bytes = new BigDecimal(size.group(1));
        if (size.group(2) != null) {
            BigDecimal step = BigDecimal.valueOf(size.group(3).equals("b") ? 1000 : 1024);
            bytes = bytes.multiply(step.pow(PREFIXES.indexOf(size.group(2)) + 1));
        } else if (bytes.scale() > 0) {
            throw new UsageException("'" + text + "' needs a unit, such as GB or GiB");
        }
        if (bytes.compareTo(LIMIT_BYTES) >= 0) {
            throw new UsageException("'" + text + "' is too large: a size is below 1000 PB");
        }
        return bytes.longValue();
    }
}
