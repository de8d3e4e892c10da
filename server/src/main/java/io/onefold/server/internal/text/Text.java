package io.onefold.server.internal.text;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names and numbers as a terminal shows them. */
public final class Text {
    private static final String[] UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Text() {}

    /** Escapes backslashes and whatever is invisible or could move the cursor, so that no two names look alike. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\\' -> shown.append("\\\\");
                case '\n' -> shown.append("\\n");
                case '\t' -> shown.append("\\t");
                default -> shown.append(isVisible(c) ? Character.toString(c) : "\\u{" + Integer.toHexString(c) + "}");
            }
        });
        return shown.toString();
    }

    private static boolean isVisible(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> false;
            default -> true;
        };
    }

    /** Such as {@code 12 B} or {@code 1.5 MiB}. */
    public static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        double scaled = bytes / 1024.0;
        int unit = 0;
        while (scaled >= 1023.95) {
            scaled /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, "%.1f %s", scaled, UNITS[unit]);
    }

    /** Such as {@code 1 file} or {@code 2 files}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as {@code 3 objects} or {@code 3 objects, 1 noncurrent version}. */
    public static String contents(long objects, long noncurrentVersions) {
        return count(objects, "object")
                + (noncurrentVersions == 0 ? "" : ", " + count(noncurrentVersions, "noncurrent version"));
    }

    /** Rows of equally many cells, in columns. The first {@code textColumns} are aligned left, and the rest right. */
    public static String table(List<List<String>> rows, int textColumns) {
        String format = IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> (column < textColumns ? "%-" : "%")
                        + rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> String.format(Locale.ROOT, format, row.toArray()).stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    /** Onefold's own. */
    public static String version() {
        return Objects.requireNonNullElse(Text.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    /** Dates and times in this machine's zone. */
    public static DateTimeFormatter timeFormat() {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());
    }
}
