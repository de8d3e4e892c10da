package io.onefold.server.internal.cluster.pack;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.work.SharedSync;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Writes that are too small for a pack of their own. Whoever finds none under way writes one small pack for all who wait. */
public final class SmallCommits {
    private static final int MAX_BATCH_BYTES = 2 << 20;

    private record Waiting(List<StoredBlock> blocks, CompletableFuture<Boolean> done) {}

    private final PackParts parts;
    private final Sealer sealer;
    private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writing = new ReentrantLock();
    private final SharedSync recording = new SharedSync(this::writeRoots);

    public SmallCommits(PackParts parts, Sealer sealer) {
        this.parts = parts;
        this.sealer = sealer;
    }

    public void append(List<StoredBlock> blocks) throws IOException {
        sealer.makeRoom();
        Waiting mine = new Waiting(blocks, new CompletableFuture<>());
        waiting.add(mine);
        writing.lock();
        try {
            while (!mine.done.isDone()) {
                writeBatch();
            }
        } finally {
            writing.unlock();
        }
        Task.await(mine.done);
    }

    private void writeBatch() {
        List<Waiting> batch = new ArrayList<>();
        List<StoredBlock> blocks = new ArrayList<>();
        for (long bytes = 0; bytes < MAX_BATCH_BYTES && !waiting.isEmpty(); ) {
            batch.add(waiting.remove());
            blocks.addAll(batch.getLast().blocks);
            bytes += batch.getLast().blocks.stream()
                    .mapToLong(block -> block.bytes().length())
                    .sum();
        }
        try {
            write(blocks, List.of());
            batch.forEach(each -> each.done.complete(true));
        } catch (IOException | RuntimeException | Error e) {
            batch.forEach(each -> each.done.completeExceptionally(e));
        }
    }

    /** Records all the roots as this node knows them now, or later, in a new pack. */
    public void recordRoots() throws IOException {
        recording.await();
    }

    private void writeRoots() throws IOException {
        record(parts.control().state().roots());
    }

    public void record(RootSet roots) throws IOException {
        write(List.of(), List.of(roots.toRecord()));
    }

    private void write(List<StoredBlock> blocks, List<RootRecord> roots) throws IOException {
        InMemory pack = new InMemory(parts.newId(), new ByteSink());
        PackEncoder encoder =
                new PackEncoder(parts.tools(), parts.keys(), PackStyle.SMALL_WRITES, pack.bytes::bytes, pack);
        try {
            for (StoredBlock block : blocks) {
                encoder.add(block);
            }
            encoder.finish(roots);
        } catch (IOException | RuntimeException e) {
            encoder.discard();
            throw e;
        }
        parts.publisher().publish(pack, encoder.blocks(), Publisher.Purpose.SMALL_COMMIT);
        sealer.add(pack.id, blocks, roots);
    }

    private record InMemory(Id id, ByteSink bytes) implements PackSource {
        @Override
        public String name() {
            return "pack " + id;
        }

        @Override
        public long size() {
            return bytes.size();
        }

        @Override
        public Bytes read(long position, int length) {
            return bytes.view().slice((int) position, length);
        }
    }
}
