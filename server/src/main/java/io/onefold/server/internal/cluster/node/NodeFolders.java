package io.onefold.server.internal.cluster.node;

import static java.util.Objects.requireNonNull;

import io.onefold.core.ForeignFileException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreLockedException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.server.internal.text.Failures;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a node's folders for this process, and keeps their descriptors in step. */
final class NodeFolders implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeFolders.class);
    private static final String LOG_FOLDER = "raft";

    /** The name of a file while it is written. A folder with nothing else counts as empty. */
    private static final String SCRAP = "onefold.store.tmp";

    /** One that has no descriptor yet has a new id. */
    record Folder(Path path, Device device, Id disk, NodeDescriptor.@Nullable Copy copy, boolean hasStore) {}

    private final List<Closeable> locks = new ArrayList<>();
    private final List<Folder> folders = new ArrayList<>();
    private volatile @Nullable NodeDescriptor descriptor;

    /** Leaves out a folder that cannot be read, as long as another says who the node is. */
    NodeFolders(List<Path> paths) throws IOException {
        try {
            List<IOException> failures = new ArrayList<>();
            for (Path path : paths) {
                try {
                    folders.add(lockAndLook(path));
                } catch (StoreLockedException | FormatTooNewException | NoSuchStoreException e) {
                    throw e;
                } catch (IOException e) {
                    failures.add(e);
                }
            }
            descriptor = newest();
            if (descriptor == null && !failures.isEmpty()) {
                throw failures.getFirst();
            }
            failures.forEach(e -> LOG.error("The node goes on without a folder: {}", Failures.describe(e)));
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private Folder lockAndLook(Path path) throws IOException {
        Device device = new FolderDevice(path);
        // Before the lock too, which would leave a file among somebody else's.
        look(path, device);
        locks.add(device.lock());
        return look(path, device);
    }

    private static Folder look(Path path, Device device) throws IOException {
        List<String> entries = device.list("");
        boolean hasStore = entries.contains(Membership.DESCRIPTOR_FILE);
        if (entries.contains(Membership.NODE_FILE)) {
            NodeDescriptor.Copy copy = NodeDescriptor.read(device);
            return new Folder(path, device, copy.disk(), copy, hasStore);
        }
        if (!hasStore && !Membership.isBlank(entries)) {
            throw new NoSuchStoreException(path + " holds other files and no store: give an empty or new folder");
        }
        return new Folder(path, device, Id.random(Terms.RANDOM), null, hasStore);
    }

    private @Nullable NodeDescriptor newest() throws IOException {
        NodeDescriptor newest = folders.stream()
                .flatMap(folder -> Stream.ofNullable(folder.copy))
                .map(NodeDescriptor.Copy::descriptor)
                .max(Comparator.comparingLong(NodeDescriptor::generation))
                .orElse(null);
        if (newest != null) {
            Map<Id, Path> disks = new HashMap<>();
            for (Folder folder : folders) {
                requirePartOf(newest, folder);
                Path twin = disks.put(folder.disk, folder.path);
                if (twin != null) {
                    throw new ForeignFileException(
                            folder.path + " and " + twin + " are copies of one folder: give only one");
                }
            }
        }
        return newest;
    }

    private static void requirePartOf(NodeDescriptor node, Folder folder) throws ForeignFileException {
        NodeDescriptor own = folder.copy == null ? null : folder.copy.descriptor();
        // A recovery renames the node, and may have been cut short between two folders.
        boolean fits = own == null
                ? !folder.hasStore || node.cargo() != NodeDescriptor.Cargo.NONE
                : own.terms().cluster().equals(node.terms().cluster())
                        && (own.node().equals(node.node()) || own.stage() == NodeDescriptor.Stage.TO_RECOVER);
        if (!fits) {
            throw new ForeignFileException(
                    folder.path + (own == null ? " holds a store of its own" : " belongs to " + own.describe())
                            + ", and another of the folders to " + node.describe()
                            + ": give one node's folders, or empty ones");
        }
    }

    /** Null until the node has a cluster. */
    @Nullable
    NodeDescriptor descriptor() {
        return descriptor;
    }

    NodeDescriptor identity() {
        return requireNonNull(descriptor);
    }

    List<Folder> all() {
        return folders;
    }

    List<Device> devices() {
        return folders.stream().map(Folder::device).toList();
    }

    boolean hasStore() {
        return folders.stream().anyMatch(Folder::hasStore);
    }

    Folder home() throws OnefoldException {
        return folders.stream()
                .filter(folder -> folder.disk.equals(identity().home()))
                .findAny()
                .orElseThrow(
                        () -> new OnefoldException(
                                "the folder with this node's log is missing or empty: bring it back,"
                                        + " or empty all of the node's folders and start it again, and it is rebuilt from the others"));
    }

    Path logFolder() throws OnefoldException {
        return home().path.resolve(LOG_FOLDER);
    }

    /** The id under which this node offers to found. It is kept, since the others may write it down before this node does. */
    Id candidate() throws IOException {
        Device first = folders.getFirst().device;
        if (!first.list("").contains(Membership.CANDIDATE_FILE)) {
            write(
                    first,
                    Membership.CANDIDATE_FILE,
                    new ByteSink().id(Id.random(Terms.RANDOM)).view());
        }
        return new ByteSource(first.read(Membership.CANDIDATE_FILE, 0, 2 * Long.BYTES)).id();
    }

    /** Makes these the folders of a node that has no log yet. */
    void adopt(Terms terms, Id node, String address) throws IOException {
        for (Folder folder : folders) {
            deleteTree(folder.path.resolve(LOG_FOLDER));
            RocksDatabase.LOGGED.destroy(folder.device);
        }
        boolean bringsStore = descriptor == null && hasStore();
        publish(new NodeDescriptor(
                0,
                terms,
                node,
                address,
                folders.getFirst().disk,
                NodeDescriptor.Stage.NEW,
                bringsStore ? NodeDescriptor.Cargo.TO_COPY : NodeDescriptor.Cargo.NONE));
    }

    private static void deleteTree(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (NoSuchFileException expected) {
            // There was none.
        }
    }

    /** Writes it to every folder, which makes a blank one a disk of this node. */
    synchronized void publish(NodeDescriptor changed) throws IOException {
        NodeDescriptor next = changed.inGeneration(descriptor == null ? 1 : descriptor.generation() + 1);
        for (Folder folder : folders) {
            write(folder.device, Membership.NODE_FILE, next.encode(folder.disk));
            if (folder.device.delete(Membership.CANDIDATE_FILE)) {
                folder.device.sync("");
            }
        }
        descriptor = next;
    }

    /** Writes only if some folder lacks the descriptor, so that a node with a full disk can start. */
    void bringInStep() throws IOException {
        if (!folders.stream()
                .allMatch(folder ->
                        folder.copy != null && folder.copy.descriptor().equals(descriptor))) {
            publish(identity());
        }
    }

    private static void write(Device folder, String name, Bytes content) throws IOException {
        folder.delete(SCRAP);
        try (Device.OutputFile file = folder.create(SCRAP)) {
            file.append(content);
            file.sync();
        }
        folder.rename(SCRAP, name);
        folder.sync("");
    }

    /** The size of its file system, shared with the node's other folders there. */
    long measureCapacity(Folder folder) throws IOException {
        FileStore system = Files.getFileStore(folder.path);
        int sharers = 0;
        for (Folder other : folders) {
            sharers += Files.getFileStore(other.path).equals(system) ? 1 : 0;
        }
        return folder.device.capacityBytes() / sharers;
    }

    @Override
    public void close() throws IOException {
        for (Closeable lock : locks) {
            lock.close();
        }
    }
}
