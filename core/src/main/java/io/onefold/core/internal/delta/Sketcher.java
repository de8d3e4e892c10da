package io.onefold.core.internal.delta;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.scan.Scanner;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Gives a block a few super-features, each of which a similar block probably shares. As in Odess, only positions chosen
 * by content are hashed, which is what makes it cheap.
 */
public final class Sketcher {
    private static final int SUPER_FEATURES = 3;
    private static final int FEATURES_EACH = 2;
    private static final int WINDOW_BYTES = 2 * Long.BYTES;

    /** Below this a delta saves less than the features cost in the index. */
    private static final int MIN_BLOCK_BYTES = 1024;

    /** A short pattern that repeats can make every few bytes a chosen position. */
    private static final int MAX_SAMPLES = 4096;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] MULTIPLIERS = LongStream.rangeClosed(1, SUPER_FEATURES * FEATURES_EACH)
            .map(n -> mix(n) | 1)
            .toArray();

    private final Scanner scanner;

    private final Keyring keys;

    public Sketcher(Scanner scanner, Keyring keys) {
        this.keys = keys;
        this.scanner = scanner;
    }

    public List<Long> sketch(BlockInfo info, Bytes body) {
        if (body.length() < MIN_BLOCK_BYTES) {
            return List.of();
        }
        long[] least = new long[MULTIPLIERS.length];
        Arrays.fill(least, Long.MAX_VALUE);
        int samples = info.referenceCount() > 0
                ? sampleReferences(body, info.referenceCount(), least)
                : sampleContent(body, least);
        if (samples == 0) {
            return List.of();
        }
        List<Long> sketch = new ArrayList<>(SUPER_FEATURES);
        for (int group = 0; group < SUPER_FEATURES; group++) {
            long combined = group;
            for (int i = 0; i < FEATURES_EACH; i++) {
                combined = mix(combined ^ least[group * FEATURES_EACH + i]);
            }
            sketch.add(keys.blindFeature(combined) >>> (Long.SIZE - Byte.SIZE * BlockInfo.FEATURE_BYTES));
        }
        return sketch;
    }

    /** Nodes are alike if they list the same blocks, however much the tar headers between them differ. */
    private static int sampleReferences(Bytes body, int count, long[] least) {
        for (int i = 0; i < count; i++) {
            sample(body.array(), body.offset() + i * Address.BYTES, least);
        }
        return count;
    }

    private int sampleContent(Bytes body, long[] least) {
        int spacingBits = body.length() >= 16 << 10 ? 8 : body.length() >= 4 << 10 ? 6 : 4;
        int limit = Integer.MIN_VALUE + (1 << (Integer.SIZE - spacingBits));
        int end = body.end() - WINDOW_BYTES;
        int samples = 0;
        for (int at = body.offset();
                samples < MAX_SAMPLES && (at = scanner.nextHashBelow(body.array(), at, end, limit)) < end;
                at++) {
            sample(body.array(), at, least);
            samples++;
        }
        return samples;
    }

    private static void sample(byte[] data, int at, long[] least) {
        long hash = mix(mix((long) LONGS.get(data, at)) ^ (long) LONGS.get(data, at + Long.BYTES));
        for (int i = 0; i < least.length; i++) {
            least[i] = Math.min(least[i], hash * MULTIPLIERS[i]);
        }
    }

    private static long mix(long value) {
        long product = value * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 29);
    }
}
