package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.server.internal.cluster.work.SharedSync;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One disk's fragments of small packs. They are appended to a shared file, so that they need no file of their own and
 * concurrent ones share a sync. A file goes when all in it have been deleted. One that a crash brings back is only garbage.
 */
final class Journal {
    private static final long FULL_BYTES = 2 << 20;

    private record Key(Id pack, int index) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::pack).thenComparingInt(Key::index);
    }

    private record Slot(JournalFile file, long position, int length, Described described) {}

    private final Device device;
    private final Id store;
    private final Supplier<Id> ids;
    private final ReentrantLock lock = new ReentrantLock();
    private final NavigableMap<Key, Slot> slots = new TreeMap<>(Key.ORDER);
    private @Nullable Open open;
    private long sizeBytes;

    /** The file that is appended to. It is closed when it has been left and its last writer has synced. */
    private static final class Open {
        final JournalFile file;
        final Device.OutputFile output;
        final SharedSync sync;
        int users = 1;
        volatile boolean failed;

        Open(JournalFile file, Device.OutputFile output) {
            this.file = file;
            this.output = output;
            // A sync that fails may drop the pages that it could not write, so no later one can vouch for them.
            sync = new SharedSync(() -> {
                if (failed) {
                    throw new IOException(file.name + " could not be synced");
                }
                failed = true;
                output.sync();
                failed = false;
            });
        }
    }

    Journal(Device device, Id store, Supplier<Id> ids) throws IOException {
        this.device = device;
        this.store = store;
        this.ids = ids;
        List<JournalFile> files = new ArrayList<>();
        for (String name : device.list(JournalFile.DIRECTORY).stream().sorted().toList()) {
            Id id = Id.inFileName(name, JournalFile.SUFFIX);
            if (id != null) {
                files.add(new JournalFile(id));
                load(files.getLast());
            }
        }
        for (JournalFile file : files) {
            deleteIfDead(file);
        }
    }

    /** A deletion counts only in its own file, since files have no order and a fragment may have come back. */
    private void load(JournalFile file) throws IOException {
        Map<Key, JournalFile.Entry> kept = new LinkedHashMap<>();
        for (JournalFile.Entry entry : file.read(device, store)) {
            kept.compute(
                    new Key(entry.pack(), entry.index()),
                    (key, old) -> entry.image().length() == 0 ? null : entry);
        }
        sizeBytes += file.size;
        // What a killed process left may be only in the page cache, and must not be counted on before it is synced.
        device.sync(file.name);
        for (JournalFile.Entry entry : kept.values()) {
            if (!slots.containsKey(new Key(entry.pack(), entry.index()))) {
                note(
                        file,
                        entry.position(),
                        new Fragment(entry.pack(), entry.index(), Form.SMALL, false),
                        entry.image());
            }
        }
    }

    private @Nullable Slot note(JournalFile file, long position, Fragment fragment, Bytes image) throws IOException {
        Shape shape = Shape.decode(image, device.describe(file.name), store, fragment.pack())
                .shape();
        file.liveRecords++;
        return slots.put(
                new Key(fragment.pack(), fragment.index()),
                new Slot(file, position, image.length(), Described.of(fragment, shape)));
    }

    void add(Fragment fragment, Bytes image, Guard guard) throws IOException {
        Open written;
        Slot replaced;
        lock.lock();
        try {
            guard.check();
            written = writable();
            append(written, fragment.pack(), fragment.index(), image);
            replaced = note(written.file, written.file.size - image.length(), fragment, image);
            written.users++;
        } finally {
            lock.unlock();
        }
        boolean synced = false;
        try {
            written.sync.await();
            synced = true;
        } finally {
            lock.lock();
            try {
                release(written);
                if (replaced != null && synced) {
                    drop(replaced);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private Open writable() throws IOException {
        Open current = open;
        if (current != null && current.file.size < FULL_BYTES) {
            return current;
        }
        leave();
        JournalFile file = new JournalFile(ids.get());
        Open next = new Open(file, device.create(file.name));
        open = next;
        write(next, file.header(store));
        try {
            device.sync(JournalFile.DIRECTORY);
        } catch (IOException e) {
            leave();
            throw e;
        }
        return next;
    }

    private void append(Open target, Id pack, int index, Bytes image) throws IOException {
        write(target, target.file.record(pack, index, image));
    }

    private void write(Open target, Bytes bytes) throws IOException {
        try {
            target.output.append(bytes);
        } catch (IOException e) {
            leave();
            throw e;
        }
        target.file.size += bytes.length();
        sizeBytes += bytes.length();
    }

    private void leave() throws IOException {
        Open left = open;
        open = null;
        if (left != null) {
            release(left);
            deleteIfDead(left.file);
        }
    }

    private static void release(Open used) throws IOException {
        if (--used.users == 0) {
            used.output.close();
        }
    }

    private void drop(Slot slot) throws IOException {
        slot.file.liveRecords--;
        Open current = open;
        if (current == null || !current.file.equals(slot.file)) {
            deleteIfDead(slot.file);
        } else if (slot.file.liveRecords == 0) {
            leave();
        }
    }

    private void deleteIfDead(JournalFile file) throws IOException {
        if (file.liveRecords == 0 && device.delete(file.name)) {
            sizeBytes -= file.size;
        }
    }

    void delete(Id pack, int index, BooleanSupplier wanted) throws IOException {
        lock.lock();
        try {
            Slot slot = wanted.getAsBoolean() ? slots.remove(new Key(pack, index)) : null;
            if (slot != null) {
                drop(slot);
                Open current = open;
                if (current != null && current.file.equals(slot.file)) {
                    append(current, pack, index, Bytes.EMPTY);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** This is only remembered: after a restart, nothing new relies on the pack. */
    void confirm(Fragment fragment) {
        lock.lock();
        try {
            slots.computeIfPresent(
                    new Key(fragment.pack(), fragment.index()),
                    (key, slot) -> new Slot(
                            slot.file,
                            slot.position,
                            slot.length,
                            new Described(fragment.with(true), slot.described.cellBytes(), slot.described.length())));
        } finally {
            lock.unlock();
        }
    }

    private Optional<Slot> find(Id pack, int index) {
        lock.lock();
        try {
            return Optional.ofNullable(slots.get(new Key(pack, index)));
        } finally {
            lock.unlock();
        }
    }

    Optional<Described> describe(Id pack, int index) {
        return find(pack, index).map(Slot::described);
    }

    Bytes read(Fragment fragment, long position, int length) throws IOException {
        Slot slot = find(fragment.pack(), fragment.index())
                .filter(found -> position + length <= found.length)
                .orElseThrow(() -> new NoSuchFileException("pack " + fragment.pack()));
        return device.read(slot.file.name, slot.position + position, length);
    }

    List<Fragment> list(int firstByte) {
        lock.lock();
        try {
            return slots.tailMap(new Key(new Id((long) firstByte << 56, Long.MIN_VALUE), 0)).values().stream()
                    .map(slot -> slot.described.fragment())
                    .takeWhile(fragment -> fragment.pack().firstByte() == firstByte)
                    .toList();
        } finally {
            lock.unlock();
        }
    }

    long sizeBytes() {
        lock.lock();
        try {
            return sizeBytes;
        } finally {
            lock.unlock();
        }
    }

    void close() throws IOException {
        lock.lock();
        try {
            leave();
        } finally {
            lock.unlock();
        }
    }
}
