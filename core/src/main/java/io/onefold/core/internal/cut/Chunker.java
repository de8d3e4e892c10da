package io.onefold.core.internal.cut;

import io.onefold.core.Chunking;
import io.onefold.core.internal.scan.Scanner;

/** Bounded-minimum chunking: a chunk ends, between its least and greatest size, where the hash of its last word is least. */
public final class Chunker {
    private final Chunking chunking;
    private final Scanner scanner;

    public Chunker(Chunking chunking, Scanner scanner) {
        this.chunking = chunking;
        this.scanner = scanner;
    }

    /**
     * Where the chunk that starts at {@code start} ends. {@code end} must be the end of the data, or more than
     * the greatest size away.
     */
    public int cut(byte[] data, int start, int end) {
        if (end - start <= chunking.maxBytes()) {
            return end;
        }
        int firstWord = start + chunking.minBytes() - Integer.BYTES;
        int lastWord = start + chunking.maxBytes() - Integer.BYTES;
        return scanner.leastHash(data, firstWord, lastWord + 1) + Integer.BYTES;
    }
}
