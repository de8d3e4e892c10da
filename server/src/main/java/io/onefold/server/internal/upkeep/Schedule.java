package io.onefold.server.internal.upkeep;

import io.onefold.server.internal.node.History;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.storage.Caretaker;
import io.onefold.server.internal.storage.EmbeddedTier;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each chore when it is due, on a thread of its own, since a scrub may take days and collections must go on. */
public final class Schedule implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);
    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(2);

    private final BooleanSupplier isOurs;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final List<Thread> threads = new ArrayList<>();

    /** No work on the store starts while {@code isOurs} is false. */
    Schedule(BooleanSupplier isOurs) {
        this.isOurs = isOurs;
    }

    /**
     * An interval of zero turns that chore off.
     *
     * @param commits counts the changes to the store
     */
    public static Schedule start(
            Caretaker caretaker, LongSupplier commits, Duration collectEvery, Duration scrubEvery) {
        Schedule schedule = new Schedule(caretaker::leadsUpkeep);
        if (caretaker.logbook().last(Logbook.Event.FIRST_SERVED).isEmpty()) {
            caretaker.logbook().note(Logbook.Event.FIRST_SERVED);
        }
        schedule.add(new CollectionChore(caretaker, commits), collectEvery);
        schedule.add(new ScrubChore(caretaker), scrubEvery);
        return schedule;
    }

    /** Restores are done also if the interval is zero, since a client waits for them. */
    public void addTier(EmbeddedTier tier, Duration moveEvery) {
        add(new TransitionChore(tier), moveEvery);
        add(new RestoreChore(tier), RestoreChore.LONGEST_PAUSE);
    }

    /** Each of a cluster's nodes keeps a history of its own. */
    public void addHistory(Storage storage, History history) {
        add(new HistoryChore(storage, history), HistoryChore.INTERVAL, () -> true);
    }

    static Optional<Instant> lastDone(Logbook logbook, Logbook.Event event) {
        return logbook.last(event).or(() -> logbook.last(Logbook.Event.FIRST_SERVED));
    }

    void add(Chore chore, Duration interval) {
        add(chore, interval, isOurs);
    }

    private void add(Chore chore, Duration interval, BooleanSupplier mayRun) {
        if (!interval.isZero()) {
            threads.add(Thread.ofPlatform()
                    .name("onefold-" + chore.name())
                    .daemon()
                    .start(() -> repeat(chore, interval, mayRun)));
        }
    }

    private void repeat(Chore chore, Duration interval, BooleanSupplier mayRun) {
        Timetable timetable = new Timetable(interval);
        Duration sleep = interval.compareTo(LONGEST_SLEEP) < 0 ? interval : LONGEST_SLEEP;
        try {
            do {
                runIfDue(chore, timetable, mayRun);
            } while (!closed.await(sleep.toNanos(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException | StorageUnavailableException e) {
            LOG.debug("The background {} has stopped", chore.name(), e);
        }
    }

    private void runIfDue(Chore chore, Timetable timetable, BooleanSupplier mayRun) throws StorageUnavailableException {
        try {
            if (mayRun.getAsBoolean()
                    && timetable.isDue(
                            chore.lastDone().orElse(timetable.lastSuccess()), Instant.now(), chore.isUrgent())) {
                chore.run();
                timetable.succeeded(Instant.now());
            }
        } catch (StorageUnavailableException e) {
            throw e;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.warn(
                    "The background {} failed, and is tried again in {} s: {}",
                    chore.name(),
                    timetable.failed(Instant.now()).toSeconds(),
                    Text.printable(Failures.describe(e)));
            LOG.debug("The background {} failed", chore.name(), e);
        }
    }

    /** Waits for the chores under way, so {@linkplain Caretaker#stop stop} the caretaker first. */
    @Override
    public void close() {
        closed.countDown();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
