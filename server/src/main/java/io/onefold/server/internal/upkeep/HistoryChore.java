package io.onefold.server.internal.upkeep;

import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.Usage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes how much the store holds. */
final class HistoryChore implements Chore {
    static final Duration INTERVAL = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(HistoryChore.class);

    private final Storage storage;
    private final History history;

    HistoryChore(Storage storage, History history) {
        this.storage = storage;
        this.history = history;
    }

    @Override
    public String name() {
        return "history";
    }

    @Override
    public void run() {
        try {
            Usage usage = storage.usage();
            if (usage.countsEveryFolder()) {
                history.add(Instant.now(), usage.givenBytes(), usage.storedBytes());
            }
        } catch (IOException e) {
            // Whatever keeps the store from answering is reported where it matters more.
            LOG.debug("The history has a gap", e);
        }
    }
}
