package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.objects.internal.sorted.Entry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What a branch knows of a child: its first key, its address and its weight. Of a leaf it also knows a 16-bit hash of
 * each key, so that writing a new key, which must first look for an old one, almost never reads a leaf.
 */
record Pointer(Entry entry) {
    private static final int HASHES_OFFSET = Integer.BYTES;

    static Pointer to(Node node, Address address) {
        ByteBuffer value = ByteBuffer.allocate(HASHES_OFFSET + (node.isLeaf() ? node.size() * Short.BYTES : 0));
        value.putInt(node.weightBytes());
        for (int i = 0; value.hasRemaining(); i++) {
            value.putShort(hash(node.key(i)));
        }
        return new Pointer(Entry.of(node.key(0), value.array(), List.of(address)));
    }

    static boolean isValid(Entry entry) {
        return entry.references().size() == 1 && entry.value().length >= HASHES_OFFSET;
    }

    Address address() {
        return entry.references().getFirst();
    }

    /** About what the child takes on the heap once it is read. */
    int weightBytes() {
        return ByteBuffer.wrap(entry.value()).getInt();
    }

    /** False only if the child, which must be a leaf, lacks {@code key}. */
    boolean mayHold(byte[] key) {
        short hash = hash(key);
        byte[] value = entry.value();
        for (int i = HASHES_OFFSET; i + 1 < value.length; i += Short.BYTES) {
            if (value[i + 1] == (byte) hash && value[i] == (byte) (hash >> 8)) {
                return true;
            }
        }
        return false;
    }

    private static short hash(byte[] key) {
        CRC32C crc = new CRC32C();
        crc.update(key);
        return (short) crc.getValue();
    }
}
