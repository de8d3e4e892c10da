package io.onefold.core.internal.check;

import io.onefold.core.DamageReport;
import java.util.ArrayList;
import java.util.List;

/** What a check has met so far. */
public final class Findings implements DamageReport {
    private final List<String> problems = new ArrayList<>();
    private final List<String> affectedNames = new ArrayList<>();
    private long checkedBytes;
    private long problemCount;
    private long repairedCount;
    private boolean readable = true;

    void checked(long bytes) {
        checkedBytes += bytes;
    }

    void problem(String description, boolean repaired) {
        problemCount++;
        repairedCount += repaired ? 1 : 0;
        if (problems.size() < MAX_LISTED) {
            problems.add(repaired ? description + " (repaired)" : description);
        }
    }

    void loss(String description) {
        readable = false;
        problem(description, false);
    }

    /** Returns whether there is room for another. */
    public boolean affects(String name) {
        affectedNames.add(name);
        return affectedNames.size() < MAX_LISTED;
    }

    @Override
    public long checkedBytes() {
        return checkedBytes;
    }

    @Override
    public long problemCount() {
        return problemCount;
    }

    @Override
    public long repairedCount() {
        return repairedCount;
    }

    @Override
    public List<String> problems() {
        return List.copyOf(problems);
    }

    @Override
    public boolean isReadable() {
        return readable;
    }

    @Override
    public List<String> affectedNames() {
        return List.copyOf(affectedNames);
    }
}
