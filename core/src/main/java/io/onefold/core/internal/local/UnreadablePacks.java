package io.onefold.core.internal.local;

import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.PackTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The packs that recovery could not read. One drops out when the index comes to know it. */
final class UnreadablePacks {
    private final Map<Id, UnreadablePack> packs = new ConcurrentHashMap<>();

    /** What a later rebuild could not read may have been a pack that was only half published at that moment. */
    private volatile Set<Id> atStart = Set.of();

    void addAll(List<UnreadablePack> found) {
        found.forEach(pack -> packs.put(pack.id(), pack));
    }

    /** Notes that writes may begin. */
    void endStart() {
        atStart = Set.copyOf(packs.keySet());
    }

    List<UnreadablePack> list(PackTable indexed) throws IOException {
        for (Id pack : List.copyOf(packs.keySet())) {
            if (indexed.find(pack) != null) {
                packs.remove(pack);
            }
        }
        return List.copyOf(packs.values());
    }

    /** One that may hide the latest changes. Every commit asks this. */
    Optional<Id> anyThatMayHoldRoots(PackTable indexed) throws IOException {
        for (UnreadablePack pack : packs.values()) {
            if (pack.mayHoldRoots() && indexed.find(pack.id()) == null) {
                return Optional.of(pack.id());
            }
        }
        return Optional.empty();
    }

    /** Deletes those that hold only data. */
    void removeData(PackTable indexed, PackFiles files) throws IOException {
        List<Id> needless = list(indexed).stream()
                .filter(pack -> !pack.mayHoldRoots())
                .map(UnreadablePack::id)
                .filter(atStart::contains)
                .toList();
        files.remove(needless);
        needless.forEach(packs::remove);
    }
}
