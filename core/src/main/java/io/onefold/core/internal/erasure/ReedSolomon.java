package io.onefold.core.internal.erasure;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A systematic Reed-Solomon code of K data shards and M parity shards, any K of which give back the rest. It replaces
 * shards known to be lost and does not notice damaged ones, so check them first. Instances are thread-safe.
 *
 * <p>The matrix is part of the stored format. Bytes are elements of GF(2^8) with the polynomial 0x11D, where bit n is the
 * coefficient of x^n and {@code +} is exclusive or. Counting both from 0, each byte of parity shard i is the sum, over the
 * data shards j, of the byte at the same position times
 *
 * <pre>
 * P(i, j) = ((32 + i) * (32 + j)) / (32 * (32 + i + j))
 * </pre>
 *
 * <p>That is the Cauchy matrix {@code 1 / ((32 + i) + j)} with its rows and columns scaled, so every square part of it has
 * an inverse, whatever K and M are. The scaling makes the first row and column all ones: the first parity shard is the
 * exclusive or of the data, and the parity of a single data shard is copies of it.
 */
public final class ReedSolomon {
    /** The most that K + M may be. */
    public static final int MAX_SHARDS = 32;

    private static final int CAUCHY_OFFSET = 32;
    /** A tile of every shard stays in the processor's cache until all the outputs have used it. */
    private static final int TILE_BYTES = 4096;

    private static final Kernel FASTEST = Kernel.fastest();

    private final int dataShards;
    private final Kernel kernel;
    /** Each shard's factors for the data shards: the identity, and P below it. */
    private final int[][] generator;

    /** @throws IllegalArgumentException unless K is at least 1, M is at least 0 and K + M is at most 32 */
    public ReedSolomon(int dataShards, int parityShards) {
        this(dataShards, parityShards, FASTEST);
    }

    ReedSolomon(int dataShards, int parityShards, Kernel kernel) {
        if (dataShards < 1 || parityShards < 0 || parityShards > MAX_SHARDS - dataShards) {
            throw new IllegalArgumentException(
                    "erasure coding K+M needs K of 1 or more, M of 0 or more and at most %d in all, not %d+%d"
                            .formatted(MAX_SHARDS, dataShards, parityShards));
        }
        this.dataShards = dataShards;
        this.kernel = kernel;
        generator = new int[dataShards + parityShards][dataShards];
        for (int data = 0; data < dataShards; data++) {
            generator[data][data] = 1;
            for (int parity = 0; parity < parityShards; parity++) {
                generator[dataShards + parity][data] = parityFactor(parity, data);
            }
        }
    }

    private static int parityFactor(int parity, int data) {
        int numerator = Field.multiply(CAUCHY_OFFSET ^ parity, CAUCHY_OFFSET ^ data);
        int denominator = Field.multiply(CAUCHY_OFFSET, CAUCHY_OFFSET ^ parity ^ data);
        return Field.multiply(numerator, Field.reciprocal(denominator));
    }

    /**
     * Reads the first {@code length} bytes of the K data shards, and overwrites those of the M parity shards after them.
     * Each parity shard must be an array of its own.
     */
    public void encode(byte[][] shards, int length) {
        checkShape(shards, length);
        combine(
                Arrays.copyOfRange(generator, dataShards, generator.length),
                Arrays.copyOf(shards, dataShards),
                Arrays.copyOfRange(shards, dataShards, shards.length),
                length);
    }

    /**
     * Replaces each null among the K + M shards with a new array of {@code length} bytes that holds what was lost.
     *
     * @throws IllegalArgumentException if fewer than K are left, in which case nothing changes
     */
    public void reconstruct(byte[] @Nullable [] shards, int length) {
        reconstructData(shards, length);
        rebuild(shards, lost(shards, shards.length), generator, survivors(shards), length);
    }

    /** As {@link #reconstruct}, but lost parity shards stay null. */
    public void reconstructData(byte[] @Nullable [] shards, int length) {
        checkShape(shards, length);
        int[] survivors = survivors(shards);
        int[] lost = lost(shards, dataShards);
        if (lost.length > 0) {
            int[][] fromData =
                    Arrays.stream(survivors).mapToObj(i -> generator[i]).toArray(int[][]::new);
            rebuild(shards, lost, Matrices.inverse(fromData), survivors, length);
        }
    }

    private void checkShape(byte[] @Nullable [] shards, int length) {
        if (shards.length != generator.length) {
            throw new IllegalArgumentException("expected %d shards, not %d".formatted(generator.length, shards.length));
        }
        if (length < 0) {
            throw new IllegalArgumentException("the length is negative: " + length);
        }
        for (int i = 0; i < shards.length; i++) {
            byte[] shard = shards[i];
            if (shard != null && shard.length < length) {
                throw new IllegalArgumentException("shard %d has %d of %d bytes".formatted(i, shard.length, length));
            }
        }
    }

    /** The first K shards that are left, which are the cheapest to decode from. */
    private int[] survivors(byte[] @Nullable [] shards) {
        int[] survivors = IntStream.range(0, shards.length)
                .filter(i -> shards[i] != null)
                .limit(dataShards)
                .toArray();
        if (survivors.length < dataShards) {
            throw new IllegalArgumentException(
                    "%d of %d shards are left, and it takes %d".formatted(survivors.length, shards.length, dataShards));
        }
        return survivors;
    }

    private static int[] lost(byte[] @Nullable [] shards, int amongFirst) {
        return IntStream.range(0, amongFirst).filter(i -> shards[i] == null).toArray();
    }

    /** Row n of the matrix has the factors that make shard n from the survivors. */
    private void rebuild(byte[] @Nullable [] shards, int[] lost, int[][] matrix, int[] survivors, int length) {
        int[][] factors = Arrays.stream(lost).mapToObj(i -> matrix[i]).toArray(int[][]::new);
        byte[][] inputs = Arrays.stream(survivors)
                .mapToObj(i -> Objects.requireNonNull(shards[i]))
                .toArray(byte[][]::new);
        byte[][] outputs = new byte[lost.length][];
        Arrays.setAll(outputs, i -> new byte[length]);
        combine(factors, inputs, outputs, length);
        for (int i = 0; i < lost.length; i++) {
            shards[lost[i]] = outputs[i];
        }
    }

    private void combine(int[][] factors, byte[][] inputs, byte[][] outputs, int length) {
        for (int from = 0; from < length; ) {
            int to = from + Math.min(TILE_BYTES, length - from);
            for (int output = 0; output < outputs.length; output++) {
                combineTile(factors[output], inputs, outputs[output], from, to);
            }
            from = to;
        }
    }

    private void combineTile(int[] factors, byte[][] inputs, byte[] output, int from, int to) {
        int input = 0;
        if (factors[0] == 1) {
            System.arraycopy(inputs[input++], from, output, from, to - from);
        } else {
            Arrays.fill(output, from, to, (byte) 0);
        }
        for (; input < inputs.length; input++) {
            if (factors[input] == 1) {
                kernel.add(inputs[input], output, from, to);
            } else {
                kernel.addMultiple(factors[input], inputs[input], output, from, to);
            }
        }
    }
}
