package io.onefold.objects;

import io.onefold.objects.internal.Lifecycles;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says which versions and uploads {@link ObjectStore#expire} removes. It is immutable, and needs at least one action. As
 * in S3, a term of days ends at the next midnight in UTC. A number of days that is 0 means that the action is not set.
 */
public final class LifecycleRule {
    private final Terms terms;

    /** Changed only before it is put in a final field, which makes it safe to share. */
    private static final class Terms {
        String id = "";
        boolean enabled = true;
        String prefix = "";
        Map<String, String> tags = Map.of();
        OptionalLong largerThan = OptionalLong.empty();
        OptionalLong smallerThan = OptionalLong.empty();
        int expiryDays;
        Optional<LocalDate> expiryDate = Optional.empty();
        boolean removesLoneMarkers;
        int noncurrentDays;
        int keptNoncurrent;
        int uploadDays;
        List<Transition> transitions = List.of();
    }

    private LifecycleRule(Terms base, Consumer<Terms> change) {
        terms = new Terms();
        terms.id = base.id;
        terms.enabled = base.enabled;
        terms.prefix = base.prefix;
        terms.tags = base.tags;
        terms.largerThan = base.largerThan;
        terms.smallerThan = base.smallerThan;
        terms.expiryDays = base.expiryDays;
        terms.expiryDate = base.expiryDate;
        terms.removesLoneMarkers = base.removesLoneMarkers;
        terms.noncurrentDays = base.noncurrentDays;
        terms.keptNoncurrent = base.keptNoncurrent;
        terms.uploadDays = base.uploadDays;
        terms.transitions = base.transitions;
        change.accept(terms);
    }

    /** An enabled rule that covers the whole bucket and has no action yet. No other rule of the bucket may have its id. */
    public static LifecycleRule named(String id) {
        return new LifecycleRule(new Terms(), changed -> changed.id = id);
    }

    /** A rule that is not enabled is kept, and does nothing. */
    public LifecycleRule withEnabled(boolean enabled) {
        return new LifecycleRule(terms, changed -> changed.enabled = enabled);
    }

    /** Covers only the keys that start with {@code prefix}. */
    public LifecycleRule withPrefix(String prefix) {
        return new LifecycleRule(terms, changed -> changed.prefix = prefix);
    }

    /** Covers only the versions that have all these tags. */
    public LifecycleRule withTags(Map<String, String> tags) {
        return new LifecycleRule(terms, changed -> changed.tags = Collections.unmodifiableMap(new TreeMap<>(tags)));
    }

    /** Covers only the versions that have more bytes than this. */
    public LifecycleRule withLargerThan(long bytes) {
        return new LifecycleRule(terms, changed -> changed.largerThan = OptionalLong.of(bytes));
    }

    /** Covers only the versions that have fewer bytes than this. */
    public LifecycleRule withSmallerThan(long bytes) {
        return new LifecycleRule(terms, changed -> changed.smallerThan = OptionalLong.of(bytes));
    }

    /** Deletes a current object at this age, which with versioning adds a marker; and a lone marker at this age. */
    public LifecycleRule withExpiryDays(int days) {
        return new LifecycleRule(terms, changed -> changed.expiryDays = days);
    }

    /** Deletes every current object from this day on, whatever its age. */
    public LifecycleRule withExpiryDate(LocalDate date) {
        return new LifecycleRule(terms, changed -> changed.expiryDate = Optional.of(date));
    }

    /** Removes a delete marker that is the only version of its key. */
    public LifecycleRule withLoneMarkersRemoved(boolean removed) {
        return new LifecycleRule(terms, changed -> changed.removesLoneMarkers = removed);
    }

    /** Removes a version this long after its successor was written, but spares each key's {@code kept} newest ones. */
    public LifecycleRule withNoncurrentDays(int days, int kept) {
        return new LifecycleRule(terms, changed -> {
            changed.noncurrentDays = days;
            changed.keptNoncurrent = kept;
        });
    }

    /** Aborts an unfinished upload at this age. */
    public LifecycleRule withUploadDays(int days) {
        return new LifecycleRule(terms, changed -> changed.uploadDays = days);
    }

    /** Moves data to the store's {@linkplain ObjectStore#hasTier cloud tier}. Without a filter by size, none under 128 KiB moves. */
    public LifecycleRule withTransitions(List<Transition> transitions) {
        return new LifecycleRule(terms, changed -> changed.transitions = List.copyOf(transitions));
    }

    /** When this rule deletes {@code object}, if that is and stays its key's current version. */
    public Optional<Instant> expiryOf(ObjectInfo object) {
        if (!covers(object)) {
            return Optional.empty();
        }
        return terms.expiryDate
                .map(date -> date.atStartOfDay().toInstant(ZoneOffset.UTC))
                .or(() -> after(object.lastModified(), terms.expiryDays));
    }

    /** When this rule removes a version that was succeeded at {@code since}, and has {@code newer} noncurrent ones ahead. */
    public Optional<Instant> removalOf(ObjectInfo version, Instant since, long newer) {
        return covers(version) && newer >= terms.keptNoncurrent ? after(since, terms.noncurrentDays) : Optional.empty();
    }

    /** When this rule aborts {@code upload}. */
    public Optional<Instant> abortOf(UploadInfo upload) {
        return terms.enabled && upload.key().startsWith(terms.prefix)
                ? after(upload.initiated(), terms.uploadDays)
                : Optional.empty();
    }

    /** Whether the rule is enabled and its filter matches. A delete marker has no tags and no size to match. */
    public boolean covers(ObjectInfo version) {
        long size = version.sizeBytes();
        return terms.enabled
                && version.key().startsWith(terms.prefix)
                && version.settings().tags().entrySet().containsAll(terms.tags.entrySet())
                && size > terms.largerThan.orElse(-1)
                && (terms.smallerThan.isEmpty() || (size < terms.smallerThan.getAsLong() && !version.isDeleteMarker()));
    }

    private static Optional<Instant> after(Instant start, int days) {
        return days == 0 ? Optional.empty() : Optional.of(Lifecycles.endOfTerm(start, days));
    }

    /** See {@link #named}. */
    public String id() {
        return terms.id;
    }

    /** See {@link #withEnabled}. */
    public boolean isEnabled() {
        return terms.enabled;
    }

    /** See {@link #withPrefix}. */
    public String prefix() {
        return terms.prefix;
    }

    /** See {@link #withTags}. */
    public Map<String, String> tags() {
        return terms.tags;
    }

    /** See {@link #withLargerThan}. */
    public OptionalLong largerThan() {
        return terms.largerThan;
    }

    /** See {@link #withSmallerThan}. */
    public OptionalLong smallerThan() {
        return terms.smallerThan;
    }

    /** See {@link #withExpiryDays}. */
    public int expiryDays() {
        return terms.expiryDays;
    }

    /** See {@link #withExpiryDate}. */
    public Optional<LocalDate> expiryDate() {
        return terms.expiryDate;
    }

    /** See {@link #withLoneMarkersRemoved}. */
    public boolean removesLoneMarkers() {
        return terms.removesLoneMarkers;
    }

    /** See {@link #withNoncurrentDays}. */
    public int noncurrentDays() {
        return terms.noncurrentDays;
    }

    /** See {@link #withNoncurrentDays}. */
    public int keptNoncurrent() {
        return terms.keptNoncurrent;
    }

    /** See {@link #withTransitions}. */
    public List<Transition> transitions() {
        return terms.transitions;
    }

    /** See {@link #withUploadDays}. */
    public int uploadDays() {
        return terms.uploadDays;
    }

    private List<?> values() {
        return List.of(
                terms.id,
                terms.enabled,
                terms.prefix,
                terms.tags,
                terms.largerThan,
                terms.smallerThan,
                terms.expiryDays,
                terms.expiryDate,
                terms.removesLoneMarkers,
                terms.noncurrentDays,
                terms.keptNoncurrent,
                terms.uploadDays,
                terms.transitions);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LifecycleRule that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return "LifecycleRule" + values();
    }
}
