package io.onefold.tiering.internal.life;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Transition;
import io.onefold.objects.internal.Lifecycles;
import io.onefold.objects.internal.TierMoves;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Site;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass of a store's lifecycle transitions and tombstones. It can be interrupted anywhere, and the next goes on. */
public record Mover(OpenTier tier, Attachment attachment, Site site, Push.Manner manner) {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

    /** As in S3, smaller objects move only by a rule that filters by size. */
    private static final long USUAL_MIN_BYTES = 128 << 10;

    /** How often a version of each class is taken to be read, after what Amazon recommends each class for. */
    private static final Map<String, Double> RESTORES_PER_YEAR = Map.of(
            "STANDARD_IA",
            12.0,
            "INTELLIGENT_TIERING",
            12.0,
            "ONEZONE_IA",
            12.0,
            "GLACIER_IR",
            4.0,
            "GLACIER",
            1.0,
            "DEEP_ARCHIVE",
            0.5);

    private static final int WRITES_AT_ONCE = 64;
    private static final Duration RESTORE_RETRY = Duration.ofMinutes(1);

    /** Each attempt pays for downloading all that comes before the damage. */
    private static final Duration RETRY_AFTER_DAMAGE = Duration.ofHours(1);

    private static final SecureRandom RANDOM = new SecureRandom();

    /** The released versions are those whose tombstones have reached the tier. */
    public record Report(long moved, long movedBytes, long uploadedBytes, long released, List<String> failures) {
        public static final Report NOTHING = new Report(0, 0, 0, 0, List.of());
    }

    interface Fetcher {
        InputStream open(Errand version) throws IOException;
    }

    Report run() throws IOException {
        LongAdder moved = new LongAdder();
        LongAdder movedBytes = new LongAdder();
        Push.Report pushed;
        long released;
        // Opening it ends an interrupted pass first, so that no file of that becomes ready after its tombstone.
        try (Push push = new Push(tier, site, "", manner)) {
            released = release();
            forEachBucket(site.objects(), versions -> {
                for (String prefix : Lifecycles.prefixesOf(
                        versions.rules(), rule -> !rule.transitions().isEmpty())) {
                    versions.forEach(
                            prefix,
                            page -> move(versions, page, push, info -> {
                                moved.increment();
                                movedBytes.add(info.sizeBytes());
                            }));
                }
            });
            pushed = push.finish();
        }
        return new Report(
                moved.sum(), movedBytes.sum(), pushed.uploadedBytes(), released + release(), pushed.failures());
    }

    static void forEachBucket(ObjectStore objects, Sink<Versions> work) throws IOException {
        Lifecycles.forEachBucket(objects::listBuckets, bucket -> work.accept(Versions.of(objects, bucket)));
    }

    private void move(Versions versions, List<Versions.Placed> page, Push push, Consumer<ObjectInfo> counter)
            throws IOException {
        TierMoves moves = site.objects().moves();
        Map<Versions.Placed, String> due = new LinkedHashMap<>();
        page.forEach(version ->
                classDue(versions.rules(), version).ifPresent(storageClass -> due.put(version, storageClass)));
        Map<Versions.Placed, ObjectEntry.Summary> claimed = new ConcurrentHashMap<>();
        Threads.forEach(List.copyOf(due.entrySet()), WRITES_AT_ONCE, entry -> {
            ObjectEntry.Summary info = entry.getKey().info();
            if (info.storageClass().equals(ObjectInfo.STANDARD)) {
                moves.claim(versions.bucket(), info, Id.random(RANDOM).toString())
                        .ifPresent(now -> claimed.put(entry.getKey(), now));
            } else {
                moves.letGo(Errand.of(versions.bucket(), info), entry.getValue());
            }
        });
        for (Map.Entry<Versions.Placed, String> entry : due.entrySet()) {
            ObjectEntry.Summary info = claimed.get(entry.getKey());
            if (info != null) {
                Errand errand = Errand.of(versions.bucket(), info);
                Need need = versions.needOf(
                        entry.getKey(),
                        Versions.Expectation.NONE,
                        requireNonNull(RESTORES_PER_YEAR.get(entry.getValue())));
                push.addMove(versions.bucket(), info, need, ready -> {
                    requireSameTier();
                    if (moves.letGo(errand, entry.getValue())) {
                        counter.accept(info);
                    }
                });
            }
        }
    }

    /** Another node may have given the store another tier since this pass began, and would not find the data. */
    private void requireSameTier() throws IOException {
        if (attachment.isInQuestion()) {
            throw new OnefoldException("the store is being given another tier, so nothing moves;"
                    + " if that was cut short, start a node with --cloud again");
        }
        if (!Attachment.of(site.engine()).equals(Optional.of(attachment))) {
            throw new OnefoldException("the store was given another tier during this pass, so the next moves its data");
        }
    }

    /** The coldest class that is due, if it is colder than the version's. */
    private Optional<String> classDue(List<LifecycleRule> rules, Versions.Placed version) {
        ObjectInfo info = version.info();
        Instant now = site.objects().moves().clock().instant();
        return rules.stream()
                .filter(rule -> !info.isDeleteMarker() && rule.covers(info))
                .filter(rule -> info.sizeBytes() >= USUAL_MIN_BYTES
                        || rule.largerThan().isPresent()
                        || rule.smallerThan().isPresent())
                .flatMap(rule -> rule.transitions().stream())
                .filter(transition -> transition.isOfNoncurrent() != version.isLatest())
                .filter(transition -> version.isLatest() || version.newer() >= transition.keptNoncurrent())
                .filter(transition -> !transition.dueAfter(version.since()).isAfter(now))
                .map(Transition::storageClass)
                .filter(name -> Transition.STORAGE_CLASSES.indexOf(name)
                        > Transition.STORAGE_CLASSES.indexOf(info.storageClass()))
                .max(Comparator.comparingInt(Transition.STORAGE_CLASSES::indexOf));
    }

    private long release() throws IOException {
        TierMoves moves = site.objects().moves();
        long count = 0;
        List<TierMoves.Pending> some;
        // Those that come in meanwhile can wait, or a steady trickle of deletions would never let the pass go on.
        do {
            some = moves.tombstones();
            remove(some);
            moves.forget(some);
            count += some.size();
        } while (some.size() == TierMoves.MAX_ERRANDS);
        return count;
    }

    private void remove(List<TierMoves.Pending> tombstones) throws IOException {
        if (tombstones.isEmpty()) {
            return;
        }
        List<FileName> names = tombstones.stream()
                .map(pending -> site.nameOf(pending.errand()))
                .sorted()
                .toList();
        Jobs.editCatalog(tier, "", changes -> {
            for (FileName name : names) {
                tier.files().findMoved(name).ifPresent(file -> changes.put(file.name(), Optional.empty()));
            }
        });
    }

    static void settleRestores(TierMoves moves, Fetcher fetcher) throws IOException {
        for (TierMoves.Pending reminder : moves.dueReminders()) {
            Threads.requireNoInterrupt();
            try {
                moves.settle(reminder, () -> fetcher.open(reminder.errand()));
            } catch (CorruptDataException | NoSuchBlobException e) {
                LOG.warn(
                        "A restore in bucket {} met damage, and is tried again: 'onefold tier verify' names the files",
                        reminder.errand().bucket());
                moves.postpone(reminder, RETRY_AFTER_DAMAGE);
            } catch (OnefoldException e) {
                // The cause may be this version's alone, so the next call starts with the others.
                moves.postpone(reminder, RESTORE_RETRY);
                throw e;
            }
        }
    }
}
