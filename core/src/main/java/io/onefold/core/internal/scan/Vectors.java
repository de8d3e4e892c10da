package io.onefold.core.internal.scan;

import java.util.Set;
import jdk.incubator.vector.VectorSpecies;

/** Whether vector kernels are worth using. Only a JVM that has the module may load this class. */
public final class Vectors {
    private Vectors() {}

    /** On x86 without AVX, as in a virtual machine's default processor, the JVM emulates them far slower than plain code. */
    public static boolean areFast() {
        int bits = VectorSpecies.ofLargestShape(float.class).vectorBitSize();
        return bits >= (Set.of("amd64", "x86_64").contains(System.getProperty("os.arch")) ? 256 : 128);
    }
}
