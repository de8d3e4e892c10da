package io.onefold.core.internal.index;

import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.Place;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A bit for each block of each pack, set only while the block's entry points to that copy. With the pack's table it says
 * what a look-up would, at one read for the whole pack. An instance serves one operation.
 */
final class Holdings {
    private final Database db;
    private final Map<Id, BitSet> byPack = new LinkedHashMap<>();

    Holdings(Database db) {
        this.db = db;
    }

    boolean has(Place place) throws IOException {
        return of(place.pack()).get(place.ordinal());
    }

    void set(Place place, boolean indexed) throws IOException {
        of(place.pack()).set(place.ordinal(), indexed);
    }

    private BitSet of(Id pack) throws IOException {
        BitSet bits = byPack.get(pack);
        if (bits == null) {
            byte[] value = db.get(Keys.holdings(pack));
            bits = value == null ? new BitSet() : BitSet.valueOf(value);
            byPack.put(pack, bits);
        }
        return bits;
    }

    /** With no bit set the value is empty, which deletes it. */
    void writeTo(Database.Batch batch) {
        byPack.forEach((pack, bits) -> batch.put(Keys.holdings(pack), bits.toByteArray()));
    }
}
