package io.onefold.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a store cuts streams into blocks. */
public final class Chunking {
    private static final int MIN_FIXED_BYTES = 4 << 10;
    private static final int MAX_FIXED_BYTES = 1 << 20;
    private static final Chunking CONTENT_DEFINED = new Chunking(32 << 10, 96 << 10);

    private final int minBytes;
    private final int maxBytes;

    private Chunking(int minBytes, int maxBytes) {
        this.minBytes = minBytes;
        this.maxBytes = maxBytes;
    }

    /** Cuts chosen by the content, 32 to 96 KiB apart, so that an insertion changes only the blocks around it. */
    public static Chunking contentDefined() {
        return CONTENT_DEFINED;
    }

    /** A cut every {@code sizeBytes}, from 4 KiB to 1 MiB. It suits images whose contents never shift. */
    public static Chunking fixed(int sizeBytes) {
        if (sizeBytes < MIN_FIXED_BYTES || sizeBytes > MAX_FIXED_BYTES) {
            throw new IllegalArgumentException("a fixed block takes 4 KiB to 1 MiB, not " + sizeBytes + " bytes");
        }
        return new Chunking(sizeBytes, sizeBytes);
    }

    /** The least distance between two cuts, apart from those that the data's end or structure forces. */
    public int minBytes() {
        return minBytes;
    }

    /** The greatest distance between two cuts. */
    public int maxBytes() {
        return maxBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Chunking that && minBytes == that.minBytes && maxBytes == that.maxBytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(minBytes, maxBytes);
    }

    @Override
    public String toString() {
        return minBytes == maxBytes ? "fixed blocks of " + maxBytes + " bytes" : "content-defined blocks";
    }
}
