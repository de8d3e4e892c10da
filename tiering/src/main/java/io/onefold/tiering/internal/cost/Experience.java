package io.onefold.tiering.internal.cost;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.Serializable;
import java.util.stream.DoubleStream;

/**
 * What the tier's collections have seen in about the last year, by which equation 5.2 judges a block's future. Averages are by
 * bytes.
 *
 * @param day of the last collection, in days since 1970, or 0 if there was none
 * @param watchedDays how long a time the averages cover
 * @param compacted what {@link RewritePolicy#compacts} said for the last collection
 * @param references how many files use a live block at a time: the paper's R
 * @param deathsPerDay the share of the live bytes that is freed each day
 * @param waitingDays how long a dead block waits for the next collection
 * @param lingering the dead bytes that a collection leaves beside each live one, where it does not compact
 * @param runsPerBlock how often a file's next block is not the next in its container, which costs a request
 * @param containerBytes how full a push leaves a container
 */
public record Experience(
        int day,
        int watchedDays,
        boolean compacted,
        double references,
        double deathsPerDay,
        double waitingDays,
        double lingering,
        double runsPerBlock,
        double containerBytes)
        implements Serializable {
    /** What is assumed until the first collection. */
    public static final Experience NONE =
            new Experience(0, 0, false, 5, 0, 15, 1, 1.0 / 32, ClassPolicy.CONTAINER_BYTES);

    private static final int MEMORY_DAYS = 365;

    /** Dead bytes take years to pile up, so a young tier says little about them. */
    private static final int LINGERING_MEMORY_DAYS = 3 * MEMORY_DAYS;

    /** With what today's collection has counted. Each weighs as much as the days since the one before. */
    Experience after(Census census, int today, boolean compacts) {
        int days = Math.min(MEMORY_DAYS, today - Math.max(day, census.firstDay()));
        if (days <= 0 || census.liveBytes() == 0) {
            // A day that lies ahead comes from a wrong clock, and must not stop the learning.
            return with(Math.min(day, today), compacts);
        }
        int watched = Math.min(MEMORY_DAYS, watchedDays + days);
        double weight = (double) days / watched;
        double live = (double) census.liveBytes();
        double uncompacted = (double) census.uncompactedBytes(compacts);
        return new Experience(
                today,
                watched,
                compacts,
                blend(references, (double) census.referencedBytes() / live, weight),
                blend(deathsPerDay, (double) census.freedBytes() / live / days, weight),
                blend(waitingDays, days / 2.0, weight),
                blend(
                        lingering,
                        (double) census.lingeringBytes(compacts) / Math.max(1, uncompacted),
                        uncompacted / live * days / LINGERING_MEMORY_DAYS),
                blend(runsPerBlock, census.runsPerBlock(), weight),
                blend(containerBytes, census.containerBytes(containerBytes), weight));
    }

    Experience compacting(boolean compacts) {
        return with(day, compacts);
    }

    private Experience with(int lastDay, boolean compacts) {
        return new Experience(
                lastDay,
                watchedDays,
                compacts,
                references,
                deathsPerDay,
                waitingDays,
                lingering,
                runsPerBlock,
                containerBytes);
    }

    private static double blend(double old, double seen, double weight) {
        return old + (seen - old) * weight;
    }

    /** How long a block lives on average, by Little's law, up to a year. */
    double lifeDays() {
        return 1 / Math.max(deathsPerDay, 1.0 / MEMORY_DAYS);
    }

    public void writeTo(ByteSink sink) {
        sink.varint(day).varint(watchedDays).u8(compacted ? 1 : 0);
        DoubleStream.of(references, deathsPerDay, waitingDays, lingering, runsPerBlock, containerBytes)
                .forEach(average -> sink.i32(Float.floatToIntBits((float) average)));
    }

    public static Experience readFrom(ByteSource source) throws CorruptDataException {
        return new Experience(
                source.varint(Integer.MAX_VALUE),
                source.varint(MEMORY_DAYS),
                source.u8() == 1,
                Float.intBitsToFloat(source.i32()),
                Float.intBitsToFloat(source.i32()),
                Float.intBitsToFloat(source.i32()),
                Float.intBitsToFloat(source.i32()),
                Float.intBitsToFloat(source.i32()),
                Float.intBitsToFloat(source.i32()));
    }
}
