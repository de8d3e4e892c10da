package io.onefold.core.internal.index;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ByteBufferGetStatus;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Buffers for looking up many keys in one call. RocksDB's simpler call for arrays reports a failed read as a missing key,
 * which would let a collection drop live blocks.
 */
final class MultiGet {
    static final int MAX_KEYS = 128;
    private static final int MAX_KEY_BYTES = 40;
    private static final int VALUE_BYTES = 120;

    private final List<ByteBuffer> keys = slices(MAX_KEY_BYTES);
    private final List<ByteBuffer> values = slices(VALUE_BYTES);

    private static List<ByteBuffer> slices(int bytesEach) {
        ByteBuffer all = ByteBuffer.allocateDirect(MAX_KEYS * bytesEach);
        return IntStream.range(0, MAX_KEYS)
                .mapToObj(i -> all.slice(i * bytesEach, bytesEach))
                .toList();
    }

    /** Adds the value of each key, or null, to {@code found}. */
    void run(RocksDB db, ReadOptions options, List<byte[]> wanted, List<byte @Nullable []> found)
            throws RocksDBException {
        for (int i = 0; i < wanted.size(); i++) {
            keys.get(i).clear().put(wanted.get(i)).flip();
            values.get(i).clear();
        }
        List<ByteBufferGetStatus> results =
                db.multiGetByteBuffers(options, keys.subList(0, wanted.size()), values.subList(0, wanted.size()));
        for (int i = 0; i < wanted.size(); i++) {
            ByteBufferGetStatus result = results.get(i);
            if (result.status.getCode() == Status.Code.NotFound) {
                found.add(null);
            } else if (result.status.getCode() == Status.Code.Ok && result.requiredSize <= VALUE_BYTES) {
                byte[] value = new byte[result.requiredSize];
                values.get(i).get(0, value);
                found.add(value);
            } else {
                // It is longer than its buffer, or this throws the failure.
                found.add(db.get(wanted.get(i)));
            }
        }
    }
}
