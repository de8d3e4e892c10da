package io.onefold.core.sim;

import io.onefold.core.StoreFullException;
import io.onefold.core.StoreLockedException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** One folder of a {@link Machine}, on a disk of its own that can be filled, harmed, unplugged and swapped. */
public final class MemoryDevice implements Device {
    private static final long CAPACITY_BYTES = 1L << 40;

    private final Machine machine;
    private final String path;
    private Disk disk;
    private boolean plugged;
    private Disk locked;
    private long freeBytes = CAPACITY_BYTES;

    MemoryDevice(Machine machine, String path, Disk disk, boolean plugged) {
        this.machine = machine;
        this.path = path;
        this.disk = disk;
        this.plugged = plugged;
    }

    MemoryDevice on(Machine image, UnaryOperator<Disk> crash) {
        MemoryDevice device = new MemoryDevice(image, path, crash.apply(disk), plugged);
        device.freeBytes = freeBytes;
        return device;
    }

    /** From now on writes use this room up, and deletions add to it. */
    public void leaveFree(long bytes) {
        synchronized (machine) {
            freeBytes = bytes;
        }
    }

    public void makeRoom() {
        leaveFree(CAPACITY_BYTES);
    }

    /** The folder vanishes, and its disk loses power. */
    public void unplug(RandomGenerator random) {
        synchronized (machine) {
            disk = disk.afterPowerCut(random);
            plugged = false;
        }
    }

    /** The folder comes back, without what was written meanwhile. */
    public void plugIn() {
        synchronized (machine) {
            plugged = true;
        }
    }

    public void replaceWithBlank() {
        synchronized (machine) {
            disk = new Disk();
            plugged = true;
        }
    }

    /** Copies the folder as it would be after a power cut. The result puts that copy in the place of a folder. */
    public Consumer<MemoryDevice> backUp(RandomGenerator random) {
        synchronized (machine) {
            Disk copy = disk.afterPowerCut(random);
            return target -> {
                synchronized (target.machine) {
                    target.disk = copy;
                }
            };
        }
    }

    public void deleteIndex() {
        synchronized (machine) {
            disk.index = new MemoryDatabase.Table();
        }
    }

    /** The index fails its checksums from now on, as a real one would that had a bit flipped. */
    public void damageIndex() {
        synchronized (machine) {
            disk.index.damage();
        }
    }

    public void flipBit(String name, long position) {
        synchronized (machine) {
            disk.find(name).flipBit(Math.toIntExact(position));
        }
    }

    /** Whether both halves of its descriptor fail their checksums. This is not a step. */
    boolean hasRuinedDescriptor() {
        synchronized (machine) {
            MemoryFile file = disk.find("onefold.store");
            if (file == null) {
                return false;
            }
            int half = file.contents().length() / 2;
            return !file.contents().slice(0, half).endsInOwnChecksum()
                    && !file.contents().slice(half, half).endsInOwnChecksum();
        }
    }

    /** It goes by the type in the file's header. This is not a step. */
    boolean isMetadataPack(String name) {
        synchronized (machine) {
            return disk.find(name).contents().buffer().slice().get("ONEFOLD".length()) == 'M';
        }
    }

    /** The files at any depth under a directory, by their whole names, with their sizes. This is not a step. */
    public List<Map.Entry<String, Integer>> files(String directory) {
        synchronized (machine) {
            return disk.under(directory).entrySet().stream()
                    .filter(entry -> entry.getValue() != Disk.DIRECTORY)
                    .map(entry -> Map.entry(
                            entry.getKey(), entry.getValue().contents().length()))
                    .toList();
        }
    }

    interface Action<T> {
        T on(Disk disk) throws IOException;
    }

    <T> T step(Step.Kind kind, String name, Action<T> action) throws IOException {
        Step step = new Step(kind, this, name);
        machine.before(step);
        T result = atOnce(name, action);
        machine.after(step);
        return result;
    }

    <T> T atOnce(String name, Action<T> action) throws IOException {
        synchronized (machine) {
            if (!plugged) {
                throw new NoSuchFileException(describe(name));
            }
            return action.on(disk);
        }
    }

    void requireRoom(long bytes) throws StoreFullException {
        if (freeBytes < bytes) {
            throw new StoreFullException("the disk of " + path + " is full");
        }
    }

    private MemoryFile existing(String name) throws NoSuchFileException {
        MemoryFile file = disk.find(name);
        if (file == null) {
            throw new NoSuchFileException(describe(name));
        }
        return file;
    }

    private MemoryFile add(String name, MemoryFile file) throws IOException {
        existing(Disk.parentOf(name));
        if (disk.find(name) != null) {
            throw new FileAlreadyExistsException(describe(name));
        }
        requireRoom(1);
        disk.change(null, name, file);
        return file;
    }

    @Override
    public Closeable lock() throws IOException {
        return atOnce(LOCK_FILE, held -> {
            if (locked == held) {
                throw new StoreLockedException("the store in " + path + " is already open");
            }
            locked = held;
            return () -> {
                synchronized (machine) {
                    locked = locked == held ? null : locked;
                }
            };
        });
    }

    @Override
    public OutputFile create(String name) throws IOException {
        return step(Step.Kind.CREATE, name, home -> new Output(name, home, add(name, new MemoryFile())));
    }

    @Override
    public Bytes read(String name, long position, int length) throws IOException {
        return step(Step.Kind.READ, name, unused -> {
            Bytes contents = existing(name).contents();
            if (position + length > contents.length()) {
                throw new EOFException(describe(name) + " ends at byte " + contents.length());
            }
            return contents.slice((int) position, length).copy();
        });
    }

    @Override
    public long size(String name) throws IOException {
        return atOnce(name, unused -> existing(name).contents().length());
    }

    @Override
    public List<String> list(String directory) {
        int start = directory.isEmpty() ? 0 : directory.length() + 1;
        synchronized (machine) {
            return !plugged || disk.find(directory) == null
                    ? List.of()
                    : disk.under(directory).keySet().stream()
                            .filter(name -> name.indexOf('/', start) < 0)
                            .map(name -> name.substring(start))
                            .toList();
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        step(Step.Kind.RENAME, from, unused -> {
            existing(Disk.parentOf(to));
            disk.change(from, to, existing(from));
            return null;
        });
    }

    @Override
    public boolean delete(String name) throws IOException {
        machine.before(new Step(Step.Kind.DELETE, this, name));
        synchronized (machine) {
            MemoryFile file = plugged ? disk.find(name) : null;
            if (file != null) {
                freeBytes += file.contents().length();
                disk.change(name, null, file);
            }
            return file != null;
        }
    }

    @Override
    public void createDirectory(String name) throws IOException {
        atOnce(name, unused -> disk.find(name) == Disk.DIRECTORY ? null : add(name, Disk.DIRECTORY));
    }

    @Override
    public void sync(String name) throws IOException {
        step(Step.Kind.SYNC, name, unused -> {
            if (existing(name) == Disk.DIRECTORY) {
                disk.sync(name);
            } else {
                existing(name).sync();
            }
            return null;
        });
    }

    @Override
    public long freeBytes() {
        synchronized (machine) {
            return plugged ? freeBytes : 0;
        }
    }

    @Override
    public long capacityBytes() {
        synchronized (machine) {
            return plugged ? CAPACITY_BYTES : 0;
        }
    }

    @Override
    public String describe(String name) {
        return name.isEmpty() ? path : path + "/" + name;
    }

    /** The engine keeps folders in hash tables, and a seed must visit them in the same order each time. */
    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof MemoryDevice that && machine == that.machine && path.equals(that.path);
    }

    @Override
    public String toString() {
        return path;
    }

    private final class Output implements OutputFile {
        private final String name;
        private final Disk home;
        private final MemoryFile file;
        private boolean closed;

        Output(String name, Disk home, MemoryFile file) {
            this.name = name;
            this.home = home;
            this.file = file;
        }

        private void requireOpen() throws IOException {
            if (closed || home != disk) {
                throw new IOException(closed ? "Stream Closed" : "Input/output error");
            }
        }

        @Override
        public void append(Bytes bytes) throws IOException {
            int half = bytes.length() / 2;
            write(bytes.slice(0, half));
            machine.before(new Step(Step.Kind.APPEND, MemoryDevice.this, name));
            write(bytes.slice(half, bytes.length() - half));
        }

        private void write(Bytes bytes) throws IOException {
            synchronized (machine) {
                requireOpen();
                requireRoom(bytes.length());
                freeBytes -= bytes.length();
                file.append(bytes);
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            machine.before(new Step(Step.Kind.TRUNCATE, MemoryDevice.this, name));
            synchronized (machine) {
                requireOpen();
                freeBytes += file.contents().length() - size;
                file.truncate(Math.toIntExact(size));
            }
        }

        @Override
        public void sync() throws IOException {
            try {
                machine.before(new Step(Step.Kind.SYNC, MemoryDevice.this, name));
            } catch (IOException e) {
                synchronized (machine) {
                    file.failSync();
                }
                throw e;
            }
            synchronized (machine) {
                requireOpen();
                file.sync();
            }
        }

        @Override
        public void close() {
            synchronized (machine) {
                closed = true;
            }
        }
    }
}
