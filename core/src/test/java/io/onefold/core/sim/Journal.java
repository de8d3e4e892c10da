package io.onefold.core.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What happened in a run, to be shown when it fails, and how often each kind of thing did. */
public final class Journal {
    private final List<String> lines = new ArrayList<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private long digest;

    public void witness(Step step) {
        digest = 1_000_003 * digest + Objects.hash(step.kind().name(), step.device(), step.name());
        if (step.name().equals(MemoryDatabase.MARKING_BY_BITS)) {
            count("marking by a pack's bits");
        }
    }

    /** It stands for every read and change of every disk, in order. */
    public long digest() {
        return digest;
    }

    public void note(String line) {
        lines.add(Thread.currentThread().getName() + ": " + line);
    }

    public void count(String event) {
        counts.merge(event, 1, Integer::sum);
    }

    public void event(String event, Object detail) {
        count(event);
        note(event + " " + detail);
    }

    public List<String> lines() {
        return lines;
    }

    public Map<String, Integer> counts() {
        return counts;
    }
}
