package io.onefold.core.internal.erasure;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * A byte's product is the sum of the products of its two nibbles, and the sixteen products of a nibble fit in a vector.
 * The methods stay small because the compiler boxes every vector once a method outgrows its budget for inlining.
 */
final class VectorKernel implements Kernel {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final int WIDTH = BYTES.length();
    private static final int NIBBLES = 16;
    private static final byte NIBBLE_MASK = 0x0F;
    private static final byte[] LOW_PRODUCTS = nibbleProducts(0);
    private static final byte[] HIGH_PRODUCTS = nibbleProducts(4);

    private final ScalarKernel scalar = new ScalarKernel();

    /** One vector's width for each factor. */
    private static byte[] nibbleProducts(int shift) {
        byte[] products = new byte[Field.SIZE * WIDTH];
        for (int at = 0; at < products.length; at++) {
            products[at] = (byte) Field.multiply(at / WIDTH, (at % NIBBLES) << shift);
        }
        return products;
    }

    @Override
    public void add(byte[] source, byte[] target, int from, int to) {
        int end = from + BYTES.loopBound(to - from);
        for (int at = from; at < end; at += WIDTH) {
            load(target, at).lanewise(XOR, load(source, at)).intoArray(target, at);
        }
        scalar.add(source, target, end, to);
    }

    @Override
    public void addMultiple(int factor, byte[] source, byte[] target, int from, int to) {
        ByteVector lowProducts = load(LOW_PRODUCTS, factor * WIDTH);
        ByteVector highProducts = load(HIGH_PRODUCTS, factor * WIDTH);
        int end = from + BYTES.loopBound(to - from);
        for (int at = from; at < end; at += WIDTH) {
            ByteVector bytes = load(source, at);
            // x86 cannot shift single bytes. The mask drops what a wider shift brings in from the next one.
            ByteVector shifted = bytes.reinterpretAsInts().lanewise(LSHR, 4).reinterpretAsBytes();
            ByteVector low = bytes.and(NIBBLE_MASK).selectFrom(lowProducts);
            ByteVector high = shifted.and(NIBBLE_MASK).selectFrom(highProducts);
            load(target, at).lanewise(XOR, low).lanewise(XOR, high).intoArray(target, at);
        }
        scalar.addMultiple(factor, source, target, end, to);
    }

    private static ByteVector load(byte[] array, int at) {
        return ByteVector.fromArray(BYTES, array, at);
    }
}
