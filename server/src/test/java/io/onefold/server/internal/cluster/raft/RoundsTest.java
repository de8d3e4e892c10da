package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class RoundsTest {
    @Test
    void thoseWhoArriveDuringARoundShareTheNext() throws Exception {
        Rounds rounds = new Rounds();
        AtomicLong begun = new AtomicLong();
        CompletableFuture<Long> release = new CompletableFuture<>();
        List<Long> results = new CopyOnWriteArrayList<>();
        List<Thread> callers = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Thread caller = Thread.ofPlatform()
                    .start(() -> Group.eventually(
                            () -> results.add(rounds.join(() -> begun.incrementAndGet() + release.join()))));
            callers.add(caller);
            Group.eventually(() -> assertThat(LockSupport.getBlocker(caller))
                    .isInstanceOfAny(Condition.class, ForkJoinPool.ManagedBlocker.class));
        }
        release.complete(0L);
        for (Thread caller : callers) {
            caller.join();
        }
        assertThat(results).containsExactlyInAnyOrder(1L, 2L, 2L, 2L);
    }
}
