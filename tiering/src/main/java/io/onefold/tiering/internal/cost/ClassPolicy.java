package io.onefold.tiering.internal.cost;

import java.io.Serializable;

/** Chooses a block's storage class by InftyDedup's equation 5.2. Sizes are as stored. */
public record ClassPolicy(Prices prices, Classes classes, int today, Experience experience) implements Serializable {
    public static final int CONTAINER_BYTES = 16 << 20;

    /** The most that a restore reads with one request. */
    public static final int RANGE_BYTES = 2 << 20;

    /** Whether a block that is uploaded now should be cold. */
    public boolean wantsCold(int bytes, Need need) {
        return coldIsCheaper(bytes, expectedDays(need), experience.waitingDays(), need.restoresPerDay() * growth(need));
    }

    /** Whether a block that is only cold should be uploaded again, to the hot class. The cold copy is billed anyway. */
    public boolean wantsHotCopy(int bytes, Need need) {
        if (classes != Classes.MIXED) {
            return false;
        }
        // Without expiry dates the index's sum still counts the files that were deleted since the last collection.
        double rate = need.restoresPerDay()
                * (need.lastDay() == Need.UNKNOWN
                        ? experience.references() / Math.max(1, need.references())
                        : growth(need));
        double days = expectedDays(need);
        return newCopy(false, bytes, days, experience.waitingDays(), rate) < restore(true, bytes) * rate * days;
    }

    /** Which copy a collection keeps of a block that has both. */
    public boolean keepsCold(int bytes, Need need) {
        double rate = presentRate(need);
        return classes == Classes.MIXED ? day(true, bytes, rate) < day(false, bytes, rate) : classes == Classes.COLD;
    }

    /** Whether a block that a collection writes should be cold. */
    boolean rewritesCold(int bytes, Need need) {
        return coldIsCheaper(bytes, need.daysLeft(today), 0, presentRate(need));
    }

    /**
     * The same for a hot block whose files are still changing, where a wrong move is paid for twice. With no expiry, few files may
     * mean an archive, but also a block that is about to get more, or to die. With one, a file that lasts long hides in the
     * average how often the others are read, so each is taken to be read as often as all.
     */
    boolean surelyRewritesCold(int bytes, Need need) {
        return need.lastDay() == Need.UNKNOWN
                ? classes == Classes.COLD
                : coldIsCheaper(bytes, need.daysLeft(today), 0, (double) need.restoresPerDay() * need.references());
    }

    /** What one restore of a block costs. Egress is left out, since it is the same from both classes. */
    double restore(boolean cold, int bytes) {
        return prices.of(cold).reading(bytes, experience.runsPerBlock() + (double) bytes / RANGE_BYTES);
    }

    /** A block's share of its container's PUT. */
    double insert(boolean cold, int bytes) {
        return prices.of(cold).writing((double) bytes / CONTAINER_BYTES);
    }

    /** The equation: what a new copy costs over its life. */
    double newCopy(boolean cold, int bytes, double days, double deadDays, double restoresPerDay) {
        Prices.Tariff tariff = prices.of(cold);
        return tariff.writing(bytes / experience.containerBytes())
                + tariff.storing(bytes, Math.max(billed(cold, days) + deadDays, tariff.minimumDays()))
                + restore(cold, bytes) * restoresPerDay * days;
    }

    private boolean coldIsCheaper(int bytes, double days, double deadDays, double restoresPerDay) {
        return classes == Classes.MIXED
                ? newCopy(true, bytes, days, deadDays, restoresPerDay)
                        < newCopy(false, bytes, days, deadDays, restoresPerDay)
                : classes == Classes.COLD;
    }

    private double day(boolean cold, int bytes, double restoresPerDay) {
        return prices.of(cold).storing(bytes, billed(cold, 1)) + restore(cold, bytes) * restoresPerDay;
    }

    private double billed(boolean cold, double days) {
        return cold || !experience.compacted() ? days * (1 + experience.lingering()) : days;
    }

    /** Later files will keep a block that is being pushed alive. Until a collection has measured how long, this is the paper's guess. */
    private double expectedDays(Need need) {
        if (need.lastDay() == Need.UNKNOWN) {
            return experience.lifeDays();
        }
        int days = need.daysLeft(today);
        return experience.watchedDays() == 0 ? days * growth(need) : Math.max(days, experience.lifeDays());
    }

    /** A block with fewer references than is usual is expected to get the rest. */
    private double growth(Need need) {
        return Math.max(1, experience.references() / Math.max(1, need.references()));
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
