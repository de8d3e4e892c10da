package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Compares the bucket with what a collection keeps, and deletes the rest once that has committed. Every earlier job had ended
 * before the collection began, and later ones build only on what it kept. So garbage stays so, however late it is deleted.
 */
final class Sweep {
    /** Recipes that no batch has finished by then are of a site that has gone. One that has not just sends them again. */
    private static final Duration INBOX_LIFE = Duration.ofDays(7);

    private static final int DELETED_AT_ONCE = 10_000;

    private final OpenTier tier;
    private final int job;
    private final long[] garbage;
    private final List<Long> missing;

    Sweep(OpenTier tier, int job, Ledger ledger) throws IOException {
        this.tier = tier;
        this.job = job;
        List<ContainerRow> kept = ledger.kept();
        BitSet found = new BitSet(kept.size());
        LongStream.Builder unused = LongStream.builder();
        tier.cloud()
                .list(
                        Ids.DATA,
                        page -> page.forEach(object -> Ids.containerNamed(object.name())
                                .ifPresent(id -> {
                                    int at = ledger.indexOf(id);
                                    if (at >= 0) {
                                        found.set(
                                                at,
                                                object.sizeBytes()
                                                        >= kept.get(at).sizeBytes());
                                    } else if (Ids.jobOf(id) < job) {
                                        unused.add(id);
                                    }
                                })));
        garbage = unused.build().toArray();
        missing = IntStream.range(0, kept.size())
                .filter(at -> !found.get(at))
                .mapToObj(at -> kept.get(at).id())
                .toList();
    }

    /** The containers that are to stay, and are not in the bucket or are cut short. */
    List<Long> missing() {
        return missing;
    }

    void deleteGarbage() throws IOException {
        Cloud cloud = tier.cloud();
        for (int from = 0; from < garbage.length; from += DELETED_AT_ONCE) {
            cloud.delete(Arrays.stream(garbage, from, Math.min(garbage.length, from + DELETED_AT_ONCE))
                    .mapToObj(Ids::containerName)
                    .toList());
        }
        cloud.deleteAll(Ids.METADATA, object -> Ids.jobOfMetadata(object.name()).orElse(job) < job);
        Instant stale = tier.timing().clock().instant().minus(INBOX_LIFE);
        cloud.deleteAll(
                Ids.INBOX,
                object -> Ids.isOfTheInbox(object.name()) && object.modified().isBefore(stale));
    }
}
