package io.onefold.core.internal.parity;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.internal.parity.Contents.SubFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.LongConsumer;

/** The first pass over the files: it tells unique blocks from redundant ones, and writes their entries to the map. */
final class Mapper {
    /** An address, and its node and slot in a linked hash table. */
    private static final int CACHE_ENTRY_BYTES = 104;

    final List<Member> files = new ArrayList<>();
    final List<SubFile> subFiles = new ArrayList<>();

    private final Geometry geometry;
    private final MapWriter map;
    private final long cacheEntries;
    private final SequencedSet<Address> recent = new LinkedHashSet<>();
    private final LongConsumer progress;
    private long firstBlock;
    private long subFileOffset;
    private long unique;

    Mapper(Creation.Choices choices, MapWriter map) {
        this.geometry = choices.geometry();
        this.cacheEntries = choices.cacheBytes() / CACHE_ENTRY_BYTES;
        this.progress = choices.progress();
        this.map = map;
    }

    void add(Path path, String name, Stamp stamp, FileScan scan) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        String permissions = view == null
                ? ""
                : PosixFilePermissions.toString(view.readAttributes().permissions());
        Member file = new Member(files.size(), name, stamp, permissions, firstBlock, map.offset());
        long blocks = geometry.blocksIn(stamp.sizeBytes());
        long blocksEach = Math.ceilDiv(blocks, geometry.subFiles());
        subFileOffset = map.offset();
        scan.run(path, stamp.sizeBytes(), (block, found) -> {
            if (found == null) {
                Stamp.requireStill(stamp, path);
                throw new OnefoldException(path + " cannot be read at byte " + block * geometry.blockBytes());
            }
            int length = geometry.lengthOf(block, stamp.sizeBytes());
            BlockEntry entry = cacheEntries == 0 ? FileScan.hashed(found, length) : classify(found);
            map.append(entry.encode());
            unique += entry.unique() ? 1 : 0;
            // A unique block is read again, which is the other half of its work.
            progress.accept(entry.unique() ? length / 2 : length);
            long start = block - block % blocksEach;
            if (block + 1 == Math.min(start + blocksEach, blocks)) {
                subFiles.add(new SubFile(file.index(), start, block + 1 - start, unique, subFileOffset));
                subFileOffset = map.offset();
                unique = 0;
            }
        });
        files.add(file);
        firstBlock += blocks;
    }

    private BlockEntry classify(BlockEntry found) {
        Address fingerprint = found.fingerprint();
        if (fingerprint == null) {
            return found;
        }
        boolean isKnown = recent.remove(fingerprint);
        recent.add(fingerprint);
        if (recent.size() > cacheEntries) {
            recent.removeFirst();
        }
        return isKnown ? found.asRedundant() : found;
    }
}
