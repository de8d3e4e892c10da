package io.onefold.core.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScannerTest {
    private final Scanner vector = new VectorScanner();
    private final Scanner scalar = new ScalarScanner();

    private static int hash(byte[] data, int at) {
        return ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).getInt(at) * 0x9E3779B1;
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void bothScannersAnswerAsTheDefinitionDoes(int seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 400; round++) {
            byte[] data = Samples.mixed(random.nextLong(), 5 + random.nextInt(1 << random.nextInt(3, 17)));
            if (round % 3 == 0) {
                // Few distinct words, so that ties are everywhere.
                for (int i = 0; i < data.length; i++) {
                    data[i] &= 1;
                }
            }
            int to = random.nextBoolean() ? data.length - 3 : random.nextInt(1, data.length - 2);
            int from = random.nextInt(to);
            int least = IntStream.range(from, to)
                    .reduce((best, at) -> hash(data, at) < hash(data, best) ? at : best)
                    .orElseThrow();
            int limit = Integer.MIN_VALUE + random.nextInt(1 << random.nextInt(10, 31));
            int below = IntStream.range(from, to)
                    .filter(at -> hash(data, at) < limit)
                    .findFirst()
                    .orElse(to);
            for (Scanner scanner : List.of(scalar, vector)) {
                assertThat(scanner.leastHash(data, from, to))
                        .as("round %d", round)
                        .isEqualTo(least);
                assertThat(scanner.nextHashBelow(data, from, to, limit))
                        .as("round %d", round)
                        .isEqualTo(below);
            }
        }
    }

    @Test
    void theVectorScannerIsChosenWhenTheModuleIsThere() {
        assertThat(Scanner.fastest()).isInstanceOf(VectorScanner.class);
    }
}
