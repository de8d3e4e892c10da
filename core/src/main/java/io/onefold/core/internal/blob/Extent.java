package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** A stretch of a blob. A whole blob is one extent too, usually a node. */
public sealed interface Extent extends Blob {

    /** The bytes of a block. */
    record Data(Address address, int length, int crc) implements Extent {
        @Override
        public long size() {
            return length;
        }
    }

    /**
     * The extents listed in another block.
     *
     * @param height the most nodes on any way down, this one included
     * @param length the size of that block's body, of which {@code crc} is the checksum
     */
    record Node(Address address, long size, int height, int length, int crc) implements Extent {}

    /** Bytes that are kept in the tree itself. */
    record Literal(Bytes bytes) implements Extent {
        @Override
        public long size() {
            return bytes.length();
        }
    }

    record Zeros(long size) implements Extent {}

    /** The block that it needs, if any. */
    default List<Address> references() {
        return this instanceof Data data
                ? List.of(data.address())
                : this instanceof Node node ? List.of(node.address()) : List.of();
    }

    default int height() {
        return 0;
    }

    @Override
    default void encode(ByteArrayOutputStream bytes, List<Address> references) {
        ByteSink sink = new ByteSink();
        ExtentFormat.write(this, sink, sink, references);
        bytes.write(sink.view().array(), 0, sink.size());
    }
}
