package io.onefold.core.internal.collect;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockFinder;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Guesses where blocks are. Those that are named together were mostly written together, so it looks up a sample, and reads
 * the rest from the tables of the packs where the sample clusters.
 */
final class Neighbours {
    /** Fewer do not pay for opening a pack. */
    private static final int MIN_SAMPLES = 3;

    /** About so many lines of a table are read in the time of one look-up. */
    private static final int LINES_PER_LOOK_UP = 16;

    private final BlockFinder finder;
    private final int stride;
    private final int minSamples;

    /** The sample is one block in {@code stride}. */
    Neighbours(BlockFinder finder, int stride) {
        this.finder = finder;
        this.stride = stride;
        minSamples = Math.min(MIN_SAMPLES, stride);
    }

    /** Entries for some of the blocks. Each describes a real copy, but only the index can say whether it is the one in use. */
    Map<Address, IndexEntry> guess(List<Address> addresses) throws IOException {
        if (addresses.size() < minSamples * stride) {
            return Map.of();
        }
        Set<Address> wanted = new HashSet<>(addresses);
        Map<Address, IndexEntry> guesses = new HashMap<>();
        for (List<IndexEntry> cluster : sampleByPack(addresses).values()) {
            cluster.sort(Comparator.comparingInt(entry -> entry.place().ordinal()));
            int last = cluster.getLast().place().ordinal();
            if (cluster.size() >= minSamples && last <= cluster.size() * stride * LINES_PER_LOOK_UP) {
                readAround(cluster, wanted, guesses);
            }
        }
        return guesses;
    }

    private void readAround(List<IndexEntry> cluster, Set<Address> wanted, Map<Address, IndexEntry> guesses)
            throws IOException {
        IndexEntry first = cluster.getFirst();
        int span = cluster.getLast().place().ordinal() - first.place().ordinal();
        int margin = span / (cluster.size() - 1);
        try {
            for (int distance = -Math.min(margin, first.place().ordinal()); distance <= span + margin; distance++) {
                Location line = finder.locate(first, distance);
                if (line == null) {
                    return;
                }
                if (wanted.contains(line.info().address())) {
                    guesses.put(
                            line.info().address(), IndexEntry.of(first.place().plus(distance), line.info()));
                }
            }
        } catch (CorruptDataException e) {
            // The pack now counts as damaged, and the look-ups will say so.
        }
    }

    private Map<Id, List<IndexEntry>> sampleByPack(List<Address> addresses) throws IOException {
        List<Address> sample = new ArrayList<>();
        for (int i = 0; i < addresses.size(); i += stride) {
            sample.add(addresses.get(i));
        }
        Map<Id, List<IndexEntry>> byPack = new LinkedHashMap<>();
        for (BlockCopy copy : finder.find(sample)) {
            if (copy instanceof IndexEntry entry && !entry.damaged()) {
                byPack.computeIfAbsent(entry.place().pack(), pack -> new ArrayList<>())
                        .add(entry);
            }
        }
        return byPack;
    }
}
