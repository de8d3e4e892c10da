package io.onefold.s3.internal.wire;

import io.netty.handler.codec.DateFormatter;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The three ways in which S3 writes a time. */
public final class Dates {
    private static final DateTimeFormatter XML = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter SIGNATURE =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter HTTP = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private static final Pattern OFFSET = Pattern.compile(" ([+-](?:0\\d|1[0-4])[0-5]\\d)$");

    /** Netty's parser throws on anything longer. */
    private static final int MAX_HTTP_CHARACTERS = 64;

    private Dates() {}

    /** An object's time as every reply gives it: in whole seconds, since Last-Modified can say no more. */
    public static Instant shown(Instant time) {
        return Instant.ofEpochSecond(time.getEpochSecond());
    }

    public static String xml(Instant time) {
        return XML.format(shown(time));
    }

    public static String http(Instant time) {
        return HTTP.format(time);
    }

    public static String signature(Instant time) {
        return SIGNATURE.format(time);
    }

    /** HTTP's dates are in GMT, but scripts send what {@code date -R} prints, which ends with an offset. */
    public static Optional<Instant> parseHttp(String text) {
        if (text.length() > MAX_HTTP_CHARACTERS) {
            return Optional.empty();
        }
        Matcher offset = OFFSET.matcher(text);
        int offsetSeconds = offset.find() ? ZoneOffset.of(offset.group(1)).getTotalSeconds() : 0;
        return Optional.ofNullable(DateFormatter.parseHttpDate(text))
                .map(Date::toInstant)
                .map(time -> time.minusSeconds(offsetSeconds));
    }

    /** Every request has one, so this avoids the formatter, whose parsing is slow. */
    public static Optional<Instant> parseSignature(String text) {
        if (text.length() != "YYYYMMDDTHHMMSSZ".length() || text.charAt(8) != 'T' || text.charAt(15) != 'Z') {
            return Optional.empty();
        }
        int day = (int) Numbers.parse(text.substring(0, 8));
        int time = (int) Numbers.parse(text.substring(9, 15));
        try {
            return Optional.of(LocalDate.of(day / 10_000, day / 100 % 100, day % 100)
                    .atTime(time / 10_000, time / 100 % 100, time % 100)
                    .toInstant(ZoneOffset.UTC));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
