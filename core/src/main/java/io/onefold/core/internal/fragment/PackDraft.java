package io.onefold.core.internal.fragment;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackSink;
import io.onefold.core.internal.pack.PackSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pack being coded into its fragments by one thread, while others may read what it has so far. */
public final class PackDraft implements PackSource, PackSink {
    private static final Logger LOG = LoggerFactory.getLogger(PackDraft.class);

    private final PackShelf shelf;
    private final Folders folders;
    private final List<Folder> holders;
    private final Map<Folder, Device.OutputFile> files = new HashMap<>();
    private final ReedSolomon coder;
    private final ReentrantLock lock = new ReentrantLock();

    /** Its length counts the stripes that are written out. */
    private Shape shape;

    private byte[][] cells;
    private int buffered;
    private boolean renaming;

    private @Nullable CodedPack published;

    PackDraft(PackShelf shelf, Folders folders, Id store, Shape empty) throws IOException {
        this.shelf = shelf;
        this.folders = folders;
        shape = empty;
        holders = folders.upFor(id()).stream().limit(empty.code().fragments()).toList();
        coder = new ReedSolomon(empty.code().data(), empty.code().parity());
        cells = new byte[empty.code().fragments()][empty.cellBytes() + Shape.CHECKSUM_BYTES];
        try {
            folders.onEach(holders, folder -> {
                files.put(folder, folder.device().create(PackNames.incoming(id())));
                fileOn(folder).append(empty.header(store, holders.indexOf(folder)));
            });
        } catch (IOException e) {
            discard();
            throw e;
        }
    }

    private Device.OutputFile fileOn(Folder folder) {
        return requireNonNull(files.get(folder));
    }

    private List<Folder> opened() {
        return List.copyOf(files.keySet());
    }

    /** Whether enough of its folders are still up that it would survive one more failure, and be found afterwards. */
    boolean isSafe() {
        List<Folder> live = opened().stream().filter(folders.up()::contains).toList();
        return live.size() >= shape.code().data() + folders.erasure().leastMargin() && folders.wouldBeSeen(live);
    }

    @Override
    public void append(Bytes bytes) throws IOException {
        lock.lock();
        try {
            for (int done = 0; done < bytes.length(); ) {
                int inCell = buffered % shape.cellBytes();
                int count = Math.min(bytes.length() - done, shape.cellBytes() - inCell);
                System.arraycopy(
                        bytes.array(), bytes.offset() + done, cells[buffered / shape.cellBytes()], inCell, count);
                done += count;
                buffered += count;
                if (buffered == shape.stripeBytes()) {
                    writeStripe();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void writeStripe() throws IOException {
        int stripe = shape.stripes();
        Shape longer = shape.withLength(shape.length() + buffered);
        int cellLength = longer.cellLength(stripe);
        if (buffered < shape.stripeBytes()) {
            byte[] tail = Arrays.copyOf(
                    buffered(0, buffered).array(), cellLength * shape.code().data());
            for (int index = 0; index < shape.code().data(); index++) {
                System.arraycopy(tail, index * cellLength, cells[index], 0, cellLength);
            }
        }
        shape = longer;
        buffered = 0;
        coder.encode(cells, cellLength);
        folders.onEach(opened(), folder -> {
            int index = holders.indexOf(folder);
            fileOn(folder).append(longer.withChecksum(index, stripe, cells[index]));
        });
    }

    private Bytes buffered(int from, int length) {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int inCell = (from + done) % shape.cellBytes();
            int count = Math.min(length - done, shape.cellBytes() - inCell);
            System.arraycopy(cells[(from + done) / shape.cellBytes()], inCell, bytes, done, count);
            done += count;
        }
        return Bytes.of(bytes);
    }

    /**
     * Makes the pack durable under its final name. Every fragment is synced before any is renamed, so recovery can finish
     * what a crash interrupts.
     */
    public CodedPack publish() throws IOException {
        lock.lock();
        try {
            if (buffered > 0) {
                writeStripe();
            }
            cells = new byte[0][];
        } finally {
            lock.unlock();
        }
        folders.onAllAtOnce(opened(), folder -> {
            Images.finish(shape, folder.device(), PackNames.incoming(id()), fileOn(folder));
            fileOn(folder).sync();
            if (holders.size() > 1) {
                folder.device().sync(Folder.INCOMING);
            }
            shelf.ensureDirectory(folder, id().firstByte());
        });
        folders.closeAll(files);
        requireSafe();
        CodedPack pack = rename();
        folders.onAllAtOnce(opened(), folder -> folder.device().sync(PackNames.directory(id().firstByte())));
        requireSafe();
        shelf.published(
                shape, (int) opened().stream().filter(folders.up()::contains).count());
        return pack;
    }

    private CodedPack rename() throws IOException {
        lock.lock();
        try {
            renaming = true;
            folders.onEach(opened(), folder -> folder.device().rename(PackNames.incoming(id()), name()));
            published = new CodedPack(shelf, shape, byIndex());
            return published;
        } finally {
            lock.unlock();
        }
    }

    private void requireSafe() throws OnefoldException {
        if (!isSafe()) {
            throw Redundancy.lostDuringWrite();
        }
    }

    private Map<Integer, Folder> byIndex() {
        return IntStream.range(0, holders.size()).boxed().collect(Collectors.toMap(index -> index, holders::get));
    }

    /** Drops a pack that was not published or not indexed. Once renamed it is whole, and a rebuild of the index may have found it. */
    public void discard() {
        if (renaming) {
            shelf.noteStrays(List.of(id()));
            return;
        }
        try {
            try {
                folders.closeAll(files);
            } finally {
                folders.onEach(holders, folder -> folder.device().delete(PackNames.incoming(id())));
            }
        } catch (IOException e) {
            LOG.warn("The next start will remove {}: {}", PackNames.incoming(id()), e.getMessage());
        }
    }

    @Override
    public Id id() {
        return shape.pack();
    }

    @Override
    public String name() {
        return PackNames.published(id());
    }

    @Override
    public long size() {
        return shape.length() + buffered;
    }

    @Override
    public Bytes read(long position, int length) throws IOException {
        CodedPack pack;
        lock.lock();
        try {
            pack = published;
            if (pack == null) {
                return readUnpublished(position, length);
            }
        } finally {
            lock.unlock();
        }
        return pack.read(position, length);
    }

    private Bytes readUnpublished(long position, int length) throws IOException {
        int written = Math.clamp(shape.length() - position, 0, length);
        ByteSink bytes = new ByteSink(new byte[length]);
        if (written > 0) {
            Stripes stripes = new Stripes(shape, PackNames.incoming(id()), byIndex());
            Bytes direct = stripes.readDirectly(position, written);
            bytes.bytes(direct != null ? direct : stripes.readDecoding(position, written));
        }
        if (length - written > buffered) {
            throw new CorruptDataException(name() + " was abandoned");
        }
        return bytes.bytes(buffered((int) (position + written - shape.length()), length - written))
                .view();
    }
}
