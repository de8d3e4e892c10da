package io.onefold.core.internal.block;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.MemoryFrame;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One session's new blocks on their way to the disk. The first MiB is staged in memory, since so little goes to the open
 * segment; beyond that they stream into a pack.
 *
 * <p>Other sessions that need one of these blocks hold the pack too, and any holder may close it. So a commit never waits
 * for another session's client, and does not suffer if that session is abandoned.
 */
final class OpenPack {

    private static final int ENTRY_MEMORY_BYTES = 256;
    private static final AtomicLong SERIALS = new AtomicLong();

    enum Added {
        YES,
        CLAIMED_BY_ANOTHER,
        PACK_CLOSED
    }

    // It never names a file, so it need only differ from the others in this process.
    private final Id id = new Id(0, SERIALS.incrementAndGet());
    private final boolean metadata;
    private final long life;
    private final Packs packs;
    private final PendingBlocks pending;
    private final Workers workers;
    private final long maxStagedBytes;
    private final CompletableFuture<Boolean> durable = new CompletableFuture<>();
    private final ReentrantLock lock = new ReentrantLock();
    private List<PendingBlock> blocks = new ArrayList<>();
    private List<StoredBlock> staged = new ArrayList<>();
    private long stagedBytes;
    private @Nullable PackWriter writer;
    private boolean closed;
    private int holders = 1;
    private volatile int failuresWhenStored = Integer.MAX_VALUE;

    OpenPack(boolean metadata, long life, Packs packs, PendingBlocks pending, Workers workers, long maxStagedBytes) {
        this.life = life;
        this.maxStagedBytes = maxStagedBytes;
        this.metadata = metadata;
        this.packs = packs;
        this.pending = pending;
        this.workers = workers;
    }

    Id id() {
        return id;
    }

    /** That of its session. Once that is {@linkplain Epochs#endLife void}, this pack may have been collected before it ended. */
    long life() {
        return life;
    }

    /** Copies a block in, if its address is still claimed by {@code rival}, or by nothing if that is null. */
    Added add(StoredBlock block, @Nullable PendingBlock pendingBase, @Nullable PendingBlock rival) throws IOException {
        lock.lock();
        try {
            if (closed) {
                return Added.PACK_CLOSED;
            }
            PendingBlock claim = new PendingBlock(this, blocks.size(), block.info(), pendingBase);
            if (!pending.claim(claim, rival)) {
                return Added.CLAIMED_BY_ANOTHER;
            }
            blocks.add(claim);
            write(block);
            return Added.YES;
        } catch (IOException | RuntimeException | Error e) {
            end(e);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void write(StoredBlock block) throws IOException {
        stagedBytes += block.bytes().length() + ENTRY_MEMORY_BYTES;
        if (writer == null && stagedBytes <= maxStagedBytes) {
            staged.add(new StoredBlock(block.info(), block.bytes().copy()));
            return;
        }
        if (writer == null) {
            writer = packs.create(metadata);
            for (StoredBlock earlier : staged) {
                writer.add(earlier);
            }
            staged = List.of();
        }
        writer.add(block);
        if (writer.isFull()) {
            closeIfLarge();
        }
    }

    /** How to read the block with that ordinal. Null if there is none, or the pack has ended and the index must be asked. */
    @Nullable
    Location locate(int ordinal) {
        lock.lock();
        try {
            if (ordinal < 0 || ordinal >= blocks.size()) {
                return null;
            }
            return writer == null ? MemoryFrame.locate(id, staged.get(ordinal)) : writer.locate(ordinal);
        } finally {
            lock.unlock();
        }
    }

    /** Starts to finish a pack that has outgrown the staging area. */
    void closeIfLarge() {
        lock.lock();
        try {
            if (!closed && writer != null) {
                closed = true;
                PackWriter full = writer;
                workers.inBackground(() -> finish(full));
            }
        } finally {
            lock.unlock();
        }
    }

    private void finish(PackWriter full) {
        try {
            lock.lock();
            try {
                full.flush();
            } finally {
                lock.unlock();
            }
            full.finish();
            end(null);
        } catch (IOException | RuntimeException | Error e) {
            end(e);
        }
    }

    /**
     * Closes the pack. If its blocks are only staged, they are returned, and the caller must store them and then call
     * {@link #end}; otherwise someone else is seeing to it.
     */
    @Nullable
    List<StoredBlock> close() {
        lock.lock();
        try {
            closeIfLarge();
            if (closed) {
                return null;
            }
            closed = true;
            return staged;
        } finally {
            lock.unlock();
        }
    }

    /** Ends the pack: its blocks are in the index, or are lost to {@code failure}. */
    void end(@Nullable Throwable failure) {
        lock.lock();
        try {
            closed = true;
            if (failure != null && writer != null) {
                writer.discard();
            }
            blocks.forEach(pending::remove);
            blocks = List.of();
            staged = List.of();
            writer = null;
            if (failure == null) {
                failuresWhenStored = packs.failures();
                durable.complete(true);
            } else {
                durable.completeExceptionally(failure);
            }
        } finally {
            lock.unlock();
        }
    }

    boolean isClosed() {
        lock.lock();
        try {
            return closed;
        } finally {
            lock.unlock();
        }
    }

    boolean isDurable() {
        return durable.state() == Future.State.SUCCESS;
    }

    /** As {@link Packs#failures} when it became durable, and until then the greatest number. */
    int failuresWhenStored() {
        return failuresWhenStored;
    }

    boolean hasEnded() {
        return durable.isDone();
    }

    /** Waits for a closed pack to end, and throws if it failed. */
    void awaitDurable() throws IOException {
        Task.await(durable);
    }

    /** Returns false if the blocks are lost, so that the caller must store its own. */
    boolean hold() {
        lock.lock();
        try {
            holders++;
            return !durable.isCompletedExceptionally();
        } finally {
            lock.unlock();
        }
    }

    void release() {
        lock.lock();
        try {
            if (--holders == 0 && !closed) {
                end(new OnefoldException("the write was abandoned"));
            }
        } finally {
            lock.unlock();
        }
    }
}
