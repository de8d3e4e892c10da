package io.onefold.core.internal.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.index.IndexLease;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A stack whose older part spills into the index. */
final class AddressStack {
    private static final int HEAP_BYTES_PER_ADDRESS = 56;

    private final IndexLease spill;
    private final char name;
    private final int chunk;
    private final List<Address> top = new ArrayList<>();
    private long spilledChunks;

    /** {@code name} must differ from that of every other user of the lease's scratch space. */
    AddressStack(IndexLease spill, char name, long memoryBytes) {
        this.spill = spill;
        this.name = name;
        chunk = Math.clamp(memoryBytes / HEAP_BYTES_PER_ADDRESS / 2, 1, 1 << 15);
    }

    void push(Address address) throws IOException {
        top.add(address);
        if (top.size() >= 2 * chunk) {
            ByteSink oldest = new ByteSink(new byte[chunk * Address.BYTES]);
            top.subList(0, chunk).forEach(oldest::address);
            spill.putScratch(key(spilledChunks), oldest.toArray());
            spilledChunks++;
            top.subList(0, chunk).clear();
        }
    }

    /** Takes up to {@code count} addresses, and none only if there are none. */
    List<Address> pop(int count) throws IOException {
        if (top.isEmpty() && spilledChunks > 0) {
            ByteBuffer spilled = ByteBuffer.wrap(requireNonNull(spill.getScratch(key(spilledChunks - 1))));
            spilledChunks--;
            while (spilled.hasRemaining()) {
                top.add(Address.readFrom(spilled));
            }
        }
        List<Address> taken = top.subList(Math.max(0, top.size() - count), top.size());
        List<Address> result = new ArrayList<>(taken);
        taken.clear();
        return result;
    }

    private Bytes key(long number) {
        return new ByteSink().u8(name).varint(number).view();
    }
}
