package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.Disk;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of this node's folders. Once a write to it has failed, it stays out until the node is started again. */
public final class NodeDisk {
    /** The file that makes a folder a node's. */
    public static final String DESCRIPTOR = Membership.NODE_FILE;

    /** For files that are being written, and that a start deletes. */
    public static final String DRAFTS = "drafts";

    private static final Logger LOG = LoggerFactory.getLogger(NodeDisk.class);
    private static final long MAX_RESERVE_BYTES = 512L << 20;
    private static final int RESERVE_DIVISOR = 8;

    final FragmentFiles files;
    final Journal journal;
    private final Id id;
    private final Device device;
    private final long capacityBytes;
    private volatile boolean failed;

    /** @param capacityBytes its weight in balancing */
    public NodeDisk(Id id, Device device, long capacityBytes, Id store, Supplier<Id> ids) throws IOException {
        this.id = id;
        this.device = device;
        this.capacityBytes = capacityBytes;
        for (String directory : List.of(Fragment.PACKS, JournalFile.DIRECTORY, DRAFTS)) {
            device.createDirectory(directory);
        }
        device.sync("");
        for (String name : device.list(DRAFTS)) {
            device.delete(DRAFTS + "/" + name);
        }
        // A killed process may have named files that a power cut would still take.
        device.sync(JournalFile.DIRECTORY);
        for (String name : device.list(Fragment.PACKS)) {
            device.sync(Fragment.PACKS + "/" + name);
        }
        device.sync(Fragment.PACKS);
        files = new FragmentFiles(device, store);
        journal = new Journal(device, store, ids);
    }

    public Id id() {
        return id;
    }

    public Device device() {
        return device;
    }

    public boolean hasFailed() {
        return failed;
    }

    /** Looks whether the folder is still there, and how full it is. */
    public Disk probe() {
        try {
            requirePresent();
        } catch (IOException expected) {
            // It has been noted.
        }
        return new Disk(
                id, capacityBytes, failed ? Disk.Health.FAILED : isFull() ? Disk.Health.FULL : Disk.Health.SOUND);
    }

    /** A folder that was emptied or unmounted must not pass for one that holds nothing. */
    void requirePresent() throws IOException {
        changing(() -> device.size(DESCRIPTOR));
    }

    boolean isFull() {
        return device.freeBytes() < Math.min(MAX_RESERVE_BYTES, device.capacityBytes() / RESERVE_DIVISOR);
    }

    /** Runs work whose failure, unless it has a name, is the disk's. */
    public <T> T changing(Task.Work<T> work) throws IOException {
        if (failed) {
            throw new StoreUnavailableException(device.describe("") + " has failed");
        }
        try {
            return work.call();
        } catch (OnefoldException named) {
            throw named;
        } catch (IOException e) {
            if (!Device.isOwnFault(e) && !(e instanceof InterruptedIOException)) {
                failed = true;
                LOG.error(
                        "{} has failed ({}). The cluster goes on without it, and rebuilds what it held.",
                        device.describe(""),
                        e.toString());
            }
            throw new StoreUnavailableException(device.describe("") + " failed: " + e, e);
        }
    }

    /** Those whose pack's id starts with that byte. */
    public List<Fragment> list(int firstByte) throws IOException {
        List<Fragment> found = new ArrayList<>(changing(() -> files.list(firstByte)));
        found.addAll(journal.list(firstByte));
        requirePresent();
        return found;
    }

    /** Deletes a pack's fragments with that index, if that is still wanted at a moment when none can arrive. */
    public void delete(Id pack, int index, BooleanSupplier wanted) throws IOException {
        changing(() -> {
            journal.delete(pack, index, wanted);
            files.delete(pack, index, wanted);
            return true;
        });
    }

    public long storedBytes() throws IOException {
        return failed ? 0 : changing(files::sizeBytes) + journal.sizeBytes();
    }

    public void close() throws IOException {
        journal.close();
    }
}
