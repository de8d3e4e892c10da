package io.onefold.core.internal.local;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.index.Totals;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.segment.Sealer;
import io.onefold.core.internal.segment.SegmentLog;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.Figures;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.storage.Roots;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The index, packs and roots of a store in one folder. */
public final class LocalStorage implements Storage, Packs, Roots {
    private static final Logger LOG = LoggerFactory.getLogger(LocalStorage.class);
    private static final long MAX_RESERVE_BYTES = 64 << 20;

    private final Device device;
    private final LocalIndex index;
    private final PackFiles files;
    private final Sealer sealer;
    private final SegmentLog log;
    private final List<String> unreadableRoots;
    private final long reserveBytes;

    private LocalStorage(StoreFolder folder, PackTools tools, MemoryPlan memory) throws IOException {
        device = folder.device();
        reserveBytes = Math.min(MAX_RESERVE_BYTES, device.capacityBytes() / 8);
        index = LocalIndex.open(folder.indexPath(), folder.store(), memory.indexCacheBytes());
        try {
            unreadableRoots = new PackRecovery(device, folder.store(), index, tools.codec()).run();
            files = new PackFiles(device, folder.store(), index, tools, memory.tableCacheBytes());
            sealer = new Sealer(device, files::storeSealed);
            log = new SegmentLog(device, folder.store(), index, sealer, tools.workers(), memory.segmentBytes());
            log.recover();
            device.sync("");
        } catch (IOException | RuntimeException e) {
            index.close();
            throw e;
        }
    }

    /** Opens the storage, and starts the index afresh if it is damaged. */
    public static LocalStorage open(StoreFolder folder, PackTools tools, MemoryPlan memory) throws IOException {
        try {
            return new LocalStorage(folder, tools, memory);
        } catch (CorruptDataException e) {
            LOG.warn("Rebuilding the index from the packs: {}", e.getMessage());
            try (Stream<Path> indexFiles = Files.list(folder.indexPath())) {
                for (Path file : indexFiles.toList()) {
                    Files.delete(file);
                }
            }
            return new LocalStorage(folder, tools, memory);
        }
    }

    @Override
    public BlockIndex index() {
        return index;
    }

    @Override
    public Packs packs() {
        return this;
    }

    @Override
    public Roots roots() {
        return this;
    }

    @Override
    public PackWriter create(boolean metadata) throws IOException {
        requireWritable(!metadata);
        return files.create(metadata);
    }

    @Override
    public void append(List<StoredBlock> blocks) throws IOException {
        compareAndSet(List.of(), blocks);
    }

    @Override
    public @Nullable Location locate(Place place) throws IOException {
        return sealer.holds(place.pack()) ? sealer.locate(place) : files.locate(place);
    }

    @Override
    public Optional<Address> get(String name) throws IOException {
        return index.roots().get(name);
    }

    @Override
    public List<String> list(String prefix, String after, int limit) throws IOException {
        return index.roots().list(prefix, after, limit);
    }

    @Override
    public boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried) throws IOException {
        requireWritable(carried.stream().anyMatch(block -> block.info().kind() != BlockKind.METADATA));
        return log.commit(changes, carried);
    }

    /** Data stops short of a full disk, so that the index can be written, the store opened and objects deleted. */
    private void requireWritable(boolean addsData) throws OnefoldException {
        if (!unreadableRoots.isEmpty()) {
            throw new CorruptDataException(
                    "the store is read-only, because the damaged " + unreadableRoots.getFirst()
                            + " may hold its latest changes: put that file back from a copy, or move it away to do without them");
        }
        if (addsData && device.freeBytes() < reserveBytes) {
            throw new StoreFullException(
                    "the disk of " + device.describe("") + " is full, but for the " + (reserveBytes >> 20)
                            + " MiB that the store needs to keep working: free some space and try again");
        }
    }

    @Override
    public StoreStats stats() {
        Totals totals = index.totals();
        long storedBytes = totals.packBytes() + sealer.unsealedBytes() + index.sizeBytes();
        return new Figures(
                totals.blocks(), totals.uniqueBytes(), totals.deltaSavedBytes(), storedBytes, device.freeBytes());
    }

    @Override
    public void close() throws IOException {
        try (index) {
            log.close();
        }
    }
}
