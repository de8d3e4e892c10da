package io.onefold.core.internal.local;

import io.onefold.core.Chunking;
import io.onefold.core.CorruptDataException;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.format.Id;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A store's folder, locked and identified. */
public final class StoreFolder implements Closeable {
    /** What a folder may hold and still count as empty: a file system's own entries, and an interrupted creation's. */
    private static final Set<String> HARMLESS = Set.of("lost+found", ".DS_Store", StoreLock.FILE, Descriptor.DRAFT);

    private final Path path;
    private final Device device;
    private final StoreLock lock;
    private final Descriptor descriptor;

    private StoreFolder(Path path, Device device, StoreLock lock, Descriptor descriptor) {
        this.path = path;
        this.device = device;
        this.lock = lock;
        this.descriptor = descriptor;
    }

    /** Opens or creates the folder. {@code chunking} is what the user asked for, if anything. */
    public static StoreFolder open(Path path, Device device, boolean create, @Nullable Chunking chunking)
            throws IOException {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new NoSuchStoreException(path + " is a file, and a store is a folder");
        }
        List<String> entries = device.list("");
        if (!entries.contains(Descriptor.FILE)) {
            requireRoomForNewStore(path, entries, create);
            createDurably(path.toAbsolutePath());
        }
        StoreLock lock = StoreLock.acquire(path);
        try {
            Descriptor descriptor = device.list("").contains(Descriptor.FILE)
                    ? Descriptor.read(device)
                    : Descriptor.create(device, Objects.requireNonNullElse(chunking, Chunking.contentDefined()));
            if (chunking != null && !chunking.equals(descriptor.chunking())) {
                throw new OnefoldException("the store in " + path + " was made with " + descriptor.chunking()
                        + ", and cannot change to " + chunking);
            }
            return new StoreFolder(path, device, lock, descriptor);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static void requireRoomForNewStore(Path path, List<String> entries, boolean create)
            throws OnefoldException {
        if (entries.contains(PackFile.DIRECTORY) && entries.contains(StoreLock.FILE)) {
            throw new CorruptDataException(
                    path + " has packs but no " + Descriptor.FILE + ": put that file back from a copy");
        }
        if (!create) {
            throw new NoSuchStoreException("there is no store in " + path);
        }
        if (!HARMLESS.containsAll(entries)) {
            throw new NoSuchStoreException(path + " holds other files and no store: give an empty or new folder");
        }
    }

    private static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            new FolderDevice(parent).sync("");
        }
    }

    Path indexPath() {
        return path.resolve("index");
    }

    Device device() {
        return device;
    }

    Id store() {
        return descriptor.store();
    }

    public Chunking chunking() {
        return descriptor.chunking();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
