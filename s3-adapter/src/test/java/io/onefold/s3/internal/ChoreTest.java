package io.onefold.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ChoreTest {
    @Test
    void aFailedRoundIsFollowedByTheNextAndStoppingInterruptsThat() throws InterruptedException {
        AtomicInteger rounds = new AtomicInteger();
        CountDownLatch running = new CountDownLatch(1);
        AtomicBoolean interrupted = new AtomicBoolean();
        Chore chore = new Chore("test", Duration.ZERO, Duration.ofMillis(1), () -> {
            if (rounds.incrementAndGet() == 1) {
                throw new IOException("the test fails the first round");
            }
            running.countDown();
            try {
                Thread.sleep(Duration.ofMinutes(1));
            } catch (InterruptedException e) {
                interrupted.set(true);
            }
        });
        running.await();
        chore.stop();
        chore.await(Duration.ofMinutes(2));
        assertThat(interrupted).isTrue();
        assertThat(rounds).hasValue(2);
    }
}
