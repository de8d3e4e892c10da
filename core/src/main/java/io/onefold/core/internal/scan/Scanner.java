package io.onefold.core.internal.scan;

/**
 * Searches over the words of an array. The word at a position is the four bytes that start there, little-endian, and its
 * hash is its signed product with {@link #MULTIPLIER}. Each search covers the positions from {@code from} up to but not
 * including {@code to}, so the array must go on for three bytes past {@code to}.
 */
public interface Scanner {
    /** Odd, so that different words have different hashes. Zeros hash to the middle, and so never attract a cut. */
    int MULTIPLIER = 0x9E3779B1;

    /** The first position with the least hash. The range must not be empty. */
    int leastHash(byte[] data, int from, int to);

    /** The first position whose hash is below {@code limit}, or {@code to}. */
    int nextHashBelow(byte[] data, int from, int to, int limit);

    /** The vector scanner if this JVM has the module and the processor has vectors, or else the scalar one. */
    static Scanner fastest() {
        return Vectors.areFast() ? new VectorScanner() : new ScalarScanner();
    }
}
