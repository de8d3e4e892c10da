package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** How extents, and the nodes that list them, are encoded. Literal bytes stand together, since that compresses better. */
public final class ExtentFormat {
    private static final int DATA = 0;
    private static final int NODE = 1;
    private static final int LITERAL = 2;
    private static final int ZEROS = 3;
    private static final int TYPE_BITS = 2;

    /** The size and the type share a number of 63 bits. */
    static final long MAX_SIZE = Long.MAX_VALUE >> TYPE_BITS;

    private ExtentFormat() {}

    static void write(Extent extent, ByteSink descriptions, ByteSink literals, List<Address> references) {
        long size = extent.size() << TYPE_BITS;
        switch (extent) {
            case Extent.Data data -> {
                descriptions.varint(size | DATA).i32(data.crc());
                references.add(data.address());
            }
            case Extent.Node node -> {
                descriptions
                        .varint(size | NODE)
                        .u8(node.height())
                        .varint(node.length())
                        .i32(node.crc());
                references.add(node.address());
            }
            case Extent.Literal literal -> {
                descriptions.varint(size | LITERAL);
                literals.bytes(literal.bytes());
            }
            case Extent.Zeros zeros -> descriptions.varint(size | ZEROS);
        }
    }

    public static Extent read(ByteSource descriptions, ByteSource literals, Iterator<Address> references)
            throws CorruptDataException {
        long head = descriptions.varint();
        long size = head >>> TYPE_BITS;
        return switch ((int) (head & ((1 << TYPE_BITS) - 1))) {
            case DATA -> new Extent.Data(next(references), withinBlock(size), descriptions.i32());
            case NODE ->
                new Extent.Node(
                        next(references),
                        size,
                        descriptions.u8(),
                        descriptions.varint(Block.MAX_BYTES),
                        descriptions.i32());
            case LITERAL -> new Extent.Literal(literals.bytes(withinBlock(size)));
            default -> new Extent.Zeros(size);
        };
    }

    static PlainBlock encodeNode(List<Extent> extents) {
        List<Address> references = new ArrayList<>();
        ByteSink descriptions = new ByteSink();
        ByteSink literals = new ByteSink(new byte[literalBytes(extents)]);
        extents.forEach(extent -> write(extent, descriptions, literals, references));
        ByteSink bytes = new ByteSink(new byte[descriptions.size() + literals.size() + Long.BYTES]);
        bytes.varint(descriptions.size()).bytes(descriptions.view()).bytes(literals.view());
        return PlainBlock.of(BlockKind.BLOB_NODE, references, bytes.view().buffer());
    }

    private static int literalBytes(List<Extent> extents) {
        int total = 0;
        for (Extent extent : extents) {
            total += extent instanceof Extent.Literal literal ? literal.bytes().length() : 0;
        }
        return total;
    }

    /** A node's extents, checked against what its parent says of it. */
    static List<Extent> children(Extent.Node node, BlockReader reader) throws IOException {
        return children(node, reader.read(node.address()));
    }

    public static List<Extent> children(Extent.Node node, PlainBlock block) throws CorruptDataException {
        if (block.kind() != BlockKind.BLOB_NODE
                || block.body().length() != node.length()
                || block.body().crc32c() != node.crc()) {
            throw mismatch(node.address());
        }
        ByteSource literals = new ByteSource(block.bytes());
        ByteSource descriptions = new ByteSource(literals.bytes(literals.count()));
        Iterator<Address> references = block.references().iterator();
        List<Extent> extents = new ArrayList<>();
        while (descriptions.remaining() > 0) {
            extents.add(read(descriptions, literals, references));
        }
        if (extents.stream().mapToLong(Extent::size).sum() != node.size()) {
            throw mismatch(node.address());
        }
        return extents;
    }

    /** Checks that a block is the one that an extent was made from. */
    static void requireMatch(Extent.Data extent, BlockInfo info) throws CorruptDataException {
        if (info.kind() != BlockKind.DATA || info.length() != extent.length() || info.crc() != extent.crc()) {
            throw mismatch(extent.address());
        }
    }

    private static CorruptDataException mismatch(Address address) {
        return new CorruptDataException("block " + address + " is not the one that its blob was written with");
    }

    private static Address next(Iterator<Address> references) throws CorruptDataException {
        if (!references.hasNext()) {
            throw new CorruptDataException("a blob has more extents than references");
        }
        return references.next();
    }

    private static int withinBlock(long size) throws CorruptDataException {
        if (size > Block.MAX_BYTES) {
            throw new CorruptDataException("an extent of " + size + " bytes cannot be in one block");
        }
        return (int) size;
    }
}
