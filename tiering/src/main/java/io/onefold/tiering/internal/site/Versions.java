package io.onefold.tiering.internal.site;

import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.objects.Version;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.job.Timing;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Walks a bucket's versions, and knows of each what the lifecycle rules and its tags expect. */
public record Versions(ObjectStore objects, String bucket, List<LifecycleRule> rules) {
    /** A date such as 2031-12-31, when the version is expected to be deleted. */
    public static final String EXPIRY_TAG = "onefold-expires";

    public static final String RESTORES_TAG = "onefold-restores-per-year";
    public static final double USUAL_RESTORES_PER_YEAR = 1;
    public static final double MAX_RESTORES_PER_YEAR = 100_000;

    private static final Logger LOG = LoggerFactory.getLogger(Versions.class);

    /**
     * A version in its key's history.
     *
     * @param since when it was written or, unless it is the latest, when its successor was
     * @param newer how many noncurrent versions are newer
     */
    public record Placed(ObjectEntry.Summary info, boolean isLatest, Instant since, long newer) {}

    /** What a user has said of the files that are pushed. It goes before their tags, and those go before the rules. */
    public record Expectation(
            @Nullable LocalDate expiry, @Nullable Double restoresPerYear) {
        public static final Expectation NONE = new Expectation(null, null);
    }

    public static Versions of(ObjectStore objects, String bucket) throws IOException {
        return new Versions(objects, bucket, objects.settings(bucket).lifecycle());
    }

    public void forEach(String prefix, Sink<List<Placed>> pages) throws IOException {
        Placed last = null;
        Page<Version> page;
        do {
            Threads.requireNoInterrupt();
            page = objects.listVersions(
                    bucket,
                    ListQuery.all().withPrefix(prefix).withStartAfter(last == null ? "" : last.info.key()),
                    last == null ? "" : last.info.versionId());
            List<Placed> placed = new ArrayList<>();
            for (Version version : page.entries()) {
                ObjectEntry.Summary info = (ObjectEntry.Summary) version.info();
                last = version.isLatest() || last == null || !last.info.key().equals(info.key())
                        ? new Placed(info, version.isLatest(), info.lastModified(), -1)
                        : new Placed(info, false, last.info.lastModified(), last.newer + 1);
                placed.add(last);
            }
            pages.accept(placed);
        } while (page.truncated());
    }

    public Need needOf(Placed version, Expectation said, double usualRestoresPerYear) {
        Optional<LocalDate> expiry = Optional.ofNullable(said.expiry)
                .or(() -> tag(version, EXPIRY_TAG, LocalDate::parse))
                .or(() -> removalOf(version).map(time -> LocalDate.ofInstant(time, ZoneOffset.UTC)));
        long lockedUntil = version.info
                .settings()
                .retention()
                .map(retention -> Timing.dayOf(retention.until()))
                .orElse(0);
        double restores = Optional.ofNullable(said.restoresPerYear)
                .or(() -> tag(version, RESTORES_TAG, Double::valueOf).filter(rate -> rate >= 0))
                .orElse(usualRestoresPerYear);
        return new Need(
                expiry.map(date -> Math.clamp(Math.max(date.toEpochDay(), lockedUntil), 0, Need.UNKNOWN - 1))
                        .orElse(Need.UNKNOWN),
                (float) (Math.min(restores, MAX_RESTORES_PER_YEAR) / Prices.DAYS_PER_YEAR),
                1);
    }

    /** When the rules remove it for good. With versioning, expiry only makes it noncurrent. */
    private Optional<Instant> removalOf(Placed version) {
        Optional<Instant> noncurrentSince =
                version.isLatest ? earliest(rule -> rule.expiryOf(version.info)) : Optional.of(version.since);
        boolean isReplaced = version.isLatest && version.info.versionId().equals(ObjectInfo.NULL_VERSION);
        return isReplaced
                ? noncurrentSince
                : noncurrentSince.flatMap(
                        since -> earliest(rule -> rule.removalOf(version.info, since, Long.MAX_VALUE)));
    }

    private Optional<Instant> earliest(Function<LifecycleRule, Optional<Instant>> term) {
        return rules.stream().flatMap(rule -> term.apply(rule).stream()).min(Comparator.naturalOrder());
    }

    /** A tag only guides the choice of a class, so one that cannot be read stops nothing. */
    private <T> Optional<T> tag(Placed version, String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(version.info.settings().tags().get(name))
                    .map(String::strip)
                    .map(parser);
        } catch (DateTimeParseException | NumberFormatException e) {
            LOG.warn(
                    "A tag {} in bucket {} is not a {}, and is ignored",
                    name,
                    bucket,
                    name.equals(EXPIRY_TAG) ? "date such as 2031-12-31" : "number");
            return Optional.empty();
        }
    }
}
