package io.onefold.server.internal.upkeep;

import io.onefold.core.DamageReport;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.storage.Caretaker;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Reads the whole store, and mends what has decayed. A log is no place for names, so it leaves those to {@code verify}. */
final class ScrubChore implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(ScrubChore.class);
    private static final int MAX_LOGGED_PROBLEMS = 20;

    private final Caretaker caretaker;

    ScrubChore(Caretaker caretaker) {
        this.caretaker = caretaker;
    }

    @Override
    public String name() {
        return "scrub";
    }

    @Override
    public Optional<Instant> lastDone() {
        return Schedule.lastDone(caretaker.logbook(), Logbook.Event.SCRUBBED);
    }

    @Override
    public void run() throws IOException {
        DamageReport report = caretaker.scrub(Caretaker.BACKGROUND_SHARE);
        report.problems().stream()
                .limit(MAX_LOGGED_PROBLEMS)
                .forEach(problem -> LOG.warn("{}", Text.printable(problem)));
        LOG.atLevel(report.problemCount() > report.repairedCount() ? Level.WARN : Level.INFO)
                .log(
                        "A scrub checked {}, met {} and repaired {}",
                        Text.size(report.checkedBytes()),
                        Text.count(report.problemCount(), "problem"),
                        report.repairedCount());
        if (!report.isReadable()) {
            LOG.error("Some data cannot be read: 'onefold verify' names the objects");
        }
    }
}
