package io.onefold.core.sim;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.collect.Tracer;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.index.Database;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** An index on a {@link MemoryDevice}. It shares its disk's fate, and a crash takes some of its last batches. */
public final class MemoryDatabase implements Database {
    public static final Factory FACTORY = new Factory() {
        @Override
        public Database open(Device folder, long cacheBytes) throws IOException {
            MemoryDevice device = (MemoryDevice) folder;
            return device.step(Step.Kind.INDEX_WRITE, NAME, disk -> {
                device.requireRoom(1);
                return new MemoryDatabase(device, disk.index);
            });
        }

        @Override
        public Database openForReading(Device folder, long cacheBytes) throws IOException {
            MemoryDevice device = (MemoryDevice) folder;
            return device.step(Step.Kind.INDEX_READ, NAME, disk -> new MemoryDatabase(device, disk.index));
        }

        @Override
        public void destroy(Device folder) throws IOException {
            ((MemoryDevice) folder).step(Step.Kind.INDEX_FLUSH, NAME, disk -> disk.index = new Table());
        }
    };

    /** The name of a step in which marking reads which of a pack's copies are indexed, to spare their look-ups. */
    static final String MARKING_BY_BITS = "index, for a pack's bits";

    private static final String NAME = "index";

    /** What a disk holds of a database. */
    static final class Table {
        private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

        /** For each batch since the last flush, the batch that takes it back when applied from its end. */
        private final List<Batch> undoing = new ArrayList<>();

        private boolean damaged;

        /** Returns the value that was there. An empty one stands for none. */
        private byte[] set(byte[] key, byte[] value) {
            byte[] old = value.length == 0 ? entries.remove(key) : entries.put(key, value);
            return old == null ? new byte[0] : old;
        }

        void damage() {
            damaged = true;
        }

        Table afterCrash(RandomGenerator random) {
            Table image = new Table();
            image.entries.putAll(entries);
            image.damaged = damaged;
            int kept = Math.clamp(random.nextInt(-1, undoing.size() + 2), 0, undoing.size());
            for (Batch undo : undoing.subList(kept, undoing.size()).reversed()) {
                undo.changes().reversed().forEach(change -> image.set(change.getKey(), change.getValue()));
            }
            return image;
        }
    }

    private final MemoryDevice device;
    private final Table table;
    private volatile boolean closed;

    private MemoryDatabase(MemoryDevice device, Table table) {
        this.device = device;
        this.table = table;
    }

    private <T> T step(Step.Kind kind, MemoryDevice.Action<T> action) throws IOException {
        return step(kind, NAME, action);
    }

    private <T> T step(Step.Kind kind, String name, MemoryDevice.Action<T> action) throws IOException {
        return device.step(kind, name, disk -> {
            if (closed) {
                throw new AssertionError("a closed database was used, which crashes a real one");
            }
            if (disk.index != table) {
                throw new IOException(device.describe(NAME) + ": Input/output error");
            }
            if (table.damaged) {
                throw new CorruptDataException(device.describe(NAME) + " is damaged");
            }
            return action.on(disk);
        });
    }

    @Override
    public List<byte[]> getAll(List<byte[]> keys) throws IOException {
        return step(
                Step.Kind.INDEX_READ,
                keys.size() == 1 && keys.getFirst()[0] == 'i' && isMarking() ? MARKING_BY_BITS : NAME,
                disk -> keys.stream()
                        .map(table.entries::get)
                        .map(value -> value == null ? null : value.clone())
                        .toList());
    }

    private static boolean isMarking() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(Tracer.class.getName())));
    }

    @Override
    public void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException {
        // A real scan sees the database as it was when the scan began.
        List<Map.Entry<byte[], byte[]>> snapshot = step(Step.Kind.INDEX_READ, disk -> {
            List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
            for (Map.Entry<byte[], byte[]> entry : table.entries.tailMap(start).entrySet()) {
                byte[] key = entry.getKey();
                if (key.length < prefix.length || !Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length)) {
                    break;
                }
                found.add(Map.entry(key, entry.getValue()));
            }
            return found;
        });
        for (Map.Entry<byte[], byte[]> entry : snapshot) {
            if (!visitor.visit(entry.getKey().clone(), entry.getValue().clone())) {
                return;
            }
        }
    }

    @Override
    public void write(Batch batch) throws IOException {
        step(Step.Kind.INDEX_WRITE, disk -> {
            Batch undo = new Batch();
            for (Map.Entry<byte[], byte[]> change : batch.changes()) {
                byte[] key = change.getKey().clone();
                undo.put(key, table.set(key, change.getValue().clone()));
            }
            return table.undoing.add(undo);
        });
    }

    @Override
    public void flush() throws IOException {
        step(Step.Kind.INDEX_FLUSH, disk -> {
            device.requireRoom(1);
            table.undoing.clear();
            return null;
        });
    }

    @Override
    public void compact() throws IOException {
        flush();
    }

    @Override
    public long sizeBytes() {
        return 0;
    }

    /** Like a real one, it writes out what it can. */
    @Override
    public void close() {
        try {
            if (!closed) {
                flush();
            }
        } catch (IOException expected) {
            // The last batches stay unflushed.
        }
        closed = true;
    }
}
