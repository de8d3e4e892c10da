package io.onefold.tiering.internal.cost;

import java.io.Serializable;

/** Chooses a block's storage class by InftyDedup's equation 5.2. Sizes are as stored. */
public record ClassPolicy(Prices prices, Classes classes, int today) implements Serializable {
    public static final int CONTAINER_BYTES = 16 << 20;

    /** A block that has fewer references than this is expected to get more. */
    private static final int EXPECTED_REFERENCES = 5;

    /** A restore reads about this many neighbours with one request. */
    private static final int BLOCKS_PER_REQUEST = 16;

    /** Whether a block that is uploaded now should be cold. */
    public boolean wantsCold(int bytes, Need need) {
        return classes == Classes.MIXED
                ? writing(true, bytes, need) < writing(false, bytes, need)
                : classes == Classes.COLD;
    }

    /** Whether a block that is only cold should be uploaded again, to the hot class. */
    public boolean wantsHotCopy(int bytes, Need need) {
        return classes == Classes.MIXED && writing(false, bytes, need) < reading(true, bytes, need);
    }

    /** Which copy a collection keeps of a block that has both. */
    public boolean keepsCold(int bytes, Need need) {
        return classes == Classes.MIXED
                ? keeping(true, bytes, need) < keeping(false, bytes, need)
                : classes == Classes.COLD;
    }

    /** The equation: what a new copy costs over the block's life. */
    double writing(boolean cold, int bytes, Need need) {
        Prices.Tariff tariff = prices.of(cold);
        return tariff.writing((double) bytes / CONTAINER_BYTES)
                + tariff.storing(bytes, Math.max(need.daysLeft(today) * growth(need), tariff.minimumDays()))
                + reading(cold, bytes, need);
    }

    /** The same for a copy that is there. */
    double keeping(boolean cold, int bytes, Need need) {
        return prices.of(cold).storing(bytes, need.daysLeft(today) * growth(need)) + reading(cold, bytes, need);
    }

    private double reading(boolean cold, int bytes, Need need) {
        return prices.of(cold).reading(bytes, 1.0 / BLOCKS_PER_REQUEST)
                * need.restoresPerDay()
                * need.daysLeft(today)
                * growth(need);
    }

    private static double growth(Need need) {
        return Math.max(1, EXPECTED_REFERENCES - need.references());
    }
}
