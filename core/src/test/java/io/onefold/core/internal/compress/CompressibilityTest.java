package io.onefold.core.internal.compress;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.scan.Scanner;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompressibilityTest {
    private static final int FRAME = 256 << 10;

    private static boolean mayShrink(byte[] bytes) {
        return Compressibility.mayShrink(Bytes.of(bytes), Scanner.fastest());
    }

    @Test
    void noiseIsLeftAlone() {
        assertThat(IntStream.range(0, 200).filter(seed -> mayShrink(Samples.random(seed, FRAME))))
                .isEmpty();
    }

    @Test
    void anythingThatWouldShrinkIsTried() {
        assertThat(mayShrink(Samples.text(1, FRAME))).isTrue();
        assertThat(mayShrink(Samples.join(Samples.random(1, FRAME - 20_000), Samples.text(2, 20_000))))
                .isTrue();
        byte[] sevenBits = Samples.random(1, FRAME);
        for (int i = 0; i < FRAME; i++) {
            sevenBits[i] &= 0x7F;
        }
        assertThat(mayShrink(sevenBits)).isTrue();
        for (int period : new int[] {257, 1000, 30_001, FRAME / 2}) {
            assertThat(mayShrink(Samples.join(Collections.nCopies(FRAME / period, Samples.random(period, period))
                            .toArray(byte[][]::new))))
                    .as("noise with a period of %d", period)
                    .isTrue();
        }
    }
}
