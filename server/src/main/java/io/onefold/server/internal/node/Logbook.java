package io.onefold.server.internal.node;

import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When a store was last collected and scrubbed. It is kept in the folders, so that restarts do not reset the schedule. */
public final class Logbook {
    private static final Logger LOG = LoggerFactory.getLogger(Logbook.class);
    private static final String FILE = "maintenance";

    /** What the logbook keeps a time for. */
    public enum Event {
        /** The schedule counts from this until the work has been done once. */
        FIRST_SERVED,
        COLLECTED,
        SCRUBBED
    }

    private final DataFolders folders;
    private final Consumer<Event> listener;
    private final Map<Event, Instant> times = new ConcurrentSkipListMap<>();

    /** A logbook that is lost or damaged only makes the schedule start again. */
    public Logbook(DataFolders folders) {
        this(folders, event -> {});
    }

    /** {@code listener} hears what is {@linkplain #note noted}. */
    public Logbook(DataFolders folders, Consumer<Event> listener) {
        this.listener = listener;
        this.folders = folders;
        try {
            folders.read(FILE).reversed().forEach(copy -> copy.content().lines().forEach(this::parse));
        } catch (IOException e) {
            LOG.warn("The times of the last collection and scrub are not known: {}", Failures.describe(e));
        }
    }

    private void parse(String line) {
        String[] fields = line.strip().split(" ", 2);
        try {
            times.put(Event.valueOf(fields[0].toUpperCase(Locale.ROOT)), Instant.parse(fields[fields.length - 1]));
        } catch (IllegalArgumentException | DateTimeException expected) {
            // Another folder's copy may have the line whole.
        }
    }

    public Optional<Instant> last(Event event) {
        return Optional.ofNullable(times.get(event));
    }

    /** Notes that the event has just happened. A full disk must not turn work that was done into a failure. */
    public void note(Event event) {
        hear(event);
        listener.accept(event);
    }

    /** The same, for what another node has done. */
    public synchronized void hear(Event event) {
        times.put(event, Instant.now().truncatedTo(ChronoUnit.MILLIS));
        StringBuilder text = new StringBuilder();
        times.forEach((name, time) -> text.append(name.name().toLowerCase(Locale.ROOT))
                .append(' ')
                .append(time)
                .append('\n'));
        try {
            folders.write(FILE, text.toString());
        } catch (IOException e) {
            LOG.warn("The time of this maintenance could not be recorded: {}", Failures.describe(e));
        }
    }
}
