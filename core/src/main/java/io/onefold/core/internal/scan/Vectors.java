package io.onefold.core.internal.scan;

import java.util.Set;
import jdk.incubator.vector.VectorSpecies;

/** Whether vector kernels are worth using. Only where they are may their classes be loaded. */
public final class Vectors {
    private Vectors() {}

    /** On x86 without AVX, as in a virtual machine's default processor, the JVM emulates them far slower than plain code. */
    public static boolean areFast() {
        return bits() >= (Set.of("amd64", "x86_64").contains(System.getProperty("os.arch")) ? 256 : 128);
    }

    /** The width of the processor's vectors, or 0 if this JVM lacks the module. */
    public static int bits() {
        try {
            // The application's loader would open every jar to find that it is absent.
            Class.forName("jdk.incubator.vector.ByteVector", false, ClassLoader.getPlatformClassLoader());
            return VectorSpecies.ofLargestShape(float.class).vectorBitSize();
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            return 0;
        }
    }
}
