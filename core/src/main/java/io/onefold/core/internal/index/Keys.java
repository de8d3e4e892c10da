package io.onefold.core.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The kinds of key in the index, told apart by their first byte. */
final class Keys {
    static final byte[] HEADER = {'h'};
    static final byte[] TOTALS = {'t'};

    static final byte[] LAST_SEQUENCE = {'q'};
    static final byte[] CLEAN_SEQUENCE = {'w'};

    static final byte[] BLOCKS = {'b'};
    static final byte[] ROOTS = {'r'};
    static final byte[] SERIALS = {'s'};
    static final byte[] SCRATCH = {'x'};

    private Keys() {}

    static byte[] serial(long serial) {
        return new ByteSink().bytes(Bytes.of(SERIALS)).fixed(serial, Long.BYTES).toArray();
    }

    static byte[] scratch(Bytes key) {
        return new ByteSink().bytes(Bytes.of(SCRATCH)).bytes(key).toArray();
    }

    /** The least key after this one. */
    static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    static Address addressOf(byte[] blockKey) {
        return Address.readFrom(ByteBuffer.wrap(blockKey, 1, Address.BYTES));
    }

    static byte[] block(Address address) {
        return new ByteSink().bytes(Bytes.of(BLOCKS)).address(address).toArray();
    }

    static byte[] feature(long feature) {
        return new ByteSink().u8('f').fixed(feature, BlockInfo.FEATURE_BYTES).toArray();
    }

    /** The figures under it only steer a choice, so the start of the address is enough. */
    static byte[] baseUse(Address base) {
        return new ByteSink()
                .u8('u')
                .bytes(new Bytes(base.toBytes(), 0, Long.BYTES))
                .toArray();
    }

    static byte[] pack(Id pack) {
        return new ByteSink().u8('p').id(pack).toArray();
    }

    static byte[] holdings(Id pack) {
        return new ByteSink().u8('i').id(pack).toArray();
    }

    static byte[] packsStartingWith(int firstByte) {
        return new byte[] {'p', (byte) firstByte};
    }

    static Id packOf(byte[] key) throws CorruptDataException {
        return new ByteSource(ByteBuffer.wrap(key, 1, key.length - 1)).id();
    }

    static byte[] root(byte[] name) {
        return new ByteSink().bytes(Bytes.of(ROOTS)).bytes(Bytes.of(name)).toArray();
    }

    static String rootOf(byte[] key) {
        return new String(key, 1, key.length - 1, UTF_8);
    }

    static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }
}
