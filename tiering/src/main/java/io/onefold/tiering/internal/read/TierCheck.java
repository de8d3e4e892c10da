package io.onefold.tiering.internal.read;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Contents;
import io.onefold.tiering.internal.format.DamagedContainerException;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.WholeContainer;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds damaged containers, and names the files that they affect. */
public record TierCheck(OpenTier tier) {
    private static final int AT_ONCE = 4;
    private static final int MAX_NAMED = 10_000;

    /** Each component is a key of the JSON report. The lists have the first 10,000. */
    public record Report(
            long containers, long bytes, List<String> problems, long affectedCount, List<Affected> affected) {
        public boolean isWhole() {
            return problems.isEmpty() && affectedCount == 0;
        }
    }

    public record Affected(String site, String bucket, String key, String versionId, String cause) {}

    /** Downloads every container, and notes the damaged ones in the manifest, so that the next push sends their blocks again. */
    public Report verify() throws IOException {
        // A collection would delete containers under it.
        try (Lease lease = Jobs.begin(tier, Job.Kind.OWN_BATCH, "")) {
            TierReader reader = new TierReader(tier, null);
            Map<Long, String> damaged = new ConcurrentSkipListMap<>();
            LongAdder containers = new LongAdder();
            LongAdder bytes = new LongAdder();
            Contents contents = lease.atStart().contents();
            for (String list : contents.containerLists()) {
                Threads.forEach(ContainerRow.CODING.readAll(tier.vault().get(list)), AT_ONCE, row -> {
                    try {
                        check(reader, WholeContainer.fetch(tier.vault(), row.id()));
                    } catch (DamagedContainerException e) {
                        damaged.put(row.id(), String.valueOf(e.getMessage()));
                    }
                    containers.increment();
                    bytes.add(row.sizeBytes());
                    tier.advance("checking", bytes.sum(), contents.containerBytes(), "bytes");
                });
            }
            Report named = name(damaged);
            // What a reader has met meanwhile stays.
            lease.end(now -> now.withDamaged(Stream.concat(
                            damaged.keySet().stream(),
                            now.damaged().stream()
                                    .filter(id -> !lease.atStart().damaged().contains(id)))
                    .toList()));
            return new Report(containers.sum(), bytes.sum(), named.problems, named.affectedCount, named.affected);
        }
    }

    /** A delta's bytes are covered by their frame's checksum, and were decoded by its site. */
    private static void check(TierReader reader, WholeContainer container) throws IOException {
        for (int ordinal = 0; ordinal < container.table().blocks().size(); ordinal++) {
            StoredBlock block = container.block(ordinal);
            if (block.info().base() == null) {
                reader.plain(container.table().id(), block, null);
            }
        }
    }

    /** The files whose recipes lead to these containers, or cannot be read. It reads only recipes, and writes nothing. */
    public Report name(Map<Long, String> damaged) throws IOException {
        Downloads downloads = new Downloads(tier.vault());
        List<Affected> affected = new ArrayList<>();
        LongAdder count = new LongAdder();
        Selection.ALL.forEach(tier, file -> {
            String cause = causeFor(file, downloads, damaged);
            if (cause != null) {
                count.increment();
                if (affected.size() < MAX_NAMED) {
                    FileName name = file.name();
                    affected.add(new Affected(
                            name.site(), name.bucket(), name.key(), file.info().versionId(), cause));
                }
            }
        });
        return new Report(0, 0, damaged.values().stream().limit(MAX_NAMED).toList(), count.sum(), affected);
    }

    private static @Nullable String causeFor(TierFile file, Downloads downloads, Map<Long, String> damaged)
            throws IOException {
        for (long id : file.pages().toArray()) {
            ProcessedPage page;
            try {
                page = downloads.page(file.recipeJob(), id);
            } catch (MissingObjectException | CorruptDataException e) {
                return e.getMessage();
            }
            for (long at = Math.max(file.from(), Ids.position(id, 0));
                    at < file.until() && Ids.pageAt(at) == id;
                    at++) {
                int block = page.outline().block(Ids.indexAt(at));
                String cause = damaged.getOrDefault(
                        page.slot(block).container(),
                        damaged.get(page.base(block).container()));
                if (cause != null) {
                    return cause;
                }
            }
        }
        return null;
    }
}
