package io.onefold.core.internal.erasure;

import java.util.stream.IntStream;

/** The field's arithmetic, one bit at a time, sharing nothing with the code under test. */
final class LongHand {
    private LongHand() {}

    static int multiply(int a, int b) {
        int product = 0;
        for (int bit = 7; bit >= 0; bit--) {
            product = (product << 1) ^ ((product >> 7) * 0x11D) ^ (((b >> bit) & 1) * a);
        }
        return product;
    }

    static int divide(int dividend, int divisor) {
        return IntStream.range(0, 256)
                .filter(quotient -> multiply(quotient, divisor) == dividend)
                .findFirst()
                .orElseThrow();
    }
}
