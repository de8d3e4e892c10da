package io.onefold.core.internal.segment;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.Roots;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits blocks and root changes in groups. Whoever finds no write under way writes for all who wait. */
public final class SegmentLog implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentLog.class);
    private static final int GROUP_BYTES = 2 << 20;
    private static final int MAX_BACKLOG = 2;

    /** More than one group can hold. */
    private static final long UNSEEN_RECORDS = 1 << 20;

    private record Commit(List<RootChange> changes, List<StoredBlock> blocks, CompletableFuture<Boolean> applied) {}

    private final SegmentFiles files;
    private final LocalIndex index;
    private final Sealer sealer;
    private final Workers workers;
    private final long segmentBytes;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition groupEnded = lock.newCondition();
    private final Deque<Commit> waiting = new ArrayDeque<>();
    private boolean writing;
    private boolean closed;

    /** Only the thread that set {@link #writing} uses it. */
    private @Nullable SegmentWriter open;

    public SegmentLog(SegmentFiles files, LocalIndex index, Sealer sealer, Workers workers, long segmentBytes) {
        this.files = files;
        this.index = index;
        this.sealer = sealer;
        this.workers = workers;
        this.segmentBytes = segmentBytes;
    }

    /** Takes up the segments that an earlier run left, and queues them to be sealed. */
    public void recover() throws IOException {
        List<Segment> segments = files.recover();
        for (Segment segment : segments) {
            sealer.track(segment);
            indexBlocks(segment, 0);
            for (RootRecord record : segment.liveRoots()) {
                index.roots().addRecovered(record);
            }
            sealer.enqueue(segment);
            if (segment.damaged()) {
                LOG.error(
                        "{} is damaged. Its intact records are in use, and what the others held is lost.",
                        SegmentFiles.name(segment.id()));
            }
        }
        if (!segments.isEmpty()) {
            // A lost folder may hold a last group that was never acknowledged. It must not outrank what comes next.
            index.roots().skipSequences(UNSEEN_RECORDS);
        }
    }

    /** The segments in which recovery found records to be lost, until someone moves them away. */
    public List<String> damagedSegments() throws IOException {
        return files.damaged();
    }

    /** Puts all that is committed by now into packs. */
    public void sealAll() throws IOException {
        // While sealing fails, no more segments are added to those that wait in memory.
        sealer.sealAll();
        lock.lock();
        try {
            while (writing) {
                groupEnded.awaitUninterruptibly();
            }
            closeSegment();
        } finally {
            lock.unlock();
        }
        sealer.sealAll();
    }

    /** As {@link Roots#compareAndSet}. The blocks' bytes must never change. */
    public boolean commit(List<RootChange> changes, List<StoredBlock> blocks) throws IOException {
        Commit commit = new Commit(changes, blocks, new CompletableFuture<>());
        lock.lock();
        try {
            if (closed) {
                throw new OnefoldException("the store is closed");
            }
            waiting.add(commit);
            while (!commit.applied().isDone()) {
                if (writing) {
                    groupEnded.awaitUninterruptibly();
                } else {
                    leadGroup();
                }
            }
        } finally {
            lock.unlock();
        }
        return Task.await(commit.applied());
    }

    private void leadGroup() {
        List<Commit> group = new ArrayList<>();
        for (long bytes = 0; bytes < GROUP_BYTES && !waiting.isEmpty(); ) {
            group.add(waiting.remove());
            bytes += group.getLast().blocks().stream()
                    .mapToLong(block -> block.bytes().length())
                    .sum();
        }
        writing = true;
        lock.unlock();
        try {
            write(group);
        } catch (IOException | RuntimeException | Error e) {
            group.forEach(commit -> commit.applied().completeExceptionally(e));
        } finally {
            lock.lock();
            writing = false;
            groupEnded.signalAll();
        }
    }

    private void write(List<Commit> group) throws IOException {
        List<StoredBlock> blocks = new ArrayList<>();
        List<RootRecord> roots = new ArrayList<>();
        Map<String, Optional<Address>> changedInGroup = new HashMap<>();
        boolean[] applied = new boolean[group.size()];
        for (int i = 0; i < applied.length; i++) {
            Commit commit = group.get(i);
            blocks.addAll(commit.blocks());
            applied[i] = isAsExpected(commit.changes(), changedInGroup);
            if (applied[i] && !commit.changes().isEmpty()) {
                roots.add(RootRecord.of(index.roots().nextSequence(), commit.changes()));
                changedInGroup.putAll(roots.getLast().targets());
            }
        }
        if (!blocks.isEmpty() || !roots.isEmpty()) {
            SegmentWriter writer = writerWithRoom();
            while (!writer.append(new SegmentRecord(blocks, roots))) {
                writer = writerWithRoom();
            }
            indexBlocks(writer.segment(), writer.segment().blockCount() - blocks.size());
            roots.forEach(index.roots()::addRecent);
        }
        for (int i = 0; i < applied.length; i++) {
            group.get(i).applied().complete(applied[i]);
        }
    }

    private boolean isAsExpected(List<RootChange> changes, Map<String, Optional<Address>> changedInGroup)
            throws IOException {
        for (RootChange change : changes) {
            Optional<Address> current = changedInGroup.containsKey(change.name())
                    ? changedInGroup.get(change.name())
                    : index.roots().get(change.name());
            if (!current.equals(Optional.ofNullable(change.expected()))) {
                return false;
            }
        }
        return true;
    }

    private void indexBlocks(Segment segment, int firstOrdinal) {
        for (int ordinal = firstOrdinal; ordinal < segment.blockCount(); ordinal++) {
            index.addRecent(
                    new Place(segment.id(), ordinal), segment.block(ordinal).info());
        }
    }

    private SegmentWriter writerWithRoom() throws IOException {
        if (open != null
                && (open.segment().memoryBytes() >= segmentBytes
                        || !open.segment().isMirrored())) {
            if (sealer.backlog() >= MAX_BACKLOG) {
                sealer.sealAll();
            }
            closeSegment();
            workers.inBackground(sealer::trySealAll);
        }
        if (open == null) {
            open = files.create();
            sealer.track(open.segment());
        }
        return open;
    }

    private void closeSegment() throws IOException {
        SegmentWriter writer = open;
        if (writer != null) {
            writer.cutFailedTail();
            open = null;
            sealer.enqueue(writer.segment());
            writer.close();
        }
    }

    @Override
    public void close() throws IOException {
        lock.lock();
        try {
            closed = true;
            while (writing || !waiting.isEmpty()) {
                groupEnded.awaitUninterruptibly();
            }
            SegmentWriter writer = open;
            if (writer != null) {
                open = null;
                sealer.enqueue(writer.segment());
                writer.close();
            }
        } finally {
            lock.unlock();
            sealer.trySealAll();
        }
    }
}
