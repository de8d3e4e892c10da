package io.onefold.core.internal.erasure;

/** GF(2^8) with the polynomial 0x11D. Its elements are the integers from 0 to 255, and they add by exclusive or. */
final class Field {
    static final int SIZE = 256;

    private static final int POLYNOMIAL = 0x11D;
    private static final int PERIOD = SIZE - 1;
    /** The powers of 2, twice over, so that a sum of two logarithms needs no remainder. */
    private static final int[] POWERS = new int[2 * PERIOD];

    private static final int[] LOGARITHMS = new int[SIZE];

    static {
        int power = 1;
        for (int exponent = 0; exponent < PERIOD; exponent++) {
            POWERS[exponent] = power;
            POWERS[exponent + PERIOD] = power;
            LOGARITHMS[power] = exponent;
            power <<= 1;
            if (power >= SIZE) {
                power ^= POLYNOMIAL;
            }
        }
    }

    private Field() {}

    static int multiply(int a, int b) {
        return a == 0 || b == 0 ? 0 : POWERS[LOGARITHMS[a] + LOGARITHMS[b]];
    }

    static int reciprocal(int a) {
        if (a == 0) {
            throw new ArithmeticException("zero has no reciprocal");
        }
        return POWERS[PERIOD - LOGARITHMS[a]];
    }
}
