package io.onefold.core.internal.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.model.Place;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A byte for each block of each pack that a walk has reached. The packs used least lately spill into the index. */
final class MarkSet {
    /** A count of deltas that stands for this many or more, and for a base that a writer has pinned. */
    static final int MANY = 3;

    private static final int LIVE = 4;
    private static final int HEAP_BYTES_PER_PACK = 120;

    private final IndexLease spill;
    private final long capacityBytes;
    private final LinkedHashMap<Id, byte[]> resident = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Id> changed = new HashSet<>();
    private long residentBytes;
    private boolean hasSpilled;

    MarkSet(IndexLease spill, long capacityBytes) {
        this.spill = spill;
        this.capacityBytes = capacityBytes;
    }

    /** Marks a block that is needed for itself, and returns whether that is news. */
    boolean markLive(Place place) throws IOException {
        byte[] marks = changing(place);
        boolean news = (marks[place.ordinal()] & LIVE) == 0;
        marks[place.ordinal()] |= LIVE;
        return news;
    }

    /** Notes that so many more deltas need this block as their base. */
    void markBase(Place place, int deltas) throws IOException {
        byte[] marks = changing(place);
        int old = marks[place.ordinal()];
        marks[place.ordinal()] = (byte) ((old & LIVE) | Math.min(MANY, (old & MANY) + deltas));
    }

    void clear(Place place) throws IOException {
        changing(place)[place.ordinal()] = 0;
    }

    /** How many deltas keep a block that nothing else needs; {@link #MANY} if something does. */
    int keptOnlyBy(Place place) throws IOException {
        int mark = covering(place)[place.ordinal()];
        return (mark & LIVE) != 0 ? MANY : mark;
    }

    /** The ordinals of a pack's blocks that must stay. */
    BitSet kept(Id pack) throws IOException {
        return having(pack, LIVE | MANY);
    }

    /** The ordinals of those that are needed for themselves. Only such a delta was counted at its base. */
    BitSet live(Id pack) throws IOException {
        return having(pack, LIVE);
    }

    private BitSet having(Id pack, int bits) throws IOException {
        byte[] marks = covering(new Place(pack, 0));
        BitSet found = new BitSet();
        for (int ordinal = 0; ordinal < marks.length; ordinal++) {
            found.set(ordinal, (marks[ordinal] & bits) != 0);
        }
        return found;
    }

    private byte[] changing(Place place) throws IOException {
        changed.add(place.pack());
        return covering(place);
    }

    private byte[] covering(Place place) throws IOException {
        byte[] held = resident.get(place.pack());
        if (held != null && place.ordinal() < held.length) {
            return held;
        }
        byte[] known = held != null || !hasSpilled ? held : spill.getScratch(key(place.pack()));
        byte[] marks = known == null ? new byte[0] : known;
        if (place.ordinal() >= marks.length) {
            marks = Arrays.copyOf(marks, Math.max(16, 2 * Integer.highestOneBit(place.ordinal())));
        }
        resident.put(place.pack(), marks);
        residentBytes += marks.length + (held == null ? HEAP_BYTES_PER_PACK : -held.length);
        while (residentBytes > capacityBytes && resident.size() > 1) {
            Map.Entry<Id, byte[]> eldest = requireNonNull(resident.firstEntry());
            if (changed.remove(eldest.getKey())) {
                spill.putScratch(key(eldest.getKey()), eldest.getValue());
                hasSpilled = true;
            }
            resident.remove(eldest.getKey());
            residentBytes -= eldest.getValue().length + HEAP_BYTES_PER_PACK;
        }
        return marks;
    }

    private static Bytes key(Id pack) {
        return new ByteSink().u8('m').id(pack).view();
    }
}
