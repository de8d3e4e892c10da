package io.onefold.server.internal.cli;

import io.onefold.core.Maintenance;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows a person the stage that a command is in, with its rate and the time left. A thread of its own draws the line, so a terminal
 * that is not being read holds up no work. Closing erases the line, and the next report brings it back.
 */
final class Progress implements Consumer<Maintenance.Progress>, AutoCloseable {
    private static final long PERIOD_MILLIS = 250;

    private final StandardError err;
    private final BooleanSupplier isWanted;
    private @Nullable Line line;

    /** Work that has to be asked how far it is. */
    interface Source {
        Optional<Maintenance.Progress> poll() throws IOException;
    }

    Progress(StandardError err, BooleanSupplier isWanted) {
        this.err = err;
        this.isWanted = isWanted;
    }

    /** If not, nothing need be counted for it. */
    boolean isWanted() {
        return isWanted.getAsBoolean();
    }

    @Override
    public void accept(Maintenance.Progress step) {
        if (isWanted()) {
            show(step);
        }
    }

    /** Follows one of a store's jobs, which may be a server's. */
    Progress ofJob(String stage, Storage storage, JobKind job) {
        return following(stage, () -> storage.progressOf(job));
    }

    /** {@code totalBytes} gives 0 while that is not known. */
    Progress ofBytes(String stage, LongSupplier doneBytes, LongSupplier totalBytes) {
        return following(
                stage,
                () -> Optional.of(
                        new Maintenance.Progress(stage, doneBytes.getAsLong(), totalBytes.getAsLong(), "bytes")));
    }

    /** Hands a listing's pages to {@code work}. For a person, it first counts them. */
    <T> void forAll(String stage, String unit, Listing.Source<T> listing, Listing.Handler<T> work) throws IOException {
        LongAdder total = new LongAdder();
        LongAdder done = new LongAdder();
        if (isWanted()) {
            listing.forAll(page -> {
                total.add(page.size());
                accept(new Maintenance.Progress("counting", total.sum(), 0, unit));
            });
            close();
        }
        accept(new Maintenance.Progress(stage, 0, total.sum(), unit));
        listing.forAll(page -> {
            work.accept(page);
            done.add(page.size());
            accept(new Maintenance.Progress(stage, done.sum(), total.sum(), unit));
        });
    }

    /** Shows {@code stage} until the source has something to tell. */
    private Progress following(String stage, Source source) {
        if (isWanted()) {
            show(Maintenance.Progress.of(stage)).source = source;
        }
        return this;
    }

    private synchronized Line show(Maintenance.Progress step) {
        if (line == null) {
            line = new Line(step);
            line.painter.start();
        }
        line.note(step);
        return line;
    }

    @Override
    public void close() {
        Line shown;
        synchronized (this) {
            shown = line;
            line = null;
        }
        if (shown != null) {
            shown.closed.countDown();
            Terminal.awaitBriefly(shown.painter);
        }
    }

    private final class Line {
        final CountDownLatch closed = new CountDownLatch(1);
        final Thread painter =
                Thread.ofPlatform().name("onefold-progress").daemon().unstarted(this::paint);
        volatile Source source = Optional::empty;

        private Maintenance.Progress first;
        private Maintenance.Progress latest;
        private long firstNanos = System.nanoTime();

        Line(Maintenance.Progress step) {
            first = step;
            latest = step;
        }

        synchronized void note(Maintenance.Progress step) {
            if (!step.stage().equals(first.stage())
                    || !step.unit().equals(first.unit())
                    || step.done() < first.done()) {
                first = step;
                firstNanos = System.nanoTime();
            }
            latest = step;
        }

        private synchronized String text() {
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - firstNanos);
            return ProgressText.of(
                    latest, millis < PERIOD_MILLIS ? 0 : 1000.0 * (latest.done() - first.done()) / millis);
        }

        private void paint() {
            try {
                do {
                    poll();
                    err.showStatus(text());
                } while (!closed.await(PERIOD_MILLIS, TimeUnit.MILLISECONDS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                err.showStatus("");
            }
        }

        private void poll() {
            try {
                source.poll().ifPresent(this::note);
            } catch (IOException e) {
                // The work itself will meet this, and report it.
            }
        }
    }
}
