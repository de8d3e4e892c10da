package io.onefold.server.internal.cluster.sim;

import static java.util.Objects.requireNonNull;

import io.onefold.core.sim.SeededThreads;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Simulated time. It runs events and the steps of threads one at a time, in an order that a seed decides. The threads are
 * virtual ones on the caller's own, so the engine's real locks and futures hand over to it.
 */
final class Timeline {
    private static final long MAX_EVENTS = 30_000_000;
    private static final int MAX_JITTER_NANOS = 20_000;

    /** How long a thread may wait for one of the JDK's own. */
    private static final int MONITOR_SECONDS = 30;

    interface Work {
        void run() throws IOException;
    }

    private record Event(long at, long order, Life life, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    /** For all that is not a node: the network, the clients and the story. */
    final Life outside = new Life("outside");

    private final RandomGenerator random;
    private final Queue<Event> events = new PriorityQueue<>();
    private final BlockingQueue<Runnable> givenAMonitor = new LinkedBlockingQueue<>();
    private final Thread carrier = Thread.currentThread();
    private long now;
    private long scheduled;
    private long started;
    private Throwable failure;

    Timeline(RandomGenerator random) {
        this.random = random;
    }

    long now() {
        return now;
    }

    void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    /** Runs {@code story} to its end, and throws the first failure of any thread. */
    void run(Work story) {
        CompletableFuture<Boolean> done = outside.spawn("story", story);
        while (failure == null && !done.isDone()) {
            Event next = events.poll();
            if (next == null || scheduled > MAX_EVENTS) {
                throw new AssertionError(next == null ? "every thread waits for another" : "the run does not end");
            }
            now = next.at;
            if (next.life.thawsAt > now) {
                next.life.after(next.life.thawsAt - now + random.nextInt(MAX_JITTER_NANOS), next.action);
            } else if (!next.life.ended.isDone()) {
                next.action.run();
            }
        }
        if (failure != null) {
            throw new AssertionError(failure.toString(), failure);
        }
    }

    /** One run of one process. When it ends, its threads stop wherever they are, as a killed process's do. */
    final class Life implements Clockwork {
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();

        private final String name;
        private final Set<Thread> alive = new LinkedHashSet<>();
        // Threads without a container would be kept by the JDK until they end, which these may never do.
        private final ExecutorService threads = Executors.newThreadPerTaskExecutor(this::newThread);
        private long thawsAt;

        Life(String name) {
            this.name = name;
        }

        Thread newThread(Runnable work) {
            Strand strand = new Strand(this);
            strand.thread = SeededThreads.numbered(
                    SeededThreads.on(strand)
                            .name(name)
                            .uncaughtExceptionHandler((thread, thrown) -> fail(thrown))
                            .unstarted(work),
                    started++);
            alive.add(strand.thread);
            return strand.thread;
        }

        /** The action must not wait. */
        void after(long nanos, Runnable action) {
            events.add(new Event(now + nanos, scheduled++, this, action));
        }

        void freeze(Duration time) {
            thawsAt = now + time.toNanos();
        }

        boolean isRunning() {
            return !ended.isDone() && thawsAt <= now;
        }

        /** Any failure of the work fails the run. */
        CompletableFuture<Boolean> spawn(String thread, Work work) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            start(thread, () -> {
                try {
                    work.run();
                    done.complete(true);
                } catch (IOException e) {
                    fail(e);
                }
            });
            return done;
        }

        @Override
        public void start(String thread, Runnable work) {
            threads.execute(() -> {
                Thread.currentThread().setName(name + " " + thread);
                work.run();
            });
        }

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public boolean await(CompletableFuture<?> event, Duration limit) {
            if (!event.isDone()) {
                CompletableFuture<Boolean> woken = event.handle((result, thrown) -> true);
                after(limit.toNanos(), () -> woken.complete(false));
                woken.join();
            }
            return event.isDone();
        }

        @Override
        public void sleep(Duration time) {
            await(new CompletableFuture<>(), time);
        }

        String stacks() {
            return alive.stream()
                    .map(thread -> Arrays.stream(thread.getStackTrace())
                            .filter(frame -> frame.getClassName().startsWith("io.onefold"))
                            .map(frame -> "\n    in " + frame.getFileName() + ":" + frame.getLineNumber())
                            .collect(Collectors.joining("", "\n  " + thread.getName(), "")))
                    .collect(Collectors.joining());
        }
    }

    /** Schedules the steps of one thread. */
    private final class Strand implements Executor {
        private final Life life;
        private Thread thread;
        private boolean isDue;

        Strand(Life life) {
            this.life = life;
        }

        @Override
        public void execute(Runnable step) {
            if (Thread.currentThread().isVirtual() || Thread.currentThread().equals(carrier)) {
                isDue = true;
                life.after(1 + random.nextInt(MAX_JITTER_NANOS), () -> take(step));
            } else {
                givenAMonitor.add(step);
            }
        }

        /** The JDK hands a monitor over on a thread of its own, at a time that no seed decides. So nothing else runs until then. */
        private void take(Runnable step) {
            isDue = false;
            step.run();
            for (Thread.State state = thread.getState();
                    !isDue && (state == Thread.State.BLOCKED || state == Thread.State.RUNNABLE);
                    state = thread.getState()) {
                awaitMonitor().run();
            }
            if (thread.getState() == Thread.State.TERMINATED) {
                life.alive.remove(thread);
            }
        }

        private Runnable awaitMonitor() {
            try {
                return requireNonNull(
                        givenAMonitor.poll(MONITOR_SECONDS, TimeUnit.SECONDS),
                        () -> "a thread waits for a monitor that a simulated one holds:" + life.stacks());
            } catch (InterruptedException e) {
                throw new AssertionError("interrupted", e);
            }
        }
    }
}
