package io.onefold.server.internal.cluster.pack;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pack that is written to a local file first, unsynced. So it takes no memory, its code is chosen when it is complete, and
 * sending it can start again under another map.
 */
public final class SpooledPack implements PackWriter, PackSource {
    private static final Logger LOG = LoggerFactory.getLogger(SpooledPack.class);

    private final PackParts parts;
    private final NodeDisk disk;
    private final Id id;
    private final String file;
    private final Device.OutputFile output;
    private final PackEncoder encoder;
    private final Publisher.Purpose purpose;
    private final AtomicBoolean removed = new AtomicBoolean();
    private volatile long size;
    private volatile @Nullable RemotePack published;

    SpooledPack(PackParts parts, NodeDisk disk, PackStyle style, Publisher.Purpose purpose) throws IOException {
        this.parts = parts;
        this.disk = disk;
        this.purpose = purpose;
        id = parts.newId();
        file = NodeDisk.DRAFTS + "/" + id;
        output = disk.changing(() -> disk.device().create(file));
        encoder = new PackEncoder(parts.tools(), parts.keys(), style, this::append, this);
    }

    private void append(Bytes bytes) throws IOException {
        size = disk.changing(() -> {
            output.append(bytes);
            return size + bytes.length();
        });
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
    public void flush() throws IOException {
        encoder.flush();
    }

    @Override
    public void finish() throws IOException {
        finish(List.of());
    }

    /** Returns the size of all the pack's fragments. */
    public long finish(List<RootRecord> roots) throws IOException {
        encoder.finish(roots);
        long diskBytes = parts.publisher().publish(this, encoder.blocks(), purpose);
        remove();
        return diskBytes;
    }

    @Override
    public void discard() {
        encoder.discard();
        remove();
    }

    private void remove() {
        try {
            if (!removed.getAndSet(true)) {
                output.close();
                disk.device().delete(file);
            }
        } catch (IOException e) {
            LOG.warn("The next start will remove {}: {}", disk.device().describe(file), e.getMessage());
        }
    }

    @Override
    public Id id() {
        return id;
    }

    @Override
    public String name() {
        return "pack " + id;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public Bytes read(long position, int length) throws IOException {
        try {
            if (!removed.get()) {
                return disk.device().read(file, position, length);
            }
        } catch (IOException e) {
            if (!removed.get()) {
                throw new StoreUnavailableException(disk.device().describe(file) + " cannot be read back: " + e, e);
            }
        }
        RemotePack remote = published != null ? published : parts.reader().open(id);
        if (remote == null) {
            throw new CorruptDataException(name() + " was abandoned or has been collected");
        }
        published = remote;
        return remote.read(position, length);
    }
}
