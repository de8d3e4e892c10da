package io.onefold.server.internal.node;

import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How much a store has held over time. Older samples are kept further apart, so that about a year fits in one small file.
 * It is only for charts: a lost or damaged file costs nothing but its samples.
 */
public final class History implements AutoCloseable {
    /** With lines of at most 50 bytes, these stay within what {@link DataFolders} reads. */
    static final int MAX_SAMPLES = 900;

    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final String FILE = "history";
    private static final Duration SAVE_EVERY = Duration.ofMinutes(5);
    private static final String LINE = "([0-9]{1,11}) ([0-9]{1,18}) ([0-9]{1,18})\r?\n";

    /** The store's size at one moment, as {@code stats} gives it. */
    public record Sample(Instant time, long givenBytes, long storedBytes) {}

    private final DataFolders folders;
    private final NavigableMap<Instant, Sample> samples = new TreeMap<>();
    private boolean isLoaded;
    private @Nullable Instant unsavedSince;

    public History(DataFolders folders) {
        this.folders = folders;
    }

    /** Oldest first. Any from after {@code now} were taken by a clock that was wrong, or is. */
    public synchronized List<Sample> until(Instant now) {
        load();
        return List.copyOf(samples.headMap(now, true).values());
    }

    public synchronized void add(Instant now, long givenBytes, long storedBytes) {
        load();
        Instant time = now.truncatedTo(ChronoUnit.SECONDS);
        samples.put(time, new Sample(time, givenBytes, storedBytes));
        thin(time);
        if (unsavedSince == null) {
            unsavedSince = time;
        } else if (Duration.between(unsavedSince, time).abs().compareTo(SAVE_EVERY) >= 0) {
            save();
        }
    }

    private void thin(Instant now) {
        long earlier = Long.MIN_VALUE;
        for (Iterator<Instant> times = samples.headMap(now).keySet().iterator(); times.hasNext(); ) {
            Instant time = times.next();
            long step = stepAt(Duration.between(time, now)).toSeconds();
            if (Math.floorDiv(earlier, step) == Math.floorDiv(time.getEpochSecond(), step)) {
                times.remove();
            } else {
                earlier = time.getEpochSecond();
            }
        }
        while (samples.size() > MAX_SAMPLES) {
            samples.remove(samples.lastKey().isAfter(now) ? samples.lastKey() : samples.firstKey());
        }
    }

    private static Duration stepAt(Duration age) {
        if (age.toHours() < 2) {
            return Duration.ofMinutes(1);
        } else if (age.toDays() < 2) {
            return Duration.ofMinutes(15);
        }
        return age.toDays() < 32 ? Duration.ofHours(4) : Duration.ofDays(1);
    }

    private void load() {
        if (isLoaded) {
            return;
        }
        isLoaded = true;
        try {
            for (DataFolders.Copy copy : folders.read(FILE).reversed()) {
                Pattern.compile("(?m)^\uFEFF?" + LINE)
                        .matcher(copy.content())
                        .results()
                        .forEach(line -> {
                            Instant time = Instant.ofEpochSecond(Long.parseLong(line.group(1)));
                            samples.put(
                                    time,
                                    new Sample(time, Long.parseLong(line.group(2)), Long.parseLong(line.group(3))));
                        });
            }
        } catch (IOException e) {
            LOG.warn("The history of the store's size starts again: {}", Failures.describe(e));
        }
    }

    private void save() {
        unsavedSince = null;
        try {
            folders.write(
                    FILE,
                    samples.values().stream()
                            .map(each ->
                                    each.time.getEpochSecond() + " " + each.givenBytes + " " + each.storedBytes + "\n")
                            .collect(Collectors.joining()));
        } catch (IOException e) {
            LOG.warn("The history of the store's size could not be recorded: {}", Failures.describe(e));
        }
    }

    @Override
    public synchronized void close() {
        if (unsavedSince != null) {
            save();
        }
    }
}
