package io.onefold.it;

import java.util.Arrays;
import java.util.SplittableRandom;

/** An object's content, which is made again from its seed whenever it is needed. */
record Body(Kind kind, long seed, int sizeBytes) {

    /** Each takes another path through the store. */
    enum Kind {
        INCOMPRESSIBLE,
        COMPRESSIBLE,
        MOSTLY_ZEROS,
        /** A few edits of content that all bodies of this kind share. */
        NEAR_COPY
    }

    static Body random(SplittableRandom random, int sizeBytes) {
        return new Body(Kind.values()[random.nextInt(Kind.values().length)], random.nextLong(), sizeBytes);
    }

    byte[] bytes() {
        byte[] bytes = new byte[sizeBytes];
        var random = new SplittableRandom(seed);
        (kind == Kind.NEAR_COPY ? new SplittableRandom(0) : random).nextBytes(bytes);
        switch (kind) {
            case INCOMPRESSIBLE -> {}
            case COMPRESSIBLE -> {
                for (int i = 0; i < sizeBytes; i++) {
                    bytes[i] &= 7;
                }
            }
            case MOSTLY_ZEROS -> Arrays.fill(bytes, sizeBytes / 8, sizeBytes - sizeBytes / 8, (byte) 0);
            case NEAR_COPY -> {
                for (int i = 0; i < sizeBytes; i += 1 + random.nextInt(300_000)) {
                    bytes[i] = (byte) random.nextInt();
                }
            }
        }
        return bytes;
    }

    boolean matches(byte[] bytes) {
        return Arrays.equals(bytes, bytes());
    }
}
