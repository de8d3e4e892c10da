package io.onefold.core.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Onefold;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** What all the parts of one run share. */
record World(Layout layout, RandomGenerator random, Scheduler scheduler, Journal journal) {

    static World of(long seed, Function<RandomGenerator, Layout> layout) {
        RandomGenerator random = new SplittableRandom(seed);
        return new World(layout.apply(random), random, new Scheduler(random), new Journal());
    }

    /** Runs the story. What the engine logs meanwhile goes into the journal. */
    void run(Scheduler.Work main) {
        PrintStream console = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) {
            @Override
            public void println(String line) {
                journal.note(line.substring(line.indexOf(']') + 1).strip());
            }
        });
        try {
            scheduler.run(main);
        } finally {
            System.setErr(console);
        }
    }

    Onefold open(Machine machine) throws IOException {
        return layout.open(machine, scheduler, random);
    }

    boolean oneIn(int times) {
        return Chance.oneIn(random, times);
    }
}
