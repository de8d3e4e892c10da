package io.onefold.core.internal.parity;

import io.onefold.core.Address;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** For the fingerprint of each bad block, where a good copy is: a hash table on disk. Half a fingerprint is the key. */
final class Sources implements Closeable {
    private static final int SLOT_LONGS = 3;
    private static final long FREE = 0;
    private static final long WANTED = 1;
    private static final long NEEDED = 2;
    private static final long FIRST_PLACE = 3;

    /** A block, counted over all files, which is good in its file or has been decoded into that file's draft. */
    record Place(long block, boolean inDraft) {}

    private final ScratchLongs table = new ScratchLongs();
    private final long slots;
    private long needed;

    Sources(long mostFingerprints) throws IOException {
        slots = 2 * mostFingerprints + 1;
    }

    /** Whether some fingerprint that is needed still has no source. */
    boolean needsAny() {
        return needed > 0;
    }

    /** A block that is not needed for its own sake may still unlock a stripe. */
    void want(Address fingerprint, boolean isNeeded) throws IOException {
        long slot = slotOf(fingerprint);
        long state = table.get(slot);
        if (state == FREE) {
            ByteBuffer key = ByteBuffer.wrap(fingerprint.toBytes());
            table.set(slot + 1, key.getLong());
            table.set(slot + 2, key.getLong());
        }
        if (state != NEEDED) {
            table.set(slot, isNeeded ? NEEDED : WANTED);
            needed += isNeeded ? 1 : 0;
        }
    }

    boolean needs(Address fingerprint) throws IOException {
        return table.get(slotOf(fingerprint)) == NEEDED;
    }

    boolean lacks(Address fingerprint) throws IOException {
        long state = table.get(slotOf(fingerprint));
        return state == WANTED || state == NEEDED;
    }

    /** Takes the place if that fingerprint is wanted and has none yet. */
    void offer(Address fingerprint, Place place) throws IOException {
        long slot = slotOf(fingerprint);
        long state = table.get(slot);
        if (state == WANTED || state == NEEDED) {
            table.set(slot, FIRST_PLACE + 2 * place.block + (place.inDraft ? 1 : 0));
            needed -= state == NEEDED ? 1 : 0;
        }
    }

    Place placeOf(Address fingerprint) throws IOException {
        long place = table.get(slotOf(fingerprint)) - FIRST_PLACE;
        if (place < 0) {
            throw new IllegalStateException("block " + fingerprint + " has no source");
        }
        return new Place(place / 2, place % 2 == 1);
    }

    private long slotOf(Address fingerprint) throws IOException {
        ByteBuffer key = ByteBuffer.wrap(fingerprint.toBytes());
        long first = key.getLong();
        long second = key.getLong();
        for (long probe = Math.floorMod(first, slots); ; probe = (probe + 1) % slots) {
            long slot = probe * SLOT_LONGS;
            if (table.get(slot) == FREE || (table.get(slot + 1) == first && table.get(slot + 2) == second)) {
                return slot;
            }
        }
    }

    @Override
    public void close() throws IOException {
        table.close();
    }
}
