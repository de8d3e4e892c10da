package io.onefold.tiering.internal.cost;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;

/**
 * What the files that use a block expect of it.
 *
 * @param lastDay when the last of them expires, in days since 1970
 * @param restoresPerDay how often it will be read, on average until then
 * @param references how many files have used it
 */
public record Need(int lastDay, float restoresPerDay, int references) {
    /** The last day of a file with no expiry. */
    public static final int UNKNOWN = 999_999;

    public static final Need NONE = new Need(0, 0, 0);

    /** A file with no expiry is always taken to last this much longer. */
    private static final int UNKNOWN_DAYS_LEFT = 365;

    public int daysLeft(int today) {
        return lastDay == UNKNOWN ? UNKNOWN_DAYS_LEFT : Math.max(1, lastDay - today);
    }

    /** The need of both, which expects as many restores as they do together. */
    public Need plus(Need other, int today) {
        if (references == 0 || other.references == 0) {
            return references == 0 ? other : this;
        }
        int lead = daysLeft(today) - other.daysLeft(today);
        // A tie goes to the later day, so that the order of a sum does not decide it.
        Need longer = lead > 0 || (lead == 0 && lastDay > other.lastDay) ? this : other;
        double rate = (restores(today) + other.restores(today)) / longer.daysLeft(today);
        return new Need(longer.lastDay, (float) Math.min(Float.MAX_VALUE, rate), (int)
                Math.min(Integer.MAX_VALUE, (long) references + other.references));
    }

    private double restores(int today) {
        return (double) restoresPerDay * daysLeft(today);
    }

    public void writeTo(ByteSink sink) {
        sink.varint(lastDay).i32(Float.floatToIntBits(restoresPerDay)).varint(references);
    }

    public static Need readFrom(ByteSource source) throws CorruptDataException {
        return new Need(source.varint(UNKNOWN), Float.intBitsToFloat(source.i32()), source.varint(Integer.MAX_VALUE));
    }
}
