package io.onefold.core.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes and reads the packs of one device. */
final class PackFiles {
    private static final Logger LOG = LoggerFactory.getLogger(PackFiles.class);

    private final Device device;
    private final Id store;
    private final LocalIndex index;
    private final PackTools tools;
    private final Cache<Id, PackContents> tables;
    private final Set<Integer> syncedDirectories = ConcurrentHashMap.newKeySet();

    PackFiles(Device device, Id store, LocalIndex index, PackTools tools, long cacheBytes) {
        this.device = device;
        this.store = store;
        this.index = index;
        this.tools = tools;
        tables = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Id, PackContents>weigher((id, table) -> table.memoryBytes())
                .build();
    }

    PackWriter create(boolean metadata) throws IOException {
        return new Writer(metadata, metadata ? PackEncoder.LOOKUP_FRAME_BYTES : PackEncoder.BULK_FRAME_BYTES);
    }

    /** Stores a segment's blocks, which came from many small writes and will be read one at a time. */
    void storeSealed(boolean metadata, List<StoredBlock> blocks, List<RootRecord> roots) throws IOException {
        Writer writer = new Writer(metadata, PackEncoder.LOOKUP_FRAME_BYTES);
        try {
            for (StoredBlock block : blocks) {
                writer.add(block);
            }
            writer.finish(roots);
        } catch (IOException | RuntimeException e) {
            writer.discard();
            throw e;
        }
    }

    @Nullable
    Location locate(Place place) throws IOException {
        PackContents table = tables.getIfPresent(place.pack());
        if (table == null) {
            PackFile file = new PackFile(device, place.pack(), false);
            try {
                file.size();
            } catch (NoSuchFileException e) {
                return null;
            }
            table = PackContents.read(file, store, tools.codec());
            tables.put(place.pack(), table);
        }
        return place.ordinal() >= 0 && place.ordinal() < table.blockCount() ? table.locate(place.ordinal()) : null;
    }

    private final class Writer implements PackWriter {
        private final PackFile file = new PackFile(device, Id.random(), true);
        private final Device.OutputFile out = device.create(file.incomingName());
        private final PackEncoder encoder;

        Writer(boolean metadata, int frameBytes) throws IOException {
            encoder = new PackEncoder(tools, file, out, frameBytes);
            FileHeader.Type type = metadata ? FileHeader.Type.METADATA_PACK : FileHeader.Type.DATA_PACK;
            try {
                out.append(new FileHeader(type, store, file.id()).encode());
            } catch (IOException e) {
                discard();
                throw e;
            }
        }

        @Override
        public void flush() throws IOException {
            encoder.flush();
        }

        @Override
        public void add(StoredBlock block) throws IOException {
            encoder.add(block);
        }

        @Override
        public Location locate(int ordinal) {
            return encoder.locate(ordinal);
        }

        @Override
        public boolean isFull() {
            return encoder.isFull();
        }

        @Override
        public void finish() throws IOException {
            finish(List.of());
        }

        void finish(List<RootRecord> roots) throws IOException {
            long size = encoder.finish(roots);
            out.sync();
            out.close();
            int firstByte = file.id().firstByte();
            if (!syncedDirectories.contains(firstByte)) {
                device.createDirectory(PackFile.directoryOf(firstByte));
                device.sync(PackFile.DIRECTORY);
                syncedDirectories.add(firstByte);
            }
            device.rename(file.incomingName(), file.finalName());
            device.sync(PackFile.directoryOf(firstByte));
            index.addPack(file.id(), size, encoder.blocks(), roots, ordinal -> true);
        }

        /** A pack that failed after its rename is whole, so it stays, and the next start indexes it. */
        @Override
        public void discard() {
            encoder.discard();
            try (out) {
                device.delete(file.incomingName());
            } catch (IOException e) {
                LOG.warn("The next start will remove {}: {}", device.describe(file.incomingName()), e.getMessage());
            }
        }
    }
}
