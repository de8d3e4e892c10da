package io.onefold.core.internal.estimate;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A pack that is encoded for its size alone. */
final class DryPack implements PackWriter {
    private final Id id = Id.random(ThreadLocalRandom.current());
    private final Originals originals;
    private final DryIndex index;
    private final List<Reread> blocks = Collections.synchronizedList(new ArrayList<>());
    private @Nullable PackEncoder encoder;

    /** A block as a frame of its own, which compresses as well as the frame that it was in. */
    private record Reread(Id pack, long position, BlockInfo info, Originals.Original original, int storedLength)
            implements Frame {
        @Override
        public int length() {
            return info.length();
        }

        @Override
        public boolean compressed() {
            return storedLength < length();
        }

        @Override
        public Bytes read(int offset, int count) throws IOException {
            return original.read(info).slice(offset, count);
        }
    }

    DryPack(PackTools tools, PackStyle style, Originals originals, DryIndex index) {
        this.originals = originals;
        this.index = index;
        Nowhere nowhere = new Nowhere(id);
        encoder = new PackEncoder(tools, Keyring.NONE, style, nowhere, nowhere);
    }

    Id id() {
        return id;
    }

    int blockCount() {
        return blocks.size();
    }

    @Override
    public void add(StoredBlock block) throws IOException {
        requireNonNull(encoder).add(block);
        blocks.add(new Reread(
                id,
                blocks.size(),
                block.info(),
                originals.keep(block),
                block.info().length()));
        index.add(this, blocks.size() - 1);
    }

    @Override
    public Location locate(int ordinal) {
        Reread block = blocks.get(ordinal);
        return new Location(block.info(), block, 0);
    }

    @Override
    public boolean isFull() {
        return requireNonNull(encoder).isFull();
    }

    @Override
    public void flush() throws IOException {
        requireNonNull(encoder).flush();
    }

    @Override
    public void finish() throws IOException {
        PackEncoder finished = requireNonNull(encoder);
        index.addPackBytes(finished.finish(List.of()));
        blocks.replaceAll(block -> {
            Frame frame = finished.locate((int) block.position()).frame();
            int share = (int) ((long) block.length() * frame.storedLength() / frame.length());
            return new Reread(id, block.position(), block.info(), block.original(), share);
        });
        encoder = null;
    }

    @Override
    public void discard() {
        requireNonNull(encoder).discard();
    }
}
