package io.onefold.core.internal.erasure;

/** Looks each product up in the whole multiplication table. */
final class ScalarKernel implements Kernel {
    private static final byte[][] PRODUCTS = new byte[Field.SIZE][Field.SIZE];

    static {
        for (int a = 0; a < Field.SIZE; a++) {
            for (int b = 0; b < Field.SIZE; b++) {
                PRODUCTS[a][b] = (byte) Field.multiply(a, b);
            }
        }
    }

    @Override
    public void add(byte[] source, byte[] target, int from, int to) {
        for (int at = from; at < to; at++) {
            target[at] ^= source[at];
        }
    }

    @Override
    public void addMultiple(int factor, byte[] source, byte[] target, int from, int to) {
        byte[] products = PRODUCTS[factor];
        for (int at = from; at < to; at++) {
            target[at] ^= products[source[at] & 0xFF];
        }
    }
}
