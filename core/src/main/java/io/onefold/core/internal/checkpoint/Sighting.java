package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What is known of one chunk, in the reduction.
 *
 * @param frequency how many ranks have it in their state
 * @param ranks the designated ranks: at most K that have its bytes and will keep them
 * @param keepers how many of those, from the first on, have it in their stores from an earlier checkpoint
 */
@SuppressWarnings("ArrayRecordComponent") // Sightings are never compared.
record Sighting(Address chunk, int frequency, int[] ranks, int keepers) {
    /** Ranks break ties alike, so that they pick the same sample when none of their chunks is known to be frequent. */
    private static final Comparator<Sighting> MOST_USEFUL_FIRST = Comparator.<Sighting>comparingInt(
                    one -> -one.frequency)
            .thenComparingInt(Sighting::keepers)
            .thenComparingInt(one -> one.chunk.hashCode());

    static ByteSink encodeMostFrequent(Collection<Sighting> all, int most) {
        ByteSink sink = new ByteSink();
        all.stream().sorted(MOST_USEFUL_FIRST).limit(most).forEach(one -> {
            sink.address(one.chunk).varint(one.frequency).varint(one.keepers);
            Manifest.writeRanks(sink, one.ranks);
        });
        return sink;
    }

    static Sighting readFrom(ByteSource source) throws CorruptDataException {
        Address chunk = source.address();
        int frequency = source.varint(Integer.MAX_VALUE);
        int keepers = source.varint(Integer.MAX_VALUE);
        return new Sighting(chunk, frequency, Manifest.readRanks(source), keepers);
    }

    /** The paper's HMERGE. Where there are too many ranks, those that are designated for the most chunks go first. */
    static byte[] merge(byte[] lower, byte[] higher, int most, Spread spread) throws CorruptDataException {
        int[] loads = new int[spread.ranks()];
        Map<Address, Sighting> merged = new LinkedHashMap<>();
        decode(lower, loads).forEach(one -> merged.put(one.chunk, one));
        for (Sighting other : decode(higher, loads)) {
            merged.merge(other.chunk, other, (one, same) -> one.join(same, loads, spread));
        }
        return encodeMostFrequent(merged.values(), most).toArray();
    }

    private static List<Sighting> decode(byte[] bytes, int[] loads) throws CorruptDataException {
        List<Sighting> all = new ArrayList<>();
        for (ByteSource source = new ByteSource(Bytes.of(bytes)); source.remaining() > 0; ) {
            all.add(readFrom(source));
            all.getLast().addTo(loads, 1);
        }
        return all;
    }

    private Sighting join(Sighting other, int[] loads, Spread spread) {
        addTo(loads, -1);
        other.addTo(loads, -1);
        int[] kept = {};
        for (int rank : IntStream.concat(Arrays.stream(ranks, 0, keepers), Arrays.stream(other.ranks, 0, other.keepers))
                .toArray()) {
            kept = spread.with(kept, rank);
        }
        int[] all = kept;
        for (int rank : IntStream.concat(Arrays.stream(ranks), Arrays.stream(other.ranks))
                .boxed()
                .sorted(Comparator.comparingInt(each -> loads[each]))
                .toList()) {
            all = spread.with(all, rank);
        }
        Sighting joined = new Sighting(chunk, frequency + other.frequency, all, kept.length);
        joined.addTo(loads, 1);
        return joined;
    }

    private void addTo(int[] loads, int change) {
        for (int i = keepers; i < ranks.length; i++) {
            loads[ranks[i]] += change;
        }
    }
}
