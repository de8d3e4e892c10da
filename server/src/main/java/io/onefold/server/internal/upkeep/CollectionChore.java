package io.onefold.server.internal.upkeep;

import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.storage.Caretaker;
import io.onefold.server.internal.storage.Collected;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Collects on time, and sooner when a disk is nearly full and the store has changed. */
final class CollectionChore implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(CollectionChore.class);

    private final Caretaker caretaker;
    private final LongSupplier commits;

    /** A full store commits little but deletions. What happened before this start is not known, so it counts as a change. */
    private long commitsCollected = -1;

    CollectionChore(Caretaker caretaker, LongSupplier commits) {
        this.caretaker = caretaker;
        this.commits = commits;
    }

    @Override
    public String name() {
        return "collection";
    }

    @Override
    public Optional<Instant> lastDone() {
        return Schedule.lastDone(caretaker.logbook(), Logbook.Event.COLLECTED);
    }

    @Override
    public boolean isUrgent() throws IOException {
        return commits.getAsLong() != commitsCollected && caretaker.isNearlyFull();
    }

    @Override
    public void run() throws IOException {
        long commitsBefore = commits.getAsLong();
        Collected collected = caretaker.collect(Caretaker.BACKGROUND_SHARE);
        commitsCollected = commitsBefore;
        if (collected.expired() > 0) {
            LOG.info("Lifecycle rules made {}", Text.count(collected.expired(), "deletion"));
        }
        LOG.atLevel(collected.removedBlocks() > 0 ? Level.INFO : Level.DEBUG)
                .log(
                        "A collection removed {} and freed {}",
                        Text.count(collected.removedBlocks(), "block"),
                        Text.size(collected.freedBytes()));
        collected.warnings().forEach(warning -> LOG.warn("In the collection, {}", warning));
    }
}
