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
    private static final long FIRST_PLACE = 2;

    /** A block, counted over all files, which is good in its file or has been decoded into that file's draft. */
    record Place(long block, boolean inDraft) {}

    private final ScratchLongs table = new ScratchLongs();
    private final long slots;
    private long wanted;

    Sources(long mostFingerprints) throws IOException {
        slots = 2 * mostFingerprints + 1;
    }

    /** Whether some fingerprint still has no source. */
    boolean lacksAny() {
        return wanted > 0;
    }

    void want(Address fingerprint) throws IOException {
        long slot = slotOf(fingerprint);
        if (table.get(slot) == FREE) {
            ByteBuffer key = ByteBuffer.wrap(fingerprint.toBytes());
            table.set(slot + 1, key.getLong());
            table.set(slot + 2, key.getLong());
            table.set(slot, WANTED);
            wanted++;
        }
    }

    boolean lacks(Address fingerprint) throws IOException {
        return table.get(slotOf(fingerprint)) == WANTED;
    }

    /** Takes the place if that fingerprint is wanted and has none yet. */
    void offer(Address fingerprint, Place place) throws IOException {
        long slot = slotOf(fingerprint);
        if (table.get(slot) == WANTED) {
            table.set(slot, FIRST_PLACE + 2 * place.block + (place.inDraft ? 1 : 0));
            wanted--;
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
