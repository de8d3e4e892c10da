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

    public static Optional<Instant> parseHttp(String text) {
        return Optional.ofNullable(DateFormatter.parseHttpDate(text)).map(Date::toInstant);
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
