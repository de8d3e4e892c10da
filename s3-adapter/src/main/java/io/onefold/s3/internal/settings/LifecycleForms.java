package io.onefold.s3.internal.settings;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;

/** Lifecycle rules as XML, and the headers that foretell what they will do. A filter that is not understood is refused. */
public final class LifecycleForms {
    private static final String[] CONDITIONS = {"Prefix", "Tag", "ObjectSizeGreaterThan", "ObjectSizeLessThan"};

    /** The rules, and whether they came with Prefix in place of Filter. */
    public record Configuration(List<LifecycleRule> rules, boolean isOldForm) {
        public BucketSettings applyTo(BucketSettings settings) {
            return Document.OLD_LIFECYCLE_FORM.set(settings.withLifecycle(rules), isOldForm ? "true" : "");
        }
    }

    private LifecycleForms() {}

    public static Configuration parse(byte[] document) throws S3Error {
        // Clients that were made from Amazon's own model use the second name.
        XmlElement configuration = XmlElement.parse(document, "LifecycleConfiguration", "BucketLifecycleConfiguration");
        configuration.allowOnly("Rule");
        if (configuration.children().isEmpty()) {
            throw XmlElement.malformed("it has no Rule");
        }
        List<LifecycleRule> rules = new ArrayList<>();
        for (XmlElement rule : configuration.children()) {
            rules.add(parseRule(rule));
        }
        return new Configuration(
                rules,
                configuration.children().stream()
                        .allMatch(rule -> rule.children("Filter").isEmpty()));
    }

    private static LifecycleRule parseRule(XmlElement xml) throws S3Error {
        xml.allowOnly(
                "Transition",
                "NoncurrentVersionTransition",
                "ID",
                "Status",
                "Prefix",
                "Filter",
                "Expiration",
                "NoncurrentVersionExpiration",
                "AbortIncompleteMultipartUpload");
        String status = xml.require("Status").trim();
        if (!status.equals("Enabled") && !status.equals("Disabled")) {
            throw XmlElement.malformed("a rule's Status must be Enabled or Disabled");
        }
        String id = xml.find("ID")
                .filter(given -> !given.isEmpty())
                .orElseGet(() -> UUID.randomUUID().toString());
        LifecycleRule rule = withFilter(LifecycleRule.named(id).withEnabled(status.equals("Enabled")), xml)
                .withTransitions(TransitionForms.parse(xml));
        XmlElement expiration = xml.child("Expiration").orElse(null);
        if (expiration != null) {
            expiration.allowOnly("Days", "Date", "ExpiredObjectDeleteMarker");
            rule = rule.withExpiryDays(count(expiration, "Days"))
                    .withLoneMarkersRemoved(XmlValues.flag(expiration, "ExpiredObjectDeleteMarker"));
            Optional<String> date = expiration.find("Date");
            rule = date.isPresent() ? rule.withExpiryDate(day(date.get())) : rule;
        }
        XmlElement noncurrent = xml.child("NoncurrentVersionExpiration").orElse(null);
        if (noncurrent != null) {
            noncurrent.allowOnly("NoncurrentDays", "NewerNoncurrentVersions");
            noncurrent.require("NoncurrentDays");
            rule = rule.withNoncurrentDays(
                    count(noncurrent, "NoncurrentDays"), count(noncurrent, "NewerNoncurrentVersions"));
        }
        XmlElement abort = xml.child("AbortIncompleteMultipartUpload").orElse(null);
        if (abort != null) {
            abort.allowOnly("DaysAfterInitiation");
            abort.require("DaysAfterInitiation");
            rule = rule.withUploadDays(count(abort, "DaysAfterInitiation"));
        }
        return rule;
    }

    private static LifecycleRule withFilter(LifecycleRule rule, XmlElement xml) throws S3Error {
        XmlElement filter = xml.child("Filter").orElse(null);
        if ((filter == null) == xml.find("Prefix").isEmpty()) {
            throw XmlElement.malformed("a rule has either a Filter, which may be empty, or a Prefix");
        }
        if (filter == null) {
            return rule.withPrefix(xml.require("Prefix"));
        }
        XmlElement conditions = filter.child("And").orElse(filter);
        if (filter.children().size() > 1 || !conditions.text().isBlank()) {
            throw XmlElement.malformed("a Filter has one condition, or several inside And");
        }
        conditions.allowOnly(CONDITIONS);
        LifecycleRule filtered = rule.withPrefix(conditions.find("Prefix").orElse(""))
                .withTags(Tags.in(conditions, Limits.MAX_OBJECT_TAGS));
        OptionalLong above = XmlValues.number(conditions, "ObjectSizeGreaterThan");
        OptionalLong below = XmlValues.number(conditions, "ObjectSizeLessThan");
        filtered = above.isPresent() ? filtered.withLargerThan(above.getAsLong()) : filtered;
        return below.isPresent() ? filtered.withSmallerThan(below.getAsLong()) : filtered;
    }

    /** Zero if it is absent. */
    static int count(XmlElement parent, String name) throws S3Error {
        OptionalLong count = XmlValues.number(parent, name);
        if (count.isPresent() && (count.getAsLong() < 1 || count.getAsLong() > Integer.MAX_VALUE)) {
            throw ErrorCode.INVALID_ARGUMENT.error(name + " must be a positive number.");
        }
        return (int) count.orElse(0);
    }

    static LocalDate day(String text) throws S3Error {
        return XmlValues.time(text)
                .map(time -> time.atOffset(ZoneOffset.UTC))
                .filter(time -> time.toLocalTime().equals(LocalTime.MIDNIGHT))
                .orElseThrow(
                        () -> ErrorCode.INVALID_ARGUMENT.error("A rule's Date must be a midnight in UTC, in ISO 8601."))
                .toLocalDate();
    }

    public static XmlWriter toXml(BucketSettings settings) {
        XmlWriter xml = XmlWriter.document("LifecycleConfiguration");
        for (LifecycleRule rule : settings.lifecycle()) {
            xml.start("Rule").text("ID", rule.id());
            writeFilter(xml, rule, !Document.OLD_LIFECYCLE_FORM.in(settings).isEmpty());
            xml.text("Status", rule.isEnabled() ? "Enabled" : "Disabled");
            TransitionForms.write(xml, rule.transitions());
            rule.expiryDate()
                    .ifPresent(date -> xml.start("Expiration")
                            .text("Date", date + "T00:00:00.000Z")
                            .end());
            if (rule.expiryDays() > 0) {
                xml.start("Expiration").text("Days", rule.expiryDays()).end();
            }
            if (rule.removesLoneMarkers()) {
                xml.start("Expiration").text("ExpiredObjectDeleteMarker", true).end();
            }
            if (rule.noncurrentDays() > 0) {
                xml.start("NoncurrentVersionExpiration").text("NoncurrentDays", rule.noncurrentDays());
                if (rule.keptNoncurrent() > 0) {
                    xml.text("NewerNoncurrentVersions", rule.keptNoncurrent());
                }
                xml.end();
            }
            if (rule.uploadDays() > 0) {
                xml.start("AbortIncompleteMultipartUpload")
                        .text("DaysAfterInitiation", rule.uploadDays())
                        .end();
            }
            xml.end();
        }
        return xml;
    }

    private static void writeFilter(XmlWriter xml, LifecycleRule rule, boolean inOldForm) {
        long others = rule.tags().size()
                + rule.largerThan().stream().count()
                + rule.smallerThan().stream().count();
        if (inOldForm && others == 0) {
            xml.text("Prefix", rule.prefix());
            return;
        }
        boolean several = others + (rule.prefix().isEmpty() ? 0 : 1) > 1;
        xml.start("Filter");
        if (several) {
            xml.start("And");
        }
        if (others == 0 || !rule.prefix().isEmpty()) {
            xml.text("Prefix", rule.prefix());
        }
        Tags.write(xml, rule.tags());
        rule.largerThan().ifPresent(bytes -> xml.text("ObjectSizeGreaterThan", bytes));
        rule.smallerThan().ifPresent(bytes -> xml.text("ObjectSizeLessThan", bytes));
        if (several) {
            xml.end();
        }
        xml.end();
    }

    public static void foretell(Response response, BucketSettings settings, ObjectInfo current) {
        earliest(settings, rule -> rule.expiryOf(current))
                .ifPresent(first -> response.header(
                        "x-amz-expiration",
                        "expiry-date=\"" + Dates.http(first.getValue()) + "\", rule-id=\""
                                + UriCoding.encode(first.getKey()) + "\""));
    }

    public static void foretell(Response response, BucketSettings settings, UploadInfo upload) {
        earliest(settings, rule -> rule.abortOf(upload))
                .ifPresent(first -> response.header("x-amz-abort-date", Dates.http(first.getValue()))
                        .header("x-amz-abort-rule-id", UriCoding.encode(first.getKey())));
    }

    private static Optional<Map.Entry<String, Instant>> earliest(
            BucketSettings settings, Function<LifecycleRule, Optional<Instant>> term) {
        return settings.lifecycle().isEmpty()
                ? Optional.empty()
                : settings.lifecycle().stream()
                        .flatMap(rule -> term.apply(rule).map(time -> Map.entry(rule.id(), time)).stream())
                        .min(Map.Entry.comparingByValue());
    }
}
