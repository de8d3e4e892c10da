package io.onefold.core.internal.block;

import io.onefold.core.RootChange;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The open packs that one session's writes are in, or rely on. One thread at a time uses it. */
public final class WriteSet implements AutoCloseable {
    private static final int MAX_PACKS_SYNCING = 2;

    /** Bounds a record of the open segment when one commit speaks for many sessions. */
    private static final int MAX_CARRIED_BYTES = 2 << 20;

    private final Storage storage;
    private final PendingBlocks pending;
    private final Workers workers;
    private final Traffic traffic;
    private final Set<OpenPack> held = new LinkedHashSet<>();
    private final Deque<OpenPack> syncing = new ArrayDeque<>();
    private @Nullable OpenPack dataPack;
    private @Nullable OpenPack metadataPack;

    WriteSet(Storage storage, PendingBlocks pending, Workers workers, Traffic traffic) {
        this.storage = storage;
        this.pending = pending;
        this.workers = workers;
        this.traffic = traffic;
    }

    /** Carries out a plan. If what it relies on has been lost since, the block is stored whole. */
    public void add(Plan plan) throws IOException {
        if (!hold(plan.duplicate()) || !hold(plan.base())) {
            store(plan.whole(), null);
        } else if (plan.fresh() != null) {
            store(plan.fresh(), plan.base() instanceof PendingBlock base ? base : null);
        } else {
            traffic.duplicateBytes().add(plan.info().length());
        }
    }

    private boolean hold(@Nullable BlockCopy copy) {
        if (!(copy instanceof PendingBlock block)) {
            return true;
        }
        if (!held.contains(block.pack())) {
            if (!block.pack().hold()) {
                return false;
            }
            held.removeIf(OpenPack::isDurable);
            held.add(block.pack());
        }
        return hold(block.pendingBase());
    }

    private void store(StoredBlock block, @Nullable PendingBlock pendingBase) throws IOException {
        boolean metadata = block.info().kind() == BlockKind.METADATA;
        while (true) {
            PendingBlock rival = pending.get(block.info().address());
            if (rival != null && hold(rival)) {
                ExactPlanner.requireSame(block.info(), rival);
                traffic.duplicateBytes().add(block.info().length());
                return;
            }
            OpenPack pack = metadata ? metadataPack : dataPack;
            OpenPack.Added added = pack == null ? OpenPack.Added.PACK_CLOSED : pack.add(block, pendingBase, rival);
            if (added == OpenPack.Added.YES) {
                traffic.newBytes().add(block.info().length());
                return;
            }
            if (added == OpenPack.Added.PACK_CLOSED) {
                startPack(metadata, pack);
            }
        }
    }

    private void startPack(boolean metadata, @Nullable OpenPack closed) throws IOException {
        if (closed != null) {
            syncing.add(closed);
        }
        while (!syncing.isEmpty()
                && (syncing.size() > MAX_PACKS_SYNCING || syncing.getFirst().hasEnded())) {
            syncing.removeFirst().awaitDurable();
        }
        held.removeIf(OpenPack::isDurable);
        OpenPack pack = new OpenPack(metadata, storage.packs(), pending, workers);
        held.add(pack);
        if (metadata) {
            metadataPack = pack;
        } else {
            dataPack = pack;
        }
    }

    /** Makes everything durable but this session's own staged blocks, which cannot grow behind its back. */
    public void prepare() throws IOException {
        held.forEach(OpenPack::closeIfLarge);
        List<OpenPack> slow = held.stream()
                .filter(pack -> pack.isClosed() || !(pack.equals(dataPack) || pack.equals(metadataPack)))
                .toList();
        commit(slow, List.of());
    }

    /** As {@link Session#commit(List, Collection)}. */
    public boolean commit(List<RootChange> changes, List<WriteSet> others) throws IOException {
        Set<OpenPack> packs = new LinkedHashSet<>(held);
        others.forEach(other -> packs.addAll(other.held));
        boolean applied = commit(packs, changes);
        traffic.commits().increment();
        return applied;
    }

    /**
     * Whoever takes a pack's staged blocks must store them without waiting for any other pack, or two commits could wait
     * for each other. So they are carried along with the roots only if nothing else is left to wait for.
     */
    private boolean commit(Collection<OpenPack> packs, List<RootChange> changes) throws IOException {
        packs.forEach(OpenPack::closeIfLarge);
        for (OpenPack pack : packs) {
            if (pack.isClosed()) {
                pack.awaitDurable();
            }
        }
        Cargo cargo = new Cargo();
        boolean othersAreStoring = false;
        for (OpenPack pack : packs) {
            othersAreStoring |= !cargo.load(pack) && !pack.isDurable();
            if (cargo.bytes >= MAX_CARRIED_BYTES) {
                cargo.deliver(List.of());
            }
        }
        if (othersAreStoring) {
            cargo.deliver(List.of());
            for (OpenPack pack : packs) {
                pack.awaitDurable();
            }
        }
        return cargo.deliver(changes);
    }

    /** Drops whatever is not committed, unless another session relies on it. */
    @Override
    public void close() {
        held.forEach(OpenPack::release);
        held.clear();
    }

    /** Staged blocks that this thread has undertaken to store. */
    private final class Cargo {
        private final List<OpenPack> packs = new ArrayList<>();
        private final List<StoredBlock> blocks = new ArrayList<>();
        private long bytes;

        boolean load(OpenPack pack) {
            List<StoredBlock> staged = pack.close();
            if (staged != null) {
                packs.add(pack);
                blocks.addAll(staged);
                staged.forEach(block -> bytes += block.bytes().length());
            }
            return staged != null;
        }

        boolean deliver(List<RootChange> changes) throws IOException {
            Throwable failure = null;
            try {
                if (!changes.isEmpty()) {
                    return storage.roots().compareAndSet(changes, blocks);
                }
                if (!blocks.isEmpty()) {
                    storage.packs().append(blocks);
                }
                return true;
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
                throw e;
            } finally {
                for (OpenPack pack : packs) {
                    pack.end(failure);
                }
                packs.clear();
                blocks.clear();
                bytes = 0;
            }
        }
    }
}
