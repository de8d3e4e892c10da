package io.onefold.core.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;

class BatchTunerTest {
    private static final long MIB = 1 << 20;

    private final BatchTuner tuner = new BatchTuner();
    private long now;

    /** Runs for this many windows at the rate that each size in MiB gives, and returns the sizes in turn; 0 is the CPU alone. */
    private List<Long> run(int windows, LongToDoubleFunction rateOfSize) {
        List<Long> sizes = new ArrayList<>();
        for (int step = 0; step < 10 * windows; step++) {
            long size = tuner.wantsCpuAlone() ? 0 : tuner.batchBytes() / MIB;
            if (sizes.isEmpty() || sizes.getLast() != size) {
                sizes.add(size);
            }
            now += BatchTuner.WINDOW_NANOS / 10;
            tuner.count((long) (rateOfSize.applyAsDouble(size) * (double) BatchTuner.WINDOW_NANOS / 10), now, 100);
        }
        return sizes;
    }

    @Test
    void itGrowsWithTheThroughputGoesBackAfterADropAndLaterFollowsAnotherLoad() {
        assertThat(run(20, size -> size <= 16 ? 10 + (double) size : 26 * 0.94))
                .containsExactly(4L, 0L, 4L, 8L, 4L, 8L, 16L, 8L, 16L, 32L, 16L, 8L, 16L);
        assertThat(run(BatchTuner.WINDOWS_BETWEEN_ROUNDS + 20, size -> size == 0 ? 1 : 40.0 / (double) size)
                        .getLast())
                .isEqualTo(1);
    }

    @Test
    void aSmallDropIsNoCauseToGoBack() {
        assertThat(run(20, size -> size == 0 ? 1 : size == 4 ? 10 : 9.9).getLast())
                .isEqualTo(8);
    }

    @Test
    void aRisingLoadIsNotTakenForTheMeritOfATrial() {
        assertThat(run(20, size -> 10 + 20 * (double) now / 1e9)).containsExactly(4L, 0L, 4L, 8L, 4L, 8L, 4L, 8L);
    }

    @Test
    void writesShorterThanAWindowAreTunedToo() {
        for (int write = 0; write < 10; write++) {
            now += 10 * BatchTuner.WINDOW_NANOS;
            for (int step = 0; step < 6; step++) {
                now += BatchTuner.WINDOW_NANOS / 10;
                tuner.count(tuner.wantsCpuAlone() ? 2 * MIB : MIB, now, 100);
            }
        }
        assertThat(tuner.wantsCpuAlone()).isTrue();
    }

    @Test
    void devicesRestWhileTheCpuAloneIsFaster() {
        assertThat(run(30, size -> size == 0 ? 11 : 10).getLast()).isZero();
        assertThat(run(BatchTuner.WINDOWS_BETWEEN_ROUNDS, size -> size == 0 ? 11 : 12)
                        .getLast())
                .isPositive();
    }
}
