package io.onefold.server.internal.transfer;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** Counts what a transfer has done so far, and tells the user of each file that it did not simply copy. */
public final class Tally {
    private final Consumer<String> warnings;
    private final LongAdder movedBytes = new LongAdder();
    private final LongAdder objects = new LongAdder();
    private final LongAdder objectBytes = new LongAdder();
    private final LongAdder skipped = new LongAdder();
    private final LongAdder failed = new LongAdder();

    /**
     * The outcome of a transfer.
     *
     * @param objects how many were transferred whole, with {@code bytes} in them
     * @param skipped how many files were left out by rule
     */
    public record Totals(long objects, long bytes, long skipped, long failed) {}

    public Tally(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    public Totals totals() {
        return new Totals(objects.sum(), objectBytes.sum(), skipped.sum(), failed.sum());
    }

    /** The bytes moved so far, with those of unfinished objects. */
    public long movedBytes() {
        return movedBytes.sum();
    }

    void moved(int bytes) {
        movedBytes.add(bytes);
    }

    void done(long sizeBytes) {
        objects.increment();
        objectBytes.add(sizeBytes);
    }

    void warn(String message) {
        warnings.accept(message);
    }

    void skipped(String message) {
        skipped.increment();
        warn(message);
    }

    void failed(String message) {
        failed.increment();
        warn(message);
    }
}
