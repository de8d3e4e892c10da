package io.onefold.s3.internal.settings;

import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads the flags, numbers and times in a document. A value that cannot be read is refused, never taken for a default. */
public final class XmlValues {
    private XmlValues() {}

    /** False if it is absent. */
    public static boolean flag(XmlElement parent, String name) throws S3Error {
        return switch (parent.find(name).orElse("false").trim().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw XmlElement.malformed(name + " must be true or false");
        };
    }

    public static OptionalLong number(XmlElement parent, String name) throws S3Error {
        Optional<String> text = parent.find(name);
        try {
            return text.isEmpty()
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(text.get().trim()));
        } catch (NumberFormatException e) {
            throw XmlElement.malformed(name + " must be a whole number");
        }
    }

    /** A time in ISO 8601, with a zone and from the years that have four digits. */
    public static Optional<Instant> time(String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text.trim());
            return time.getYear() >= 0 && time.getYear() <= 9999 ? Optional.of(time.toInstant()) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
