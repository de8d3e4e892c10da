package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private final Object monitor = new Object();

    @Test
    void aMonitorThatSomeThreadOfTheJdkHoldsChangesNoOrder() throws InterruptedException {
        List<String> undisturbed = order();
        CompletableFuture<Boolean> held = new CompletableFuture<>();
        Thread outsider = Thread.ofPlatform().start(() -> {
            synchronized (monitor) {
                held.complete(true);
                new CompletableFuture<>()
                        .completeOnTimeout(true, 100, TimeUnit.MILLISECONDS)
                        .join();
            }
        });
        held.join();
        assertThat(order()).hasSize(200).isEqualTo(undisturbed);
        outsider.join();
    }

    private List<String> order() {
        Scheduler scheduler = new Scheduler(new SplittableRandom(1));
        List<String> order = new ArrayList<>();
        Scheduler.Work work = () -> {
            for (int step = 0; step < 100; step++) {
                synchronized (monitor) {
                    order.add(Thread.currentThread().getName());
                }
                scheduler.tick();
            }
        };
        scheduler.run(() -> {
            CompletableFuture<Boolean> other = scheduler.start("other", work);
            work.run();
            other.join();
        });
        return order;
    }
}
