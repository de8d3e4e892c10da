package io.onefold.tiering.internal.cost;

import java.io.Serializable;

/**
 * Chooses a block's storage class by InftyDedup's equation 5.2. Sizes are as stored.
 *
 * @param compacted what {@link RewritePolicy#compacts} said for the tier's last collection
 */
public record ClassPolicy(Prices prices, Classes classes, int today, boolean compacted) implements Serializable {
    public static final int CONTAINER_BYTES = 16 << 20;

    /** A block that is being pushed with fewer references than this is expected to get the rest. */
    private static final double EXPECTED_REFERENCES = 5;

    /** A restore reads about this many neighbours with one request. */
    private static final int BLOCKS_PER_REQUEST = 16;

    /** Unless containers are compacted, a block is billed until its last neighbour dies: about twice its own life. */
    private static final double LINGERING = 2;

    /** Where they are, a dead block still waits for the next collection: half a month, if those are monthly. */
    private static final double DAYS_TO_COLLECTION = 15;

    /** Whether a block that is uploaded now should be cold. */
    public boolean wantsCold(int bytes, Need need) {
        double growth = growth(need);
        double days = need.daysLeft(today) * growth;
        double restores = need.restoresPerDay() * growth * days;
        double keptDays = compacted ? days + DAYS_TO_COLLECTION : days;
        return coldIsCheaper(bytes, keptDays, restores / keptDays);
    }

    /** Whether a block that is only cold should be uploaded again, to the hot class. The cold copy is billed anyway. */
    public boolean wantsHotCopy(int bytes, Need need) {
        if (classes != Classes.MIXED) {
            return false;
        }
        // Without expiry dates the index's sum still counts the files that were deleted since the last collection.
        double rate = need.restoresPerDay()
                * (need.lastDay() == Need.UNKNOWN
                        ? EXPECTED_REFERENCES / Math.max(1, need.references())
                        : growth(need));
        double days = need.daysLeft(today) * growth(need);
        return newCopy(false, bytes, days, rate) < restore(true, bytes) * rate * days;
    }

    /** Which copy a collection keeps of a block that has both. */
    public boolean keepsCold(int bytes, Need need) {
        double rate = presentRate(need);
        return classes == Classes.MIXED ? day(true, bytes, rate) < day(false, bytes, rate) : classes == Classes.COLD;
    }

    /** Whether a block that a collection writes, to stay for {@code days}, should be cold. */
    boolean rewritesCold(int bytes, Need need, int days) {
        return coldIsCheaper(bytes, days, presentRate(need));
    }

    /** What one restore of a block costs. Egress is left out, since it is the same from both classes. */
    double restore(boolean cold, int bytes) {
        return prices.of(cold).reading(bytes, 1.0 / BLOCKS_PER_REQUEST);
    }

    /** A block's share of its container's PUT. */
    double insert(boolean cold, int bytes) {
        return prices.of(cold).writing((double) bytes / CONTAINER_BYTES);
    }

    /** The equation: what a new copy costs over its life. */
    double newCopy(boolean cold, int bytes, double days, double restoresPerDay) {
        Prices.Tariff tariff = prices.of(cold);
        return insert(cold, bytes)
                + tariff.storing(bytes, Math.max(billed(days), tariff.minimumDays()))
                + restore(cold, bytes) * restoresPerDay * days;
    }

    private boolean coldIsCheaper(int bytes, double days, double restoresPerDay) {
        return classes == Classes.MIXED
                ? newCopy(true, bytes, days, restoresPerDay) < newCopy(false, bytes, days, restoresPerDay)
                : classes == Classes.COLD;
    }

    private double day(boolean cold, int bytes, double restoresPerDay) {
        return prices.of(cold).storing(bytes, billed(1)) + restore(cold, bytes) * restoresPerDay;
    }

    private double billed(double days) {
        return compacted ? days : days * LINGERING;
    }

    private static double growth(Need need) {
        return Math.max(1, EXPECTED_REFERENCES / Math.max(1, need.references()));
    }

    /**
     * A need's rate is the average until its last file expires, but a collection goes by today's, since the next one can
     * choose again. If n files expire at even intervals, (n + 1) / 2 of them are there on average.
     */
    private static double presentRate(Need need) {
        double files = Math.max(1, need.references());
        return need.restoresPerDay() * (need.lastDay() == Need.UNKNOWN ? 1 : 2 * files / (files + 1));
    }
}
