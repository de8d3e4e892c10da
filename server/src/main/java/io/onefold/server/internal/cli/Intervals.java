package io.onefold.server.internal.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads lengths of time as people type them. */
final class Intervals {
    private static final Pattern TERM = Pattern.compile("\\G\\s*(\\d{1,18}(?:\\.\\d{1,9})?)\\s*([a-z]+)[\\s,]*");
    private static final long SECOND = 1000;
    private static final long HOUR = 3600 * SECOND;
    private static final long DAY = 24 * HOUR;
    private static final long LONGEST_MILLIS = 36_500 * DAY;

    private Intervals() {}

    /** Zero stands for {@code off}. */
    static Duration parse(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        if (lower.equals("off") || lower.equals("never")) {
            return Duration.ZERO;
        }
        Matcher terms = TERM.matcher(lower);
        double millis = 0;
        int end = 0;
        while (terms.find()) {
            millis += Double.parseDouble(terms.group(1)) * millisIn(terms.group(2), text);
            end = terms.end();
        }
        if (end == 0 || end < lower.length()) {
            throw unknown(text);
        }
        // Some would mean "always" by zero, and others "never".
        if (millis < 1 || millis > LONGEST_MILLIS) {
            throw new TypeConversionException("'" + text + "' is not between 1 ms and 100 years; write off for never");
        }
        return Duration.ofMillis(Math.round(millis));
    }

    private static long millisIn(String unit, String text) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> SECOND;
            case "m", "min", "mins", "minute", "minutes" -> 60 * SECOND;
            case "h", "hr", "hrs", "hour", "hours" -> HOUR;
            case "d", "day", "days" -> DAY;
            case "w", "week", "weeks" -> 7 * DAY;
            default -> throw unknown(text);
        };
    }

    private static TypeConversionException unknown(String text) {
        return new TypeConversionException(
                "'" + text + "' is not a length of time, such as 90s, 1h30m, '7 days' or off");
    }
}
