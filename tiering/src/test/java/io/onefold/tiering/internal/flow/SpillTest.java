package io.onefold.tiering.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillTest {
    @ParameterizedTest
    @ValueSource(ints = {1000, 300_000, 3_000_000, 100_000_000})
    void aChannelStaysWholeWhileItsReadersWriteAnother(int limitBytes) throws IOException {
        SplittableRandom random = new SplittableRandom(limitBytes);
        long[] sums = new long[5];
        try (Spill spill = new Spill(limitBytes)) {
            for (int chunk = 0; chunk < 300; chunk++) {
                byte[] bytes = new byte[1 + random.nextInt(1 << random.nextInt(18))];
                random.nextBytes(bytes);
                sums[chunk % sums.length] += sumOf(Bytes.of(bytes));
                spill.write(0, chunk % sums.length, Bytes.of(bytes));
            }
            for (int partition = 0; partition < sums.length; partition++) {
                LongAdder sum = new LongAdder();
                spill.read(0, partition, chunk -> {
                    spill.write(1, 0, Bytes.of(new byte[50_000]));
                    sum.add(sumOf(chunk));
                });
                assertThat(sum.sum()).isEqualTo(sums[partition]);
            }
        }
    }

    /** Chunks may be joined, and come in any order. */
    private static long sumOf(Bytes chunk) {
        return IntStream.range(chunk.offset(), chunk.end())
                .mapToLong(at -> Byte.toUnsignedInt(chunk.array()[at]))
                .sum();
    }
}
