package io.onefold.tiering.internal.dedup;

import io.onefold.core.Address;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Part;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sum of the demands on one block. It is the same in whichever order they come, as a step that is run again needs. */
public final class Tally {
    /** Whole numbers add up alike in any order, and floats do not. */
    private static final double UNITS_PER_RESTORE = 1 << 20;

    private static final Comparator<Demand> BEST_SOURCE = Comparator.comparing(
                    (Demand demand) -> demand.use().isBase())
            .thenComparingLong(demand -> demand.use().position());

    private int lastDay;
    private int daysLeft;
    private long restoreUnits;
    private long references;
    private boolean isBase;
    private boolean mustBeHot;
    private @Nullable Demand source;

    /** Adds up a partition's demands in these channels, by address. */
    public static Map<Address, Tally> of(Part part, List<Channel<Demand>> channels, int today) throws IOException {
        Map<Address, Tally> tallies = new HashMap<>();
        for (Channel<Demand> channel : channels) {
            part.read(
                    channel,
                    demand -> tallies.computeIfAbsent(demand.address(), absent -> new Tally())
                            .add(demand, today));
        }
        return tallies;
    }

    private void add(Demand demand, int today) {
        Need need = demand.offer().need();
        int days = need.daysLeft(today);
        if (days > daysLeft || (days == daysLeft && need.lastDay() > lastDay)) {
            daysLeft = days;
            lastDay = need.lastDay();
        }
        restoreUnits += Math.round(UNITS_PER_RESTORE * need.restoresPerDay() * days);
        references += need.references();
        isBase |= demand.use().isBase();
        mustBeHot |= demand.mustBeHot();
        if (demand.offer().bytes() > 0 && (source == null || BEST_SOURCE.compare(demand, source) < 0)) {
            source = demand;
        }
    }

    public Need need() {
        return new Need(lastDay, (float) (restoreUnits / UNITS_PER_RESTORE / daysLeft), (int)
                Math.min(references, Integer.MAX_VALUE));
    }

    /** Whether a delta relies on the block, which then counts only if it is whole. */
    public boolean isBase() {
        return isBase;
    }

    public boolean mustBeHot() {
        return mustBeHot;
    }

    /** The first use whose site has the block. A new copy goes where that stands in its file. */
    @Nullable
    Demand source() {
        return source;
    }
}
