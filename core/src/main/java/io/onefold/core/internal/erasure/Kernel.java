package io.onefold.core.internal.erasure;

import io.onefold.core.internal.scan.Vectors;

/**
 * Arithmetic in the {@link Field} on runs of bytes. Each method covers the same positions of two different arrays, from
 * {@code from} up to but not including {@code to}.
 */
interface Kernel {
    /** Adds each byte of the source to that of the target. */
    void add(byte[] source, byte[] target, int from, int to);

    /** Adds {@code factor} times each byte of the source to that of the target. */
    void addMultiple(int factor, byte[] source, byte[] target, int from, int to);

    /** The vector kernel if this JVM has the module and the processor has vectors, or else the scalar one. */
    static Kernel fastest() {
        return Vectors.areFast() ? new VectorKernel() : new ScalarKernel();
    }
}
