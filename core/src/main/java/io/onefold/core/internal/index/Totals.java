package io.onefold.core.internal.index;

import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.storage.IndexEntry;

/**
 * Running sums over the index.
 *
 * @param uniqueBytes the plain size of the blobs' blocks
 * @param deltaSavedBytes how much smaller than that their deltas are
 * @param lastSerial how many packs have ever been added
 */
public record Totals(long blocks, long uniqueBytes, long deltaSavedBytes, long packBytes, long lastSerial) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0);

    public Totals with(IndexEntry entry) {
        return plus(entry, 1);
    }

    Totals without(IndexEntry entry) {
        return plus(entry, -1);
    }

    public Totals withPack(long bytes) {
        return new Totals(blocks, uniqueBytes, deltaSavedBytes, packBytes + bytes, lastSerial + 1);
    }

    Totals withoutPack(long bytes) {
        return new Totals(blocks, uniqueBytes, deltaSavedBytes, packBytes - bytes, lastSerial);
    }

    private Totals plus(IndexEntry entry, int sign) {
        long weight = entry.kind() == BlockKind.METADATA ? 0 : sign;
        return new Totals(
                blocks + sign,
                uniqueBytes + weight * entry.length(),
                deltaSavedBytes + weight * (entry.length() - entry.storedLength()),
                packBytes,
                lastSerial);
    }
}
