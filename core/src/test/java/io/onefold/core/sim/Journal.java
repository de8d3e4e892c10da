package io.onefold.core.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What happened in a run, to be shown when it fails, and how often each kind of thing did. */
final class Journal {
    private final List<String> lines = new ArrayList<>();
    private final Map<String, Integer> counts = new TreeMap<>();

    void note(String line) {
        lines.add(Thread.currentThread().getName() + ": " + line);
    }

    void count(String event) {
        counts.merge(event, 1, Integer::sum);
    }

    void event(String event, Object detail) {
        count(event);
        note(event + " " + detail);
    }

    List<String> lines() {
        return lines;
    }

    Map<String, Integer> counts() {
        return counts;
    }
}
