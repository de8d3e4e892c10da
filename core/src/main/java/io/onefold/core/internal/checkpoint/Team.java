package io.onefold.core.internal.checkpoint;

import io.onefold.core.Maintenance;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The collectives that the algorithms use, made from the few that a transport gives. */
final class Team {
    private static final long ROUND_NANOS = Duration.ofMillis(500).toNanos();
    private static final int MAX_NAMED = 8;

    /** A short piece of one rank's work. */
    interface Step {
        void run() throws IOException;
    }

    final int rank;
    final int size;

    private final Collectives ranks;

    /** Hears how far this rank is with each list of steps. */
    Consumer<Maintenance.Progress> watcher = progress -> {};

    Team(Collectives ranks) {
        this.ranks = ranks;
        rank = ranks.rank();
        size = ranks.size();
    }

    /** Such as {@code rank 3} or {@code ranks 3, 5}. */
    static String describe(List<Integer> some) {
        return (some.size() == 1 ? "rank " : "ranks ")
                + some.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "))
                + (some.size() > MAX_NAMED ? " and " + (some.size() - MAX_NAMED) + " more" : "");
    }

    ByteSource allReduce(ByteSink own, Collectives.Merge merge) throws IOException {
        return new ByteSource(Bytes.of(ranks.allReduce(own.toArray(), merge)));
    }

    /** Each rank's value, in the order of the ranks. */
    List<ByteSource> allGather(ByteSink own) throws IOException {
        ByteSource all = allReduce(
                new ByteSink().varint(own.size()).bytes(own.view()),
                (lower, higher) -> new ByteSink()
                        .bytes(Bytes.of(lower))
                        .bytes(Bytes.of(higher))
                        .toArray());
        List<ByteSource> values = new ArrayList<>();
        while (values.size() < size) {
            values.add(new ByteSource(all.bytes(all.count())));
        }
        return values;
    }

    long sum(long own) throws IOException {
        return allReduce(
                        new ByteSink().fixed(own, Long.BYTES),
                        (lower, higher) -> new ByteSink()
                                .fixed(
                                        ByteBuffer.wrap(lower).getLong()
                                                + ByteBuffer.wrap(higher).getLong(),
                                        Long.BYTES)
                                .toArray())
                .fixed(Long.BYTES);
    }

    void barrier() throws IOException {
        sum(0);
    }

    /**
     * Runs each rank's steps, and returns when all are done. The ranks meet twice a second meanwhile, so that one short timeout
     * tells a dead rank from one with hours of work.
     */
    void run(String stage, List<Step> steps) throws IOException {
        int next = 0;
        do {
            for (long start = System.nanoTime(); next < steps.size() && System.nanoTime() - start < ROUND_NANOS; ) {
                steps.get(next++).run();
                watcher.accept(new Maintenance.Progress(stage, next, steps.size(), "batches"));
            }
        } while (sum(steps.size() - next) > 0);
    }

    /**
     * Like {@link #run}, with a window open on every rank from before the first step until after the last. Even after a failure, it
     * returns only once no answer is under way, since the caller goes on to close what the window uses.
     */
    void exchange(String stage, Collectives.Window window, List<Step> steps) throws IOException {
        Semaphore answers = new Semaphore(Integer.MAX_VALUE);
        ranks.expose(request -> {
            if (!answers.tryAcquire()) {
                return refuse(request);
            }
            try {
                return window.answer(request);
            } finally {
                answers.release();
            }
        });
        try {
            barrier();
            run(stage, steps);
        } catch (IOException | RuntimeException | Error e) {
            // First, or a rank that finds the window closed would give that as the cause.
            abort(ranks, e);
            throw e;
        } finally {
            ranks.expose(Team::refuse);
            answers.acquireUninterruptibly(Integer.MAX_VALUE);
        }
    }

    /** If the failure came from another rank, that rank's reason stands. Returns this one's. */
    static String abort(Collectives ranks, Throwable failure) {
        String why = switch (failure) {
            case FileSystemException e -> "it cannot use " + e.getMessage();
            case IOException e -> String.valueOf(e.getMessage());
            default -> failure.toString();
        };
        ranks.abort("rank " + ranks.rank() + " failed: " + why);
        return why;
    }

    private static byte[] refuse(byte[] request) throws IOException {
        throw new IOException("its window is closed");
    }

    ByteSource access(int other, ByteSink request) throws IOException {
        return new ByteSource(Bytes.of(ranks.access(other, request.toArray())));
    }

    /** Consecutive parts of a list. */
    static <T> List<List<T>> batches(List<T> all, int most) {
        return IntStream.range(0, Math.ceilDiv(all.size(), most))
                .mapToObj(i -> all.subList(i * most, Math.min(all.size(), (i + 1) * most)))
                .toList();
    }
}
