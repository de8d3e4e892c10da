package io.onefold.server.internal.cluster.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.core.sim.Chance;
import io.onefold.core.sim.Journal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** What all the parts of one run share. */
final class World {
    static final boolean NOTES_STEPS = Boolean.getBoolean("onefold.sim.steps");
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    final RandomGenerator random;
    final Timeline time;
    final Weather weather;
    final Journal journal = new Journal();

    private CompletableFuture<Boolean> nextLandmark = new CompletableFuture<>();

    World(long seed) {
        random = new SplittableRandom(seed);
        time = new Timeline(random);
        weather = new Weather(random);
    }

    /** Runs the story. What the nodes log goes into the journal, and an exception that they did not expect fails the run. */
    void run(Timeline.Work story) {
        PrintStream console = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) {
            @Override
            public void println(String line) {
                note(line.substring(line.indexOf(']') + 1).strip());
            }

            @Override
            public void println(Object traced) {
                note(String.valueOf(traced));
                if (traced instanceof RuntimeException bug) {
                    time.fail(bug);
                }
            }
        });
        try {
            time.run(story);
        } finally {
            System.setErr(console);
        }
    }

    void note(String line) {
        journal.note(time.now() / 1000 + " us: " + line);
    }

    void event(String event, Object detail) {
        journal.count(event);
        note(event + " " + detail);
    }

    boolean oneIn(int times) {
        return Chance.oneIn(random, times);
    }

    <T> T among(List<T> choices) {
        return Chance.among(random, choices);
    }

    Id newId() {
        return Id.random(random);
    }

    Duration upTo(int seconds) {
        return Duration.ofMillis(Chance.upTo(random, 1000 * seconds));
    }

    void sleep(Duration length) {
        time.outside.sleep(length);
    }

    /** Says that a collection, a move or a repair has taken a step. */
    void landmark() {
        CompletableFuture<Boolean> passed = nextLandmark;
        nextLandmark = new CompletableFuture<>();
        passed.complete(true);
    }

    /** Waits for any time, or until some step of the work under way, where a race is likeliest. */
    void dawdle() {
        if (oneIn(3)) {
            sleep(upTo(4));
            return;
        }
        awaitLandmarks(random.nextInt(1, 26));
    }

    /** Gives up when none comes for a second. */
    void awaitLandmarks(int count) {
        int left = count;
        while (left > 0 && time.outside.await(nextLandmark, Duration.ofSeconds(1))) {
            left--;
        }
    }

    void await(String what, Task.Work<Boolean> condition) throws IOException {
        long deadline = time.outside.after(PATIENCE);
        while (!condition.call()) {
            if (time.outside.isPast(deadline)) {
                throw new AssertionError("it takes more than " + PATIENCE.toMinutes() + " minutes until " + what);
            }
            sleep(POLL);
        }
    }
}
