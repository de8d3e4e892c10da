package io.onefold.core.internal.checkpoint;

import io.onefold.core.Blob;
import io.onefold.core.checkpoint.DumpReport;
import io.onefold.core.internal.checkpoint.Catalog.Entry;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The paper's Algorithm 1, and a commit in two phases. Making missing copies again is a dump of the same state. */
final class Dump {
    private record Report(long stateBytes, long storedBytes, long sentBytes, long receivedBytes, boolean leftGarbage)
            implements DumpReport {}

    private final Job job;
    private final State state;
    private final Chunks chunks;
    private final Spread spread;
    private final ShareWriter share;
    private final int[][] kept;

    /**
     * Finds out which copies there are already: those of {@code base}, of which this rank's manifest is {@code old}.
     *
     * @param readsCopies whether a copy counts only once it has been read, and not as soon as its pack is there
     */
    Dump(
            Job job,
            State state,
            Chunks chunks,
            int copies,
            @Nullable Entry base,
            @Nullable Manifest old,
            boolean readsCopies)
            throws IOException {
        this.job = job;
        this.state = state;
        this.chunks = chunks;
        spread = job.spread(copies);
        share = new ShareWriter(job, readsCopies);
        kept = Keepers.ask(job.team, spread, chunks, old, base != null && job.record.share(base.id()) != null, share);
    }

    static DumpReport run(Job job, State state, DumpSettings settings, String name, int copies) throws IOException {
        Catalog catalog = job.record.catalog();
        List<Entry> others = catalog.entries().stream()
                .filter(entry -> !entry.name().equals(name))
                .toList();
        if (others.size() >= Catalog.MAX_ENTRIES) {
            throw new Job.Refusal("a job can keep " + Catalog.MAX_ENTRIES + " checkpoints; delete some");
        }
        Chunks chunks = cut(job, state, settings.chunkBytes());
        Entry base = catalog.entries().isEmpty() ? null : catalog.entries().getLast();
        Dump dump = new Dump(job, state, chunks, copies, base, base == null ? null : ownManifest(job, base), false);
        Entry entry = new Entry(job.freshId(), name, job.startTime(), copies, job.team.sum(chunks.sizeBytes()));
        return dump.commit(
                settings, Stream.concat(others.stream(), Stream.of(entry)).toList());
    }

    private static Chunks cut(Job job, State state, int chunkBytes) throws IOException {
        Chunks chunks = new Chunks(state.sizes(), chunkBytes);
        List<Team.Step> steps = new ArrayList<>();
        for (int first = 0; first < chunks.count(); first += chunks.batch()) {
            int start = first;
            steps.add(() -> {
                List<Bytes> batch = new ArrayList<>();
                for (int position = start; position < Math.min(chunks.count(), start + chunks.batch()); position++) {
                    batch.add(state.read(chunks.spanAt(position)));
                }
                job.fingerprint(batch).forEach(chunks::add);
            });
        }
        job.team.run("fingerprinting", steps);
        // From here on the fingerprints guard the bytes.
        state.requireUnchanged();
        return chunks;
    }

    private static @Nullable Manifest ownManifest(Job job, Entry base) throws IOException {
        Blob blob = Share.manifestsIn(job.session, job.record.share(base.id())).get(job.team.rank);
        Bytes bytes = blob == null ? null : Share.read(job.session, blob, 0, Integer.MAX_VALUE);
        return bytes == null ? null : Manifest.decode(bytes);
    }

    /** Of this rank's distinct chunks. */
    long missingCopies() {
        return Arrays.stream(kept)
                .mapToLong(holders -> spread.copies - holders.length)
                .sum();
    }

    /** Among {@code entries} is this checkpoint, under the job's fresh id. */
    DumpReport commit(DumpSettings settings, List<Entry> entries) throws IOException {
        Transfer transfer = new Transfer(job, state, chunks, share);
        transfer.run(new Assignment(job.team, spread, settings, chunks, kept));
        job.record.addShare(job.freshId(), share.finish());
        // The commit waits too. This makes a failure to sync a plain one, with no doubt about its outcome.
        job.team.barrier();
        job.commit(entries);
        return new Report(
                chunks.sizeBytes(),
                share.storedBytes(),
                transfer.sentBytes.sum(),
                transfer.receivedBytes.sum(),
                job.droppedAShare());
    }
}
