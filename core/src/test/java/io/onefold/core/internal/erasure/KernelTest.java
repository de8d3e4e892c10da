package io.onefold.core.internal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KernelTest {
    private final List<Kernel> kernels = List.of(new ScalarKernel(), new VectorKernel());

    @Test
    void bothKernelsKnowEveryProduct() {
        byte[] everyByte = new byte[256];
        for (int value = 0; value < 256; value++) {
            everyByte[value] = (byte) value;
        }
        for (int factor = 0; factor < 256; factor++) {
            byte[] expected = new byte[256];
            for (int value = 0; value < 256; value++) {
                expected[value] = (byte) LongHand.multiply(factor, value);
            }
            for (Kernel kernel : kernels) {
                byte[] products = new byte[256];
                kernel.addMultiple(factor, everyByte, products, 0, 256);
                assertThat(products).as("factor %d", factor).isEqualTo(expected);
            }
        }
    }

    @Test
    void bothKernelsChangeExactlyTheirRange() {
        Random random = new Random(1);
        for (int length = 0; length <= 300; length++) {
            int from = random.nextInt(70);
            int to = from + length;
            int factor = random.nextInt(256);
            byte[] source = new byte[to + random.nextInt(2) * 70];
            byte[] before = new byte[source.length];
            random.nextBytes(source);
            random.nextBytes(before);
            byte[] expected = before.clone();
            for (int at = from; at < to; at++) {
                expected[at] ^= (byte) LongHand.multiply(factor ^ 1, source[at] & 0xFF);
            }
            for (Kernel kernel : kernels) {
                byte[] target = before.clone();
                kernel.add(source, target, from, to);
                kernel.addMultiple(factor, source, target, from, to);
                assertThat(target).as("length %d", length).isEqualTo(expected);
            }
        }
    }

    @Test
    void theVectorKernelIsChosenWhenTheModuleIsThere() {
        assertThat(Kernel.fastest()).isInstanceOf(VectorKernel.class);
    }

    @Test
    void theScalarKernelIsChosenWhenTheModuleIsNot() throws Exception {
        URL classes = Kernel.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader withoutVectors = new URLClassLoader(new URL[] {classes}, null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("jdk.incubator.vector.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }) {
            var fastest = withoutVectors.loadClass(Kernel.class.getName()).getMethod("fastest");
            fastest.setAccessible(true);
            assertThat(fastest.invoke(null).getClass().getName()).isEqualTo(ScalarKernel.class.getName());
        }
    }
}
