package io.onefold.core.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class IdleWorkersTest {
    @Test
    void moreWorkThanThereAreThreadsCanWaitForADeviceAtOnce() throws Exception {
        int count = 5 * Workers.CORES;
        Phaser batch = new Phaser(count);
        try (Workers workers = new Workers()) {
            try {
                for (int round = 0; round < 3; round++) {
                    for (int i = 0; i < count; i++) {
                        workers.execute(() -> Workers.whileIdle(batch::arriveAndAwaitAdvance));
                    }
                    assertThat(batch.awaitAdvanceInterruptibly(round, 1, TimeUnit.MINUTES))
                            .isEqualTo(round + 1);
                }
            } finally {
                batch.forceTermination();
            }
        }
    }
}
