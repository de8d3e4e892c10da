package io.onefold.core.internal.block;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads blocks, and checks each against the checksum that was taken from its plain bytes. */
public final class BlockReader {

    /** Gives a block's stored bytes from its frame. */
    public interface FrameSource {
        Bytes read(Location location) throws IOException;
    }

    private final BlockFinder finder;
    private final Codec codec;
    private final Workers workers;
    private final Cache<Frame, Bytes> frames;

    BlockReader(BlockFinder finder, Codec codec, Workers workers, long cacheBytes) {
        this.finder = finder;
        this.codec = codec;
        this.workers = workers;
        frames = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Frame, Bytes>weigher((frame, bytes) -> bytes.length())
                .build();
    }

    public PlainBlock read(Address address) throws IOException {
        return read(locate(List.of(address)).getFirst());
    }

    /** Reads several blocks side by side. */
    public List<PlainBlock> readAll(List<Address> addresses) throws IOException {
        List<Task<PlainBlock>> tasks = new ArrayList<>();
        for (Located block : locate(addresses)) {
            tasks.add(tasks.isEmpty() ? new Task<>(() -> read(block)) : workers.submit(() -> read(block)));
        }
        List<PlainBlock> blocks = new ArrayList<>();
        for (Task<PlainBlock> task : tasks) {
            blocks.add(task.join());
        }
        return blocks;
    }

    public PlainBlock read(Located block) throws IOException {
        return new PlainBlock(block.info().kind(), block.info().referenceCount(), decode(block, this::readCached));
    }

    /** Keeps the decompressed frame for its other blocks. Of a raw frame it reads only the block. */
    public Bytes readCached(Location location) throws IOException {
        Frame frame = location.frame();
        if (!frame.readsWhole()) {
            return frame.read(location.offset(), location.info().storedLength());
        }
        Bytes whole = frames.getIfPresent(frame);
        if (whole == null) {
            whole = frame.read(0, frame.length());
            frames.put(frame, whole);
        }
        return whole.slice(location.offset(), location.info().storedLength());
    }

    /** The block's plain body. If it or its base has been moved or healed since it was located, the new copy is read. */
    public Bytes decode(Located block, FrameSource source) throws IOException {
        try {
            return decodeCopy(block, source);
        } catch (CorruptDataException e) {
            Located now = locate(List.of(block.info().address())).getFirst();
            if (now.isSameCopyAs(block)) {
                throw e;
            }
            return decode(now, this::readCached);
        }
    }

    /** The plain body of this very copy. */
    public Bytes decodeCopy(Located block, FrameSource source) throws IOException {
        BlockInfo info = block.info();
        Bytes base = block.base() == null ? null : decodeCopy(block.base(), source);
        try {
            Bytes stored = source.read(block.location());
            Bytes plain = base == null ? stored : codec.decodeDelta(stored, base, info.length());
            if (plain.crc32c() != info.crc()) {
                throw new CorruptDataException("block " + info.address() + " in pack "
                        + block.copy().place().pack() + " does not match its checksum");
            }
            return plain;
        } catch (CorruptDataException e) {
            frames.invalidate(block.location().frame());
            finder.reportDamage(block.copy(), e);
            throw e;
        }
    }

    /** Finds blocks and their bases, with one batch of look-ups for each. */
    public List<Located> locate(List<Address> addresses) throws IOException {
        List<@Nullable BlockCopy> copies = finder.find(addresses);
        Map<Address, BlockCopy> bases = finder.findBases(copies);
        List<Located> located = new ArrayList<>(addresses.size());
        for (int i = 0; i < addresses.size(); i++) {
            Located block = locate(addresses.get(i), copies.get(i));
            located.add(withBase(block, bases.get(block.info().base())));
        }
        return located;
    }

    private Located withBase(Located block, @Nullable BlockCopy found) throws IOException {
        Address base = block.info().base();
        if (base == null) {
            return block;
        }
        try {
            Located whole = locate(base, found);
            if (whole.info().base() != null) {
                throw new CorruptDataException("the whole copy of block " + base + " is missing");
            }
            return new Located(block.copy(), block.location(), whole);
        } catch (CorruptDataException e) {
            // A collection drops a base once its deltas have been stored whole.
            Located now = locate(block.info().address(), null);
            if (now.isSameCopyAs(block)) {
                throw e;
            }
            return withBase(now, null);
        }
    }

    /** A block moves from an open pack to a segment and from pack to pack, so one that is not at its place is sought again. */
    public Located locate(Address address, @Nullable BlockCopy found) throws IOException {
        BlockCopy copy = found != null ? found : finder.find(List.of(address)).getFirst();
        while (copy != null) {
            CorruptDataException damage = null;
            try {
                Location location = finder.locate(copy, 0);
                if (location != null && location.info().address().equals(address)) {
                    return new Located(copy, location, null);
                }
            } catch (CorruptDataException e) {
                damage = e;
            }
            BlockCopy moved = finder.find(List.of(address)).getFirst();
            if (moved != null && moved.place().equals(copy.place())) {
                if (damage == null) {
                    damage = new CorruptDataException(
                            "pack " + copy.place().pack() + ", which holds block " + address + ", is missing");
                    finder.reportDamage(copy, damage);
                }
                throw damage;
            }
            copy = moved;
        }
        throw new CorruptDataException("block " + address + " is missing from the store");
    }
}
