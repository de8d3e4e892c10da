package io.onefold.s3.internal.settings;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.DefaultRetention;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Object Lock, as XML and as headers. */
public final class LockForms {
    private static final String MODE = "x-amz-object-lock-mode";
    private static final String UNTIL = "x-amz-object-lock-retain-until-date";
    private static final String HOLD = "x-amz-object-lock-legal-hold";

    public static final List<String> HEADERS = List.of(MODE, UNTIL, HOLD);

    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private LockForms() {}

    /** The lock that a write asks for. */
    public static ObjectSettings inHeaders(S3Request request) throws S3Error {
        ObjectSettings lock = ObjectSettings.none()
                .withLegalHold(isOn(request.headers().getOrDefault(HOLD, "OFF"))
                        .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error(HOLD + " must be ON or OFF.")));
        if (request.header(MODE) == null && request.header(UNTIL) == null) {
            return lock;
        }
        return lock.withRetention(retention(
                        request.headers().getOrDefault(MODE, ""),
                        request.headers().getOrDefault(UNTIL, ""))
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error(
                        MODE + " must be GOVERNANCE or COMPLIANCE, and come with " + UNTIL + " in ISO 8601.")));
    }

    public static void describe(Response response, Retention retention) {
        response.header(MODE, retention.mode().name()).header(UNTIL, MILLISECONDS.format(retention.until()));
    }

    public static void describeHold(Response response) {
        response.header(HOLD, "ON");
    }

    /** A document with neither mode nor date takes the retention away. */
    public static Optional<Retention> parseRetention(byte[] document) throws S3Error {
        XmlElement retention = XmlElement.parse(document, "Retention");
        retention.allowOnly("Mode", "RetainUntilDate");
        if (retention.children().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(retention(retention.require("Mode").trim(), retention.require("RetainUntilDate"))
                .orElseThrow(() ->
                        XmlElement.malformed("it needs the Mode GOVERNANCE or COMPLIANCE, and a date in ISO 8601")));
    }

    public static XmlWriter toXml(Retention retention) {
        return XmlWriter.document("Retention")
                .text("Mode", retention.mode().name())
                .text("RetainUntilDate", MILLISECONDS.format(retention.until()));
    }

    public static boolean parseHold(byte[] document) throws S3Error {
        XmlElement hold = XmlElement.parse(document, "LegalHold");
        hold.allowOnly("Status");
        return isOn(hold.require("Status").trim())
                .orElseThrow(() -> XmlElement.malformed("its Status must be ON or OFF"));
    }

    /** A configuration can only turn the lock on, so all that it has to say is the default. */
    public static Optional<DefaultRetention> parseConfiguration(byte[] document) throws S3Error {
        XmlElement configuration = XmlElement.parse(document, "ObjectLockConfiguration");
        configuration.allowOnly("ObjectLockEnabled", "Rule");
        if (!configuration.require("ObjectLockEnabled").trim().equals("Enabled")) {
            throw XmlElement.malformed("ObjectLockEnabled must be Enabled");
        }
        XmlElement rule = configuration.child("Rule").orElse(null);
        if (rule == null) {
            return Optional.empty();
        }
        rule.allowOnly("DefaultRetention");
        XmlElement retention =
                rule.child("DefaultRetention").orElseThrow(() -> XmlElement.malformed("its Rule is empty"));
        retention.allowOnly("Mode", "Days", "Years");
        RetentionMode mode = mode(retention.require("Mode").trim())
                .orElseThrow(() -> XmlElement.malformed("the Mode must be GOVERNANCE or COMPLIANCE"));
        OptionalLong days = XmlValues.number(retention, "Days");
        OptionalLong years = XmlValues.number(retention, "Years");
        if (days.isPresent() == years.isPresent()) {
            throw XmlElement.malformed("a DefaultRetention has either Days or Years");
        }
        try {
            return Optional.of(new DefaultRetention(
                    mode, Period.of(Math.toIntExact(years.orElse(0)), 0, Math.toIntExact(days.orElse(0)))));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw ErrorCode.INVALID_RETENTION_PERIOD.error("A default retention is from one day to 100 years.");
        }
    }

    @SuppressWarnings("JavaPeriodGetDays") // It has either days or years.
    public static XmlWriter toXml(BucketSettings settings) {
        XmlWriter xml = XmlWriter.document("ObjectLockConfiguration").text("ObjectLockEnabled", "Enabled");
        settings.defaultRetention().ifPresent(retention -> {
            Period period = retention.period();
            xml.start("Rule")
                    .start("DefaultRetention")
                    .text("Mode", retention.mode().name())
                    .text(period.getYears() > 0 ? "Years" : "Days", Math.max(period.getYears(), period.getDays()));
        });
        return xml;
    }

    private static Optional<Retention> retention(String mode, String until) {
        return mode(mode).flatMap(known -> XmlValues.time(until).map(time -> new Retention(known, time)));
    }

    private static Optional<RetentionMode> mode(String name) {
        return Stream.of(RetentionMode.values())
                .filter(mode -> mode.name().equals(name))
                .findFirst();
    }

    private static Optional<Boolean> isOn(String status) {
        return status.equals("ON") || status.equals("OFF") ? Optional.of(status.equals("ON")) : Optional.empty();
    }
}
