package io.onefold.core.internal.cut;

import io.onefold.core.Chunking;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.scan.Scanner;
import java.util.List;

/** Cuts one stream, a buffer at a time. */
public final class Cutter {
    /** A block costs about this much in the tree, the pack's table and the index. */
    public static final int MAX_LITERAL_BYTES = 256;

    private final Chunker chunker;

    public Cutter(Chunking chunking, Scanner scanner) {
        chunker = new Chunker(chunking, scanner);
    }

    /** The most that {@link #cut} leaves uncut. */
    public static int lookaheadBytes(Chunking chunking) {
        return chunking.maxBytes();
    }

    /**
     * Cuts the start of {@code data}. The next call must start with what this one left.
     *
     * @param last whether the stream ends here, so that nothing may be left
     * @return how many bytes went into {@code pieces}
     */
    public int cut(byte[] data, int length, boolean last, List<Piece> pieces) {
        int start = 0;
        while (length - start > (last ? 0 : chunker.maxBytes())) {
            int end = chunker.cut(data, start, length);
            pieces.add(new Piece(new Bytes(data, start, end - start), end - start <= MAX_LITERAL_BYTES));
            start = end;
        }
        return start;
    }
}
