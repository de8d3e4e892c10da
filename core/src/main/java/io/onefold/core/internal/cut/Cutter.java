package io.onefold.core.internal.cut;

import io.onefold.core.Chunking;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.scan.Scanner;
import java.util.List;

/**
 * Cuts one stream, a buffer at a time. Tar headers and padding become literals, and each member starts a fresh chunk, so
 * a file deduplicates whatever the archive says about it (HYDRAstor's marker filtering).
 *
 * <p>Headers are sought everywhere, inside members too. That one rule covers an archive that is nested, damaged, cut
 * short, surrounded by other data or entered halfway, and a member whose true size only a pax attribute gives. A wrong
 * guess costs a cut, never a byte.
 */
public final class Cutter {
    /** A block costs about this much in the tree, the pack's table and the index. */
    public static final int MAX_LITERAL_BYTES = 256;

    /** Longer names and attributes than this are cut like content. */
    private static final int MAX_DESCRIPTION_BYTES = 16 << 10;

    private final Chunking chunking;
    private final Chunker chunker;

    /** What is left of the current member, in the order in which it comes. All zero outside a member. */
    private boolean inSparseMap;

    private long contentLeft;
    private int literalLeft;

    public Cutter(Chunking chunking, Scanner scanner) {
        this.chunking = chunking;

        chunker = new Chunker(chunking, scanner);
    }

    /** The most that {@link #cut} leaves uncut. */
    public static int lookaheadBytes(Chunking chunking) {
        return chunking.maxBytes() + TarHeader.BYTES;
    }

    /**
     * Cuts the start of {@code data}. The next call must start with what this one left.
     *
     * @param last whether the stream ends here, so that nothing may be left
     * @return how many bytes went into {@code pieces}
     */
    public int cut(byte[] data, int length, boolean last, List<Piece> pieces) {
        int start = 0;
        while (length - start > (last ? 0 : lookaheadBytes(chunking))) {
            Piece piece = chunking.minBytes() == chunking.maxBytes()
                    ? content(data, start, chunker.cut(data, start, length))
                    : next(data, start, length);
            pieces.add(piece);
            start = piece.bytes().end();
        }
        return start;
    }

    private Piece next(byte[] data, int start, int length) {
        if (inSparseMap && length - start >= TarHeader.BYTES) {
            inSparseMap = TarHeader.sparseMapGoesOn(data, start) && TarHeader.parse(data, start, length) == null;
            return literal(data, start, TarHeader.BYTES);
        }
        if (contentLeft == 0 && literalLeft > 0) {
            Piece rest = literal(data, start, Math.min(literalLeft, length - start));
            literalLeft = 0;
            return rest;
        }
        TarHeader header = TarHeader.parse(data, start, length);
        if (header != null) {
            boolean literal = header.describesNext() && header.contentBytes() <= MAX_DESCRIPTION_BYTES;
            inSparseMap = header.sparseMapFollows();
            contentLeft = literal ? 0 : header.contentBytes();
            literalLeft = header.paddingBytes() + (literal ? (int) header.contentBytes() : 0);
            return literal(data, start, TarHeader.BYTES);
        }
        int end = chunker.cut(data, start, contentLeft == 0 ? length : (int) Math.min(length, start + contentLeft));
        int nextHeader = TarHeader.find(data, start + 1, end, length);
        if (nextHeader < end) {
            // The member's size was unknown or wrong, so the zeros before the header are taken for its padding.
            end = withoutPadding(data, start, nextHeader);
            contentLeft = 0;
            literalLeft = nextHeader - end;
        } else if (contentLeft > 0) {
            contentLeft -= end - start;
        }
        return content(data, start, end);
    }

    private static int withoutPadding(byte[] data, int start, int end) {
        int contentEnd = end;
        while (contentEnd > start + 1 && end - contentEnd < TarHeader.BYTES - 1 && data[contentEnd - 1] == 0) {
            contentEnd--;
        }
        return contentEnd;
    }

    private static Piece literal(byte[] data, int start, int length) {
        return new Piece(new Bytes(data, start, length), true);
    }

    private static Piece content(byte[] data, int start, int end) {
        return new Piece(new Bytes(data, start, end - start), end - start <= MAX_LITERAL_BYTES);
    }
}
