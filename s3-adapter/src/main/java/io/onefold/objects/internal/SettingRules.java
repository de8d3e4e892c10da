package io.onefold.objects.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Transition;
import io.onefold.objects.Versioning;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** S3's rules for the settings of buckets and versions, apart from {@link Locks}. */
final class SettingRules {
    static final int MAX_KEPT_VERSIONS = 100;

    private static final int MAX_OPAQUE_BYTES = 8 << 10;
    private static final int MAX_RULE_ID_CHARACTERS = 255;
    private static final int MAX_YEAR = 9999;

    private SettingRules() {}

    static ObjectSettings check(ObjectSettings settings) throws ObjectStoreException {
        checkTags(settings.tags());
        checkUserOrEmpty(settings.owner());
        checkOpaque(settings.acl(), "an ACL");
        return settings;
    }

    /** The limit keeps an entry within its size, with all else at the limit too. */
    static void checkOpaque(String text, String what) throws ObjectStoreException {
        Rules.checkText(text, what);
        require(text.getBytes(UTF_8).length <= MAX_OPAQUE_BYTES, what + " has at most " + MAX_OPAQUE_BYTES + " bytes");
    }

    static void checkUserOrEmpty(String user) throws ObjectStoreException {
        if (!user.isEmpty()) {
            Rules.checkUserName(user);
        }
    }

    static void checkChange(BucketSettings old, BucketSettings wanted) throws ObjectStoreException {
        requireState(
                wanted.versioning() != Versioning.OFF || old.versioning() == Versioning.OFF,
                "versioning can be suspended, but not turned off");
        requireState(wanted.hasObjectLock() || !old.hasObjectLock(), "Object Lock cannot be turned off");
        requireState(
                !wanted.hasObjectLock() || wanted.versioning() == Versioning.ENABLED,
                "Object Lock needs versioning to be enabled, and to stay so");
        requireState(
                wanted.hasObjectLock() || wanted.defaultRetention().isEmpty(), "a default retention needs Object Lock");
        for (Map.Entry<String, String> document : wanted.documents().entrySet()) {
            Rules.checkText(document.getKey(), "a document's name");
            Rules.checkText(document.getValue(), "a document");
        }
        require(
                wanted.lifecycle().size() <= Limits.MAX_LIFECYCLE_RULES,
                "a bucket has at most " + Limits.MAX_LIFECYCLE_RULES + " lifecycle rules");
        Set<String> ids = new HashSet<>();
        for (LifecycleRule rule : wanted.lifecycle()) {
            checkFilter(rule);
            checkActions(rule);
            checkTransitions(rule);
            require(ids.add(rule.id()), "two lifecycle rules have the id '" + rule.id() + "'");
        }
    }

    private static void checkFilter(LifecycleRule rule) throws ObjectStoreException {
        Rules.checkText(rule.id(), "a rule's id");
        require(
                !rule.id().isEmpty() && rule.id().length() <= MAX_RULE_ID_CHARACTERS,
                "a lifecycle rule's id has 1 to " + MAX_RULE_ID_CHARACTERS + " characters");
        if (!rule.prefix().isEmpty()) {
            Rules.checkKey(rule.prefix());
        }
        checkTags(rule.tags());
        require(
                rule.largerThan().orElse(0) >= 0
                        && rule.smallerThan().orElse(Long.MAX_VALUE)
                                > rule.largerThan().orElse(0),
                "a lifecycle rule's sizes must leave room between them");
    }

    private static void checkActions(LifecycleRule rule) throws ObjectStoreException {
        require(
                IntStream.of(rule.expiryDays(), rule.noncurrentDays(), rule.uploadDays())
                        .allMatch(days -> days >= 0),
                "a lifecycle rule's days must not be negative");
        require(
                rule.expiryDate()
                        .filter(date -> date.toEpochDay() < 0 || date.getYear() > MAX_YEAR)
                        .isEmpty(),
                "a lifecycle rule's date is from 1970 to " + MAX_YEAR);
        require(
                rule.keptNoncurrent() >= 0 && rule.keptNoncurrent() <= MAX_KEPT_VERSIONS,
                "a lifecycle rule keeps at most " + MAX_KEPT_VERSIONS + " noncurrent versions");
        long expiries = Stream.of(rule.expiryDays() > 0, rule.expiryDate().isPresent(), rule.removesLoneMarkers())
                .filter(isSet -> isSet)
                .count();
        require(
                expiries <= 1,
                "a lifecycle rule expires by days or by date, or removes lone markers, but only one of these");
        if (expiries + rule.noncurrentDays() + rule.uploadDays() == 0
                && rule.transitions().isEmpty()) {
            throw new ObjectStoreException(Reason.INVALID_REQUEST, "a lifecycle rule needs at least one action");
        }
        boolean byContent = !rule.tags().isEmpty()
                || rule.largerThan().isPresent()
                || rule.smallerThan().isPresent();
        if (byContent && (rule.uploadDays() > 0 || rule.removesLoneMarkers())) {
            throw new ObjectStoreException(
                    Reason.INVALID_REQUEST,
                    "a lifecycle rule for uploads or delete markers cannot filter by tags or size");
        }
    }

    private static void checkTransitions(LifecycleRule rule) throws ObjectStoreException {
        Set<String> seen = new HashSet<>();
        for (Transition transition : rule.transitions()) {
            if (!Transition.STORAGE_CLASSES.contains(transition.storageClass())) {
                throw new ObjectStoreException(
                        Reason.INVALID_STORAGE_CLASS,
                        "a transition's class is one of " + String.join(", ", Transition.STORAGE_CLASSES));
            }
            require(
                    seen.add(transition.storageClass() + transition.isOfNoncurrent()),
                    "a lifecycle rule has two transitions to " + transition.storageClass());
            require(
                    transition.days() >= 0
                            && transition.keptNoncurrent() >= 0
                            && transition.keptNoncurrent() <= MAX_KEPT_VERSIONS
                            && transition
                                    .date()
                                    .filter(date -> date.toEpochDay() < 0 || date.getYear() > MAX_YEAR)
                                    .isEmpty(),
                    "a transition's days, date or number of versions is out of range");
            int lifeDays = transition.isOfNoncurrent() ? rule.noncurrentDays() : rule.expiryDays();
            require(
                    transition
                            .date()
                            .map(date -> rule.expiryDate().map(date::isBefore).orElse(true))
                            .orElse(lifeDays == 0 || transition.days() < lifeDays),
                    "a lifecycle rule's transitions must come before its expiry");
        }
    }

    private static void checkTags(Map<String, String> tags) throws ObjectStoreException {
        if (tags.size() > Limits.MAX_OBJECT_TAGS) {
            throw new ObjectStoreException(
                    Reason.INVALID_TAG, "an object has at most " + Limits.MAX_OBJECT_TAGS + " tags");
        }
        for (Map.Entry<String, String> tag : tags.entrySet()) {
            if (tag.getKey().isEmpty()
                    || tag.getKey().length() > Limits.MAX_TAG_KEY_CHARACTERS
                    || tag.getValue().length() > Limits.MAX_TAG_VALUE_CHARACTERS
                    || (tag.getKey() + tag.getValue())
                            .chars()
                            .anyMatch(c -> Character.isISOControl(c) || c >= '\uFFFE')) {
                throw new ObjectStoreException(
                        Reason.INVALID_TAG,
                        "a tag's key has 1 to " + Limits.MAX_TAG_KEY_CHARACTERS + " characters and its value at most "
                                + Limits.MAX_TAG_VALUE_CHARACTERS + ", and none is a control character");
            }
            Rules.checkText(tag.getKey(), "a tag's key");
            Rules.checkText(tag.getValue(), "a tag's value");
        }
    }

    private static void require(boolean holds, String rule) throws ObjectStoreException {
        if (!holds) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, rule);
        }
    }

    private static void requireState(boolean holds, String rule) throws ObjectStoreException {
        if (!holds) {
            throw new ObjectStoreException(Reason.INVALID_BUCKET_STATE, rule);
        }
    }
}
