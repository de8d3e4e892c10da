package io.onefold.core.sim;

import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Runs threads one at a time, in an order that a seed decides. They are virtual threads on the caller's own, so the
 * engine's real locks and futures hand over to the scheduler, and a deadlock is seen at once. Time is counted in
 * {@linkplain #tick ticks}.
 */
@SuppressWarnings("ThreadPriorityCheck") // A yield goes to this scheduler, not to the system's.
final class Scheduler {
    private static final int MAX_TICKS = 20_000_000;
    private static final int MAX_NAP_TICKS = 4000;

    /** About as long as a small collection takes. */
    private static final int RACE_TICKS = 400;

    /** How long a thread may wait for one of the JDK's own. */
    private static final int DEADLOCK_SECONDS = 10;

    interface Work {
        void run() throws IOException;
    }

    private record Ready(Runnable thread, long wakesAt) {}

    private final RandomGenerator random;
    private final int ticksPerSwitch;
    private final int ticksPerNap;
    private final ThreadFactory threads;
    private final ExecutorService own;
    private final Queue<Runnable> woken = new ArrayDeque<>();
    private final BlockingQueue<Runnable> wokenFromOutside = new LinkedBlockingQueue<>();
    private final List<Ready> ready = new ArrayList<>();
    private final List<Thread> alive = new ArrayList<>();
    private long started;
    private long now;
    private long raceEndsAt;
    private long napTicks;
    private volatile Thread carrier;
    private Throwable failure;

    Scheduler(RandomGenerator random) {
        this.random = random;
        ticksPerSwitch = 2 << random.nextInt(6);
        ticksPerNap = 30 << random.nextInt(5);
        ThreadFactory virtual = SeededThreads.on(this::wake)
                .uncaughtExceptionHandler((thread, thrown) -> failure = failure == null ? thrown : failure)
                .factory();
        threads = work -> {
            alive.add(SeededThreads.numbered(virtual.newThread(work), started++));
            return alive.getLast();
        };
        own = Executors.newThreadPerTaskExecutor(threads);
    }

    private void wake(Runnable thread) {
        boolean own =
                Thread.currentThread().isVirtual() || Thread.currentThread().equals(carrier);
        (own ? woken : wokenFromOutside).add(thread);
    }

    Workers newWorkers() {
        return new Workers(threads);
    }

    /** Runs {@code main} to its end, and throws the first failure of any thread. */
    void run(Work main) {
        carrier = Thread.currentThread();
        CompletableFuture<Boolean> done = start("main", main);
        while (failure == null && !done.isDone()) {
            Ready next = pick();
            now = Math.max(now, next.wakesAt());
            next.thread().run();
            outwaitMonitors();
            if (napTicks > 0) {
                // A thread that yields is the last to be woken.
                List<Runnable> all = new ArrayList<>(woken);
                woken.clear();
                ready.add(new Ready(all.removeLast(), now + napTicks));
                woken.addAll(all);
                napTicks = 0;
            }
        }
        if (failure != null) {
            throw new AssertionError(failure.toString(), failure);
        }
    }

    /**
     * The JDK hands a monitor over on a thread of its own, at a time that no seed decides. So nothing else runs until then,
     * and a wait for a monitor that another simulated thread holds is a deadlock.
     */
    private void outwaitMonitors() {
        while (threadsThatAreNotParked() > ready.size() + woken.size()) {
            awaitOutside().run();
        }
    }

    private long threadsThatAreNotParked() {
        alive.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        return alive.stream()
                .map(Thread::getState)
                .filter(state -> state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED)
                .count();
    }

    private Ready pick() {
        for (Runnable thread = ready.isEmpty() && woken.isEmpty() ? awaitOutside() : woken.poll();
                thread != null;
                thread = woken.poll()) {
            ready.add(new Ready(thread, now));
        }
        long due = Math.max(now, ready.stream().mapToLong(Ready::wakesAt).min().orElseThrow());
        while (true) {
            int index = random.nextInt(ready.size());
            if (ready.get(index).wakesAt() <= due) {
                return ready.remove(index);
            }
        }
    }

    private Runnable awaitOutside() {
        try {
            Runnable thread = wokenFromOutside.poll(DEADLOCK_SECONDS, TimeUnit.SECONDS);
            if (thread == null) {
                throw new AssertionError("every thread waits for another, or one for a monitor:\n" + stacks());
            }
            return thread;
        } catch (InterruptedException e) {
            throw new AssertionError("interrupted at:\n" + stacks(), e);
        }
    }

    private String stacks() {
        return alive.stream()
                .map(thread -> Arrays.stream(thread.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("io.onefold"))
                        .map(frame -> "\n  in " + frame)
                        .collect(Collectors.joining("", thread.getName(), "\n")))
                .collect(Collectors.joining());
    }

    CompletableFuture<Boolean> start(String name, Work work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        own.execute(() -> {
            Thread.currentThread().setName(name);
            try {
                work.run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            done.complete(true);
        });
        return done;
    }

    /** A point at which another thread may take over, for a moment or for long. */
    void tick() {
        if (++now % MAX_TICKS == 0) {
            throw new AssertionError("the run does not end");
        }
        if (now < raceEndsAt && random.nextInt(12) == 0) {
            nap(Chance.upTo(random, RACE_TICKS));
        } else if (random.nextInt(ticksPerNap) == 0) {
            nap();
        } else if (random.nextInt(ticksPerSwitch) == 0) {
            Thread.yield();
        }
    }

    /** Lets the others run for a while, which may be a whole collection. */
    void nap() {
        nap(Chance.upTo(random, MAX_NAP_TICKS));
    }

    /** Gives the others a head start, and then has all overtake each other often. */
    void race() {
        nap(1 + random.nextInt(RACE_TICKS));
        raceEndsAt = now + 4 * RACE_TICKS;
    }

    /** Lets the others run until they have ended or wait. */
    void awaitIdle() {
        while (!ready.isEmpty() || !woken.isEmpty()) {
            nap(MAX_NAP_TICKS);
        }
    }

    private void nap(long ticks) {
        napTicks = ticks;
        Thread.yield();
        // Before Java 24 a thread that holds a monitor does not yield.
        napTicks = 0;
    }
}
