package io.onefold.core.internal.local;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the index up to date with the packs on disk. From an empty index, that is a full rebuild. */
final class PackRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(PackRecovery.class);

    private final Device device;
    private final Id store;
    private final LocalIndex index;
    private final Codec codec;
    private final List<String> unreadableRoots = new ArrayList<>();

    PackRecovery(Device device, Id store, LocalIndex index, Codec codec) {
        this.device = device;
        this.store = store;
        this.index = index;
        this.codec = codec;
    }

    /** Returns the damaged packs that may hold roots which the index does not know. */
    List<String> run() throws IOException {
        device.createDirectory(PackFile.DIRECTORY);
        device.createDirectory(PackFile.INCOMING);
        for (String name : device.list(PackFile.INCOMING)) {
            device.delete(PackFile.INCOMING + "/" + name);
        }
        Set<String> directories = new HashSet<>(device.list(PackFile.DIRECTORY));
        for (int firstByte = 0; firstByte < 256; firstByte++) {
            String directory = PackFile.directoryOf(firstByte);
            boolean exists = directories.contains(directory.substring(PackFile.DIRECTORY.length() + 1));
            reconcile(firstByte, exists ? device.list(directory) : List.of());
        }
        return unreadableRoots;
    }

    private void reconcile(int firstByte, List<String> names) throws IOException {
        Set<Id> onDisk = new HashSet<>();
        for (String name : names) {
            Id id = Id.inFileName(name, PackFile.SUFFIX);
            if (id != null && id.firstByte() == firstByte) {
                onDisk.add(id);
            }
        }
        LocalIndex.Comparison comparison = index.compare(firstByte, onDisk);
        for (Id lost : comparison.lost()) {
            LOG.error(
                    "{} is missing. Put it back, or store the data that it held again.",
                    new PackFile(device, lost, false).name());
        }
        if (!comparison.unindexed().isEmpty()) {
            // A killed process may have renamed a pack and not synced that.
            device.sync(PackFile.DIRECTORY);
            device.sync(PackFile.directoryOf(firstByte));
        }
        for (Id id : comparison.unindexed()) {
            index(new PackFile(device, id, false));
        }
    }

    private void index(PackFile pack) throws IOException {
        boolean mayHoldRoots = true;
        PackContents contents;
        try {
            mayHoldRoots = PackContents.readHeader(pack, store).type() != FileHeader.Type.DATA_PACK;
            contents = PackContents.read(pack, store, codec);
        } catch (CorruptDataException e) {
            LOG.error("{}. What it held cannot be read.", e.getMessage());
            if (mayHoldRoots) {
                unreadableRoots.add(pack.name());
            }
            return;
        }
        List<BlockInfo> blocks = new ArrayList<>();
        for (int ordinal = 0; ordinal < contents.blockCount(); ordinal++) {
            blocks.add(contents.locate(ordinal).info());
        }
        // A second copy may be there because the first was damaged, and packs come in no order: take it only if sound.
        List<@Nullable IndexEntry> rivals =
                index.find(blocks.stream().map(BlockInfo::address).toList());
        BitSet wanted = new BitSet();
        for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
            wanted.set(ordinal, rivals.get(ordinal) == null || isWholeAndSound(contents.locate(ordinal)));
        }
        index.addPack(pack.id(), pack.size(), blocks, contents.roots(), wanted::get);
    }

    private static boolean isWholeAndSound(Location location) throws IOException {
        BlockInfo info = location.info();
        try {
            return info.base() == null
                    && location.frame().read(location.offset(), info.length()).crc32c() == info.crc();
        } catch (CorruptDataException e) {
            return false;
        }
    }
}
