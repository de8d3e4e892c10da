package io.onefold.server.internal.cluster.index;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A key is an address or a feature, told apart by its length, so that all of a group's keys sort together. */
public final class IndexKeys {
    private IndexKeys() {}

    static byte[] of(long feature) {
        return new ByteSink().fixed(feature, BlockInfo.FEATURE_BYTES).toArray();
    }

    static boolean isAddress(byte[] key) {
        return key.length == Address.BYTES;
    }

    /** Other keys are the shard's own. */
    static boolean isShared(byte[] key) {
        return isAddress(key) || key.length == BlockInfo.FEATURE_BYTES;
    }

    static long firstBits(byte[] key) {
        return ByteBuffer.wrap(Arrays.copyOf(key, Long.BYTES)).getLong();
    }

    public static long firstBits(Address address) {
        return firstBits(address.toBytes());
    }

    static Group groupOf(Layout layout, byte[] key) {
        return layout.groups().get(layout.numberOf(firstBits(key)));
    }

    /** A key that is before all of a span's, and after all of the span before. */
    public static byte[] startOf(Span span) {
        return new ByteSink().i32((int) (span.first() >>> Integer.SIZE)).toArray();
    }

    static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }
}
