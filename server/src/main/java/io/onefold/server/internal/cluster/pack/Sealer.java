package io.onefold.server.internal.cluster.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.SweepCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies this node's small packs, from memory, into coded ones, and deletes them. Small packs are durable as they are, so those
 * that a crash or a failure here leaves behind only wait for a collection.
 */
public final class Sealer {
    private static final int FULL_PACKS = 2048;
    private static final int ENTRY_BYTES = 256;
    private static final int ATTEMPTS = 5;
    private static final Duration IDLE = Duration.ofSeconds(5);

    private record Small(Id pack, List<StoredBlock> blocks, List<RootRecord> roots) {}

    private final PackParts parts;
    private final Control control;
    private final long fullBytes;
    private final Queue<Small> unsealed = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicInteger packs = new AtomicInteger();
    private final ReentrantLock sealing = new ReentrantLock();
    private volatile long idleAt;

    public Sealer(PackParts parts, long fullBytes) {
        this.parts = parts;
        this.control = parts.control();
        this.fullBytes = fullBytes;
    }

    void add(Id pack, List<StoredBlock> blocks, List<RootRecord> roots) {
        Small small = new Small(pack, blocks, roots);
        unsealed.add(small);
        bytes.addAndGet(weigh(small));
        packs.incrementAndGet();
        idleAt = parts.rpc().clock().after(IDLE);
    }

    private static long weigh(Small small) {
        return small.blocks.stream()
                        .mapToLong(block -> block.bytes().length() + ENTRY_BYTES)
                        .sum()
                + small.roots.stream()
                        .mapToLong(
                                record -> (long) ENTRY_BYTES * record.targets().size())
                        .sum();
    }

    /** Holds a writer back if sealing has fallen behind. */
    void makeRoom() throws IOException {
        sealIf(() -> bytes.get() >= 2 * fullBytes || packs.get() >= 2 * FULL_PACKS);
    }

    public void sealIfDue() throws IOException {
        sealIf(() -> bytes.get() >= fullBytes
                || packs.get() >= FULL_PACKS
                || (packs.get() > 0 && parts.rpc().clock().isPast(idleAt)));
    }

    /** Also waits for a seal that is under way. */
    public void sealAll() throws IOException {
        sealIf(() -> true);
    }

    private void sealIf(BooleanSupplier due) throws IOException {
        if (!due.getAsBoolean()) {
            return;
        }
        sealing.lock();
        try {
            if (due.getAsBoolean() && packs.get() > 0) {
                List<Small> taken =
                        Stream.generate(unsealed::remove).limit(packs.get()).toList();
                packs.addAndGet(-taken.size());
                bytes.addAndGet(-taken.stream().mapToLong(Sealer::weigh).sum());
                seal(taken);
            }
        } finally {
            sealing.unlock();
        }
    }

    private void seal(List<Small> taken) throws IOException {
        ClusterState before = control.state();
        Member self = before.layout().members().get(control.self());
        if (self == null) {
            return;
        }
        Set<StoredKey> seen = new HashSet<>();
        Map<Boolean, List<StoredBlock>> isMetadata = taken.stream()
                .flatMap(small -> small.blocks.stream())
                .filter(block -> seen.add(
                        new StoredKey(block.info().address(), block.info().base())))
                .collect(Collectors.partitioningBy(block -> block.info().kind() == BlockKind.METADATA));
        List<RootRecord> latest = taken.stream()
                .flatMap(small -> small.roots.stream())
                .max(Comparator.comparingLong(RootRecord::sequence))
                .stream()
                .toList();
        List<Id> copies = new ArrayList<>();
        copy(PackStyle.SMALL_WRITES, requireNonNull(isMetadata.get(false)), List.of(), copies);
        copy(PackStyle.METADATA, requireNonNull(isMetadata.get(true)), latest, copies);
        SortedSet<Id> old = taken.stream().map(Small::pack).collect(Collectors.toCollection(TreeSet::new));
        if (supersede(old, copies, self.fence())) {
            Map<Id, List<BlockInfo>> entries = new LinkedHashMap<>();
            taken.forEach(small -> entries.put(
                    small.pack, small.blocks.stream().map(StoredBlock::info).toList()));
            parts.index().remove(entries);
            parts.courier().delete(old);
            control.submit(new SweepCommand.Forget(old, true));
        }
    }

    private record StoredKey(Address address, @Nullable Address base) {}

    private void copy(PackStyle style, List<StoredBlock> blocks, List<RootRecord> roots, List<Id> copies)
            throws IOException {
        if (blocks.isEmpty() && roots.isEmpty()) {
            return;
        }
        SpooledPack pack = parts.create(style, Publisher.Purpose.COPY);
        try {
            for (StoredBlock block : blocks) {
                pack.add(block);
            }
            pack.finish(roots);
            copies.add(pack.id());
        } catch (IOException | RuntimeException e) {
            pack.discard();
            throw e;
        }
    }

    /** A collection may take a copy for garbage, and a writer then come to need one of its blocks through the small pack. */
    private boolean supersede(SortedSet<Id> old, List<Id> copies, long fence) throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            ClusterState state = control.state();

            for (Id copy : copies) {
                if (!parts.surveyor().protects(copy)) {
                    return false;
                }
            }
            if (control.submit(new SweepCommand.Supersede(
                    control.self(), fence, state.sweep().changes(), old))) {
                return true;
            }
        }
        return false;
    }
}
