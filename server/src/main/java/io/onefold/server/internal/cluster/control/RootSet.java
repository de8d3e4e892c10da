package io.onefold.server.internal.cluster.control;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.internal.model.RootRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** All the roots, after so many changes. */
public record RootSet(long sequence, SortedMap<String, Address> targets) {
    /** Each change records them all, and they live in every node's memory. */
    public static final int MAX_ROOTS = 10_000;

    static final RootSet EMPTY = new RootSet(0, new TreeMap<>());

    public static RootSet of(RootRecord record) {
        SortedMap<String, Address> targets = new TreeMap<>();
        record.targets().forEach((name, target) -> target.ifPresent(address -> targets.put(name, address)));
        return new RootSet(record.sequence(), targets);
    }

    public RootRecord toRecord() {
        Map<String, Optional<Address>> all = new LinkedHashMap<>();
        targets.forEach((name, target) -> all.put(name, Optional.of(target)));
        return new RootRecord(sequence, all);
    }

    public boolean areAsExpected(List<RootChange> changes) {
        return changes.stream().allMatch(change -> Objects.equals(targets.get(change.name()), change.expected()));
    }

    RootSet with(List<RootChange> changes) {
        SortedMap<String, Address> next = new TreeMap<>(targets);
        changes.forEach(change -> next.compute(change.name(), (name, old) -> change.target()));
        return new RootSet(sequence + 1, next);
    }
}
