package io.onefold.core;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Seeded data of the kinds that take different ways through the engine. */
public final class Samples {
    public static final int KIB = 1 << 10;
    public static final int MIB = 1 << 20;

    private Samples() {}

    public static byte[] random(long seed, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    /** Words from a small vocabulary: it compresses about threefold, and no block of it recurs. */
    public static byte[] text(long seed, int size) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; ) {
            long word = random.nextInt(500) * 0x9E3779B97F4A7C15L;
            for (int letters = 3 + (int) (word >>> 61); letters > 0 && at < size; letters--, word >>>= 5) {
                bytes[at++] = (byte) (letters == 1 ? ' ' : 'a' + (word & 31) % 26);
            }
        }
        return bytes;
    }

    /** Stretches of noise, text, zeros and repeats of what came before. */
    public static byte[] mixed(long seed, int size) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; ) {
            int count = Math.min(size - at, 1 + random.nextInt(1 << random.nextInt(8, 20)));
            switch (random.nextInt(4)) {
                case 0 -> System.arraycopy(random(random.nextLong(), count), 0, bytes, at, count);
                case 1 -> System.arraycopy(text(random.nextLong(), count), 0, bytes, at, count);
                case 2 -> System.arraycopy(bytes, random.nextInt(at + 1), bytes, at, count);
                default -> {}
            }
            at += count;
        }
        return bytes;
    }

    /** A copy with a few bytes changed about every {@code distance} bytes. */
    public static byte[] edited(byte[] original, long seed, int distance) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = original.clone();
        for (int at = random.nextInt(distance); at + 8 <= bytes.length; at += 1 + random.nextInt(2 * distance)) {
            ByteBuffer.wrap(bytes).putLong(at, random.nextLong());
        }
        return bytes;
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
