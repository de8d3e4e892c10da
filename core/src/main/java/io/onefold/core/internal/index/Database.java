package io.onefold.core.internal.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sorted keys and their values. A crash loses the batches since some point after the last {@link #flush}, and keeps all
 * before it. Damage is a {@link CorruptDataException}.
 */
public interface Database extends Closeable {
    /** Keeps a database in a store's folder. */
    interface Factory {
        Database open(Device folder, long cacheBytes) throws IOException;

        /** Opens it without writing to the folder, which is full. */
        Database openForReading(Device folder, long cacheBytes) throws IOException;

        void destroy(Device folder) throws IOException;
    }

    /** Returns whether to go on. */
    interface Visitor {
        boolean visit(byte[] key, byte[] value) throws IOException;
    }

    /** Changes that are made together or not at all, in order. An empty value stands for a deletion. */
    final class Batch {
        private final List<Map.Entry<byte[], byte[]>> changes = new ArrayList<>();

        public Batch put(byte[] key, byte[] value) {
            changes.add(Map.entry(key, value));
            return this;
        }

        public Batch delete(byte[] key) {
            return put(key, new byte[0]);
        }

        public List<Map.Entry<byte[], byte[]>> changes() {
            return changes;
        }
    }

    default byte @Nullable [] get(byte[] key) throws IOException {
        return getAll(List.of(key)).getFirst();
    }

    /** Several keys at once must each be of at most 40 bytes. */
    List<byte @Nullable []> getAll(List<byte[]> keys) throws IOException;

    /** Visits the keys that start with {@code prefix}, in order, beginning at {@code start}. */
    void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException;

    void write(Batch batch) throws IOException;

    void flush() throws IOException;

    /** Gives back the room of a write-ahead log, which has every value that a key has had. */
    default void emptyLog() throws IOException {}

    /** Gives back the room of what was deleted. */
    void compact() throws IOException;

    long sizeBytes();

    @Override
    void close();
}
