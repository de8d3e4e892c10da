package io.onefold.objects.internal.entry;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.DefaultRetention;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.objects.Transition;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The stored forms of the settings of buckets and versions. A setting that has its default is left out. */
final class SettingsCodec {
    private static final List<Versioning> VERSIONINGS =
            List.of(Versioning.OFF, Versioning.ENABLED, Versioning.SUSPENDED);
    private static final List<RetentionMode> MODES = List.of(RetentionMode.GOVERNANCE, RetentionMode.COMPLIANCE);

    // The kinds of transition.
    private static final int BY_DAYS = 0;
    private static final int BY_DATE = 1;
    private static final int OF_NONCURRENT = 2;

    private SettingsCodec() {}

    static void add(FieldWriter fields, ObjectSettings settings) {
        fields.textUnless(Field.OWNER, settings.owner(), "")
                .textUnless(Field.ACL, settings.acl(), "")
                .numberUnlessZero(Field.LEGAL_HOLD, settings.hasLegalHold() ? 1 : 0)
                .pairs(Field.TAGS, settings.tags());
        settings.retention()
                .ifPresent(retention -> fields.add(
                        Field.RETENTION,
                        new Encoder()
                                .number(MODES.indexOf(retention.mode()))
                                .number(retention.until().toEpochMilli())));
    }

    static ObjectSettings objectSettingsOf(Fields fields) throws IOException {
        ObjectSettings settings = ObjectSettings.none();
        if (fields.has(Field.OWNER) || fields.has(Field.ACL)) {
            settings = settings.withOwner(fields.text(Field.OWNER, "")).withAcl(fields.text(Field.ACL, ""));
        }
        if (fields.has(Field.TAGS)) {
            settings = settings.withTags(fields.pairs(Field.TAGS));
        }
        if (fields.has(Field.RETENTION)) {
            Decoder in = fields.get(Field.RETENTION);
            settings = settings.withRetention(
                    new Retention(ValueCodecs.readOneOf(in, MODES), Instant.ofEpochMilli(in.number())));
        }
        return fields.has(Field.LEGAL_HOLD) ? settings.withLegalHold(true) : settings;
    }

    @SuppressWarnings("JavaPeriodGetDays") // A default retention has no months.
    static void add(FieldWriter fields, BucketSettings settings) {
        fields.numberUnlessZero(Field.VERSIONING, VERSIONINGS.indexOf(settings.versioning()))
                .numberUnlessZero(Field.OBJECT_LOCK, settings.hasObjectLock() ? 1 : 0);
        settings.quota().ifPresent(bytes -> fields.number(Field.QUOTA, bytes));
        settings.defaultRetention()
                .ifPresent(retention -> fields.add(
                        Field.RETENTION,
                        new Encoder()
                                .number(MODES.indexOf(retention.mode()))
                                .number(retention.period().getYears())
                                .number(retention.period().getDays())));
    }

    static BucketSettings bucketSettingsOf(Fields fields) throws IOException {
        BucketSettings settings = BucketSettings.defaults();
        if (fields.has(Field.VERSIONING)) {
            settings = settings.withVersioning(ValueCodecs.readOneOf(fields.get(Field.VERSIONING), VERSIONINGS));
        }
        if (fields.has(Field.RETENTION)) {
            Decoder in = fields.get(Field.RETENTION);
            settings = settings.withDefaultRetention(
                    new DefaultRetention(ValueCodecs.readOneOf(in, MODES), Period.of(readInt(in), 0, readInt(in))));
        }
        if (fields.has(Field.QUOTA)) {
            settings = settings.withQuota(fields.number(Field.QUOTA));
        }
        return fields.has(Field.OBJECT_LOCK) ? settings.withObjectLock() : settings;
    }

    static byte[] encodeAnnex(BucketSettings settings) {
        Encoder out = new Encoder()
                .pairs(settings.documents())
                .number(settings.lifecycle().size());
        settings.lifecycle().forEach(rule -> out.bytes(encode(rule)));
        return out.toBytes();
    }

    static BucketSettings withAnnex(BucketSettings settings, Decoder in) throws IOException {
        BucketSettings whole = settings;
        for (Map.Entry<String, String> document : in.pairs().entrySet()) {
            whole = whole.withDocument(document.getKey(), document.getValue());
        }
        List<LifecycleRule> rules = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            rules.add(ruleOf(new Fields(new Decoder(in.bytes(), List.of()), Format.RULE)));
        }
        return whole.withLifecycle(rules);
    }

    private static byte[] encode(LifecycleRule rule) {
        FieldWriter fields = new FieldWriter(Format.RULE)
                .add(
                        Field.RULE,
                        new Encoder()
                                .text(rule.id())
                                .text(rule.prefix())
                                .number(rule.isEnabled() ? 1 : 0)
                                .number(rule.removesLoneMarkers() ? 1 : 0)
                                .number(rule.expiryDays())
                                .number(rule.noncurrentDays())
                                .number(rule.keptNoncurrent())
                                .number(rule.uploadDays()))
                .pairs(Field.TAGS, rule.tags());
        rule.expiryDate().ifPresent(date -> fields.number(Field.EXPIRY_DATE, date.toEpochDay()));
        rule.largerThan().ifPresent(bytes -> fields.number(Field.LARGER_THAN, bytes));
        rule.smallerThan().ifPresent(bytes -> fields.number(Field.SMALLER_THAN, bytes));
        if (!rule.transitions().isEmpty()) {
            Encoder out = new Encoder().number(rule.transitions().size());
            rule.transitions()
                    .forEach(transition -> out.text(transition.storageClass())
                            .number(
                                    transition.date().isPresent()
                                            ? BY_DATE
                                            : transition.isOfNoncurrent() ? OF_NONCURRENT : BY_DAYS)
                            .number(transition.date().map(LocalDate::toEpochDay).orElse((long) transition.days()))
                            .number(transition.keptNoncurrent()));
            fields.add(Field.TRANSITIONS, out);
        }
        return fields.toBytes();
    }

    private static List<Transition> transitionsOf(Decoder in) throws IOException {
        List<Transition> transitions = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            String storageClass = in.text();
            int kind = in.numberUpTo(OF_NONCURRENT);
            int days = readInt(in);
            int kept = readInt(in);
            transitions.add(
                    switch (kind) {
                        case BY_DAYS -> Transition.afterDays(days, storageClass);
                        case BY_DATE -> Transition.from(LocalDate.ofEpochDay(days), storageClass);
                        default -> Transition.ofNoncurrent(days, kept, storageClass);
                    });
        }
        return transitions;
    }

    private static LifecycleRule ruleOf(Fields fields) throws IOException {
        Decoder in = fields.get(Field.RULE);
        LifecycleRule rule = LifecycleRule.named(in.text())
                .withPrefix(in.text())
                .withEnabled(in.numberUpTo(1) == 1)
                .withLoneMarkersRemoved(in.numberUpTo(1) == 1)
                .withExpiryDays(readInt(in))
                .withNoncurrentDays(readInt(in), readInt(in))
                .withUploadDays(readInt(in))
                .withTags(fields.pairs(Field.TAGS));
        if (fields.has(Field.TRANSITIONS)) {
            rule = rule.withTransitions(transitionsOf(fields.get(Field.TRANSITIONS)));
        }
        if (fields.has(Field.EXPIRY_DATE)) {
            rule = rule.withExpiryDate(LocalDate.ofEpochDay(fields.number(Field.EXPIRY_DATE)));
        }
        if (fields.has(Field.LARGER_THAN)) {
            rule = rule.withLargerThan(fields.number(Field.LARGER_THAN));
        }
        return fields.has(Field.SMALLER_THAN) ? rule.withSmallerThan(fields.number(Field.SMALLER_THAN)) : rule;
    }

    private static int readInt(Decoder in) throws IOException {
        return in.numberUpTo(Integer.MAX_VALUE);
    }
}
