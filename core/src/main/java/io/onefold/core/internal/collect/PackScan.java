package io.onefold.core.internal.collect;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Reads one pack's blocks in order, past the shared cache. */
public final class PackScan {
    /** A pack fills a few frames side by side. */
    private static final int OPEN_FRAMES = 4;

    private final Id pack;
    private final PackContents contents;
    private final BlockStore blocks;
    private final LinkedHashMap<Frame, Bytes> frames = new LinkedHashMap<>(8, 0.75f, true);

    public PackScan(Id pack, PackContents contents, BlockStore blocks) {
        this.pack = pack;
        this.contents = contents;
        this.blocks = blocks;
    }

    /** A block as it is stored. A whole one is checked against its checksum. */
    public StoredBlock stored(int ordinal) throws IOException {
        Location location = contents.locate(ordinal);
        return new StoredBlock(
                location.info(),
                location.info().base() != null
                        ? read(location)
                        : blocks.reader().decodeCopy(located(ordinal, null), this::read));
    }

    /**
     * A block's plain body, checked against its fingerprint. Null if it is a delta that is intact itself and whose base
     * cannot be read.
     */
    public @Nullable Bytes verified(int ordinal) throws IOException {
        Location location = contents.locate(ordinal);
        Address baseAddress = location.info().base();
        Located base = null;
        if (baseAddress != null) {
            read(location);
            base = readableBase(baseAddress);
            if (base == null) {
                return null;
            }
        }
        Located block = located(ordinal, base);
        Bytes body = blocks.reader().decodeCopy(block, this::read);
        blocks.requireFingerprint(block, body);
        return body;
    }

    private @Nullable Located readableBase(Address address) throws IOException {
        try {
            Located base = blocks.reader().locate(address, null);
            if (base.info().base() != null) {
                return null;
            }
            blocks.reader().decodeCopy(base, this::read);
            return base;
        } catch (CorruptDataException e) {
            return null;
        }
    }

    private Located located(int ordinal, @Nullable Located base) throws CorruptDataException {
        Location location = contents.locate(ordinal);
        return new Located(IndexEntry.of(new Place(pack, ordinal), location.info()), location, base);
    }

    private Bytes read(Location location) throws IOException {
        Frame frame = location.frame();
        if (!frame.pack().equals(pack)) {
            return blocks.reader().readCached(location);
        }
        Bytes whole = frames.get(frame);
        if (whole == null) {
            try {
                whole = frame.read(0, frame.length());
            } catch (CorruptDataException e) {
                // The damage in a raw frame may spare this block.
                return frame.read(location.offset(), location.info().storedLength());
            }
            frames.put(frame, whole);
            if (frames.size() > OPEN_FRAMES) {
                frames.pollFirstEntry();
            }
        }
        return whole.slice(location.offset(), location.info().storedLength());
    }
}
