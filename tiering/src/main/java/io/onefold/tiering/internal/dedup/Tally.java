package io.onefold.tiering.internal.dedup;

import io.onefold.core.Address;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Part;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.IndexPiece;
import io.onefold.tiering.internal.format.IndexReader;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Offer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sum of the demands on one block. It is the same in whichever order they come, as a step that is run again needs. */
public final class Tally {
    /** Whole numbers add up alike in any order, and floats do not. */
    private static final double UNITS_PER_RESTORE = 1 << 20;

    private int lastDay;
    private int daysLeft;
    private long restoreUnits;
    private long references;
    private boolean isBase;
    private boolean mustBeHot;
    // The source, which is not kept as a demand because that is five objects for each block.
    private long sourcePosition;
    private boolean sourceIsBase;
    private int bytes;
    private @Nullable Address base;
    private int baseBytes;

    private @Nullable Indexed known;
    private boolean isVisited;

    /** Adds up a partition's demands in these channels, by address. */
    public static AddressMap<Tally> of(Part part, List<Channel<Demand>> channels, Index index, int bits, int today)
            throws IOException {
        AddressMap<Tally> tallies = new AddressMap<>(0);
        for (Channel<Demand> channel : channels) {
            part.read(channel, demand -> count(demand, tallies, today));
        }
        if (tallies.size() > 0) {
            lookUp(tallies, index.open(part.vault(), bits, part.number()));
        }
        return tallies;
    }

    /** The same for demands that are held. It gives each one's tally, in their order. */
    static List<Tally> ofEach(List<Demand> demands, IndexReader index, int today) throws IOException {
        AddressMap<Tally> tallies = new AddressMap<>(demands.size());
        List<Tally> each = new ArrayList<>(demands.size());
        for (Demand demand : demands) {
            each.add(count(demand, tallies, today));
        }
        lookUp(tallies, index);
        return each;
    }

    private static Tally count(Demand demand, AddressMap<Tally> tallies, int today) {
        Tally tally = tallies.computeIfAbsent(demand.address(), Tally::new);
        tally.add(demand, today);
        return tally;
    }

    /** The index streams past, so only what is asked for is held. */
    private static void lookUp(AddressMap<Tally> tallies, IndexReader reader) throws IOException {
        while (tallies.size() > 0 && reader.next()) {
            if (tallies.mayHave(reader.prefix())) {
                IndexPiece.Entry entry = reader.entry();
                Tally tally = tallies.get(entry.address());
                if (tally != null) {
                    tally.known = entry.decode();
                }
            }
        }
    }

    /** True only the first time, for what is done once for each block. */
    boolean visit() {
        boolean isFirst = !isVisited;
        isVisited = true;
        return isFirst;
    }

    /** Whether a site or the tier has the block as a delta. */
    boolean mayBeDelta() {
        return base != null || (known != null && !known.isWhole());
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
        Offer offer = demand.offer();
        if (offer.bytes() > 0 && (bytes == 0 || isBetterSource(demand.use()))) {
            sourcePosition = demand.use().position();
            sourceIsBase = demand.use().isBase();
            bytes = offer.bytes();
            base = offer.base();
            baseBytes = offer.baseBytes();
        }
    }

    private boolean isBetterSource(Use use) {
        return use.isBase() == sourceIsBase ? use.position() < sourcePosition : sourceIsBase;
    }

    /** Its entry in the index. */
    public @Nullable Indexed known() {
        return known;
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

    /** Whether any use's site has the block. */
    boolean isOffered() {
        return bytes > 0;
    }

    /** The first such use. A new copy goes where that stands in its file. */
    Use source() {
        return new Use(sourcePosition, sourceIsBase);
    }

    /** How that site is to upload it. A whole block takes about as much as its base. */
    Offer offer(Address address) {
        return isBase && base != null
                ? new Offer(address, baseBytes, null, 0, need())
                : new Offer(address, bytes, base, baseBytes, need());
    }
}
