package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open packs that one session's writes are in or rely on, and its pins. One thread at a time uses it. */
public final class WriteSet implements AutoCloseable {
    private static final int MAX_PACKS_SYNCING = 2;

    /** Bounds a record of the open segment when one commit speaks for many sessions. */
    private static final int MAX_CARRIED_BYTES = 2 << 20;

    private final Storage storage;
    private final PendingBlocks pending;
    private final BlockFinder finder;
    private final Pins pins;
    private final Function<Boolean, OpenPack> newPack;
    private final Traffic traffic;
    private final int failuresAtStart;
    private final Set<OpenPack> held = new LinkedHashSet<>();
    private final Deque<OpenPack> syncing = new ArrayDeque<>();
    private @Nullable OpenPack dataPack;
    private @Nullable OpenPack metadataPack;

    /** How many devices had failed when this first relied on something durable. */
    private int failuresSeen = Integer.MAX_VALUE;

    WriteSet(
            Storage storage,
            BlockFinder finder,
            PendingBlocks pending,
            Pins pins,
            Traffic traffic,
            Function<Boolean, OpenPack> newPack) {
        this.storage = storage;
        this.finder = finder;
        this.pending = pending;
        this.pins = pins;
        this.traffic = traffic;
        this.newPack = newPack;
        failuresAtStart = storage.packs().failures();
    }

    public Pins pins() {
        return pins;
    }

    public void requireRoomForData() throws IOException {
        storage.packs().requireRoomForData();
    }

    /** Carries out a plan. If what it relies on has been lost or collected since, the block is stored whole. */
    public void add(Plan planned) throws IOException {
        BlockInfo info = planned.info();
        pins.pin(info.address());
        pins.pinBase(planned.baseAddress());
        int failures = storage.packs().failures();
        boolean outdated = pins.mayBeTooLate()
                || failures != failuresAtStart
                || isLeaving(planned.duplicate())
                || isLeaving(planned.base());
        Plan plan = outdated ? lookUpAgain(planned) : planned;
        if (plan.duplicate() instanceof IndexEntry || plan.base() instanceof IndexEntry) {
            failuresSeen = Math.min(failuresSeen, failures);
        }
        if (!hold(plan.duplicate()) || !hold(plan.base())) {
            store(Plan.storeWhole(plan.whole(), true), plan.whole());
        } else if (plan.fresh() != null) {
            store(plan, plan.fresh());
        } else {
            traffic.duplicateBytes().add(info.length());
        }
        pins.covered(
                new PlainBlock(info.kind(), info.referenceCount(), plan.whole().bytes()).references());
    }

    private boolean isLeaving(@Nullable BlockCopy copy) throws IOException {
        if (copy == null || !storage.packs().collectsElsewhere()) {
            return false;
        }
        // An open pack that has ended since the plan was made may have been collected already.
        return copy instanceof PendingBlock block
                ? block.pack().hasEnded()
                : !storage.packs().protects(copy.place().pack());
    }

    /** Each look-up here comes after its pin, so the sweeper either has removed the block already or never will. */
    private Plan lookUpAgain(Plan plan) throws IOException {
        BlockCopy copy = finder.find(List.of(plan.info().address())).getFirst();
        Address baseAddress = copy != null ? copy.base() : plan.fresh() != null ? plan.baseAddress() : null;
        pins.pinBase(baseAddress);
        BlockCopy base =
                baseAddress == null ? null : finder.find(List.of(baseAddress)).getFirst();
        if (copy != null) {
            ExactPlanner.requireSame(plan.info(), copy);
            return finder.canRelyOn(copy, base)
                    ? Plan.relyOn(plan.whole(), copy, base)
                    : Plan.storeWhole(plan.whole(), true);
        }
        return plan.fresh() != null && base != null && finder.canBeBase(base)
                ? plan.asDelta(plan.fresh(), base)
                : Plan.storeWhole(plan.whole(), true);
    }

    private boolean hold(@Nullable BlockCopy copy) {
        if (!(copy instanceof PendingBlock block)) {
            return true;
        }
        if (!held.contains(block.pack())) {
            if (block.pack().life() != pins.life() || !block.pack().hold()) {
                return false;
            }
            forgetDurable();
            held.add(block.pack());
        }
        return hold(block.pendingBase());
    }

    private void forgetDurable() {
        for (OpenPack pack : held.stream().filter(OpenPack::isDurable).toList()) {
            failuresSeen = Math.min(failuresSeen, pack.failuresWhenStored());
            held.remove(pack);
        }
    }

    /** Another session may have begun to store the block since it was planned. Its copy will do, unless a whole one is needed. */
    private void store(Plan plan, StoredBlock block) throws IOException {
        boolean metadata = block.info().kind() == BlockKind.METADATA;
        while (true) {
            PendingBlock rival = pending.get(block.info().address());
            if (rival != null && !(plan.heals() && rival.base() != null) && hold(rival)) {
                ExactPlanner.requireSame(block.info(), rival);
                traffic.duplicateBytes().add(block.info().length());
                return;
            }
            OpenPack pack = metadata ? metadataPack : dataPack;
            OpenPack.Added added = pack == null ? OpenPack.Added.PACK_CLOSED : addTo(pack, plan, block, rival);
            if (added == OpenPack.Added.YES) {
                traffic.newBytes().add(block.info().length());
                return;
            }
            if (added == OpenPack.Added.PACK_CLOSED) {
                startPack(metadata, pack);
            }
        }
    }

    /**
     * A block never gets a second delta, since either could hide the other and then turn out to have no base: a pack can
     * be indexed before the base of its delta is, and that write may be abandoned.
     */
    private OpenPack.Added addTo(OpenPack pack, Plan plan, StoredBlock block, @Nullable PendingBlock rival)
            throws IOException {
        if (block.info().base() == null) {
            return pack.add(block, null, rival);
        }
        Lock lock = pending.deltaLock(block.info().address());
        lock.lock();
        try {
            return finder.find(List.of(block.info().address())).getFirst() != null
                    ? pack.add(plan.whole(), null, rival)
                    : pack.add(block, plan.base() instanceof PendingBlock base ? base : null, rival);
        } finally {
            lock.unlock();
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
        forgetDurable();
        OpenPack pack = newPack.apply(metadata);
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
        commit(slow, List.of(), List.of());
    }

    /** As {@link Session#commit(List, Collection)}. */
    public boolean commit(List<RootChange> changes, List<WriteSet> others) throws IOException {
        List<WriteSet> all = Stream.concat(Stream.of(this), others.stream()).toList();
        pins.adopt(changes.stream()
                .flatMap(change -> Stream.of(change.expected(), change.target()))
                .filter(Objects::nonNull)
                .toList());
        Set<OpenPack> packs = new LinkedHashSet<>();
        for (WriteSet member : all) {
            member.pins.requireEpoch();
            packs.addAll(member.held);
        }
        boolean applied = commit(packs, changes, all);
        traffic.commits().increment();
        return applied;
    }

    /**
     * Whoever takes a pack's staged blocks must store them without waiting for any other pack, or two commits could wait
     * for each other. So they are carried along with the roots only if nothing else is left to wait for.
     */
    private boolean commit(Collection<OpenPack> packs, List<RootChange> changes, List<WriteSet> members)
            throws IOException {
        packs.forEach(OpenPack::closeIfLarge);
        for (OpenPack pack : packs) {
            if (pack.isClosed()) {
                pack.awaitDurable();
            }
        }
        for (WriteSet member : members) {
            storage.packs()
                    .requireProtectedSince(member.held.stream()
                            .mapToInt(OpenPack::failuresWhenStored)
                            .reduce(member.failuresSeen, Math::min));
        }
        Cargo cargo = new Cargo(members);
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
        pins.release();
    }

    /** Staged blocks that this thread has undertaken to store. */
    private final class Cargo {
        private final List<OpenPack> packs = new ArrayList<>();
        private final List<StoredBlock> blocks = new ArrayList<>();
        private final List<WriteSet> members;
        private long bytes;

        Cargo(List<WriteSet> members) {
            this.members = members;
        }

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
                    return storage.roots().compareAndSet(changes, blocks, () -> {
                        for (WriteSet member : members) {
                            member.pins.requireEpoch();
                        }
                    });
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
