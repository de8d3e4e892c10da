package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cost.Census;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The sum of what a collection did with each container. It keeps a row for each that stays. */
final class Ledger {

    /** Money is summed in millionths of a cent, so that the order of the containers does not matter. */
    private static final double UNITS = 1e8;

    private final Prices prices;
    private final boolean dryRun;
    private final List<ContainerRow> kept = new ArrayList<>();
    private final Set<Long> damaged;
    private final Map<Fate.Kind, Long> counts = new EnumMap<>(Fate.Kind.class);
    private final Map<Boolean, Long> bytesBefore = new HashMap<>();
    private final Map<Boolean, Long> bytesAfter = new HashMap<>();
    private final Census census;
    private long deadBytes;
    private long costUnits;
    private long savingUnits;

    private Ledger(ClassPolicy policy, boolean dryRun, Set<Long> damaged) {
        prices = policy.prices();
        census = new Census(policy.experience());
        this.damaged = damaged;
        this.dryRun = dryRun;
    }

    static Ledger of(Flow flow, GcSteps steps) throws IOException {
        Ledger ledger = new Ledger(
                steps.policy().placement(), steps.dryRun(), steps.keeper().damaged());
        flow.forEach(GcSteps.FATES, ledger::add);
        flow.forEach(GcSteps.LAYOUTS, layout -> ledger.census.addLayout(layout.blocks(), layout.runs()));
        ledger.kept.sort(Comparator.comparingLong(ContainerRow::id));
        return ledger;
    }

    private void add(Fate fate) {
        ContainerRow row = fate.row();
        boolean cold = Ids.isCold(row.id());
        counts.merge(fate.kind(), 1L, Long::sum);
        costUnits += Math.round(fate.cost() * UNITS);
        savingUnits += Math.round(fate.saving() * UNITS);
        if (fate.kind() != Fate.Kind.NEW) {
            bytesBefore.merge(cold, row.sizeBytes(), Long::sum);
            census.addContainer(
                    cold,
                    row.day(),
                    row.sizeBytes(),
                    fate.liveBytes(),
                    fate.referencedBytes(),
                    fate.kind().stays());
        }
        if (fate.kind().stays()) {
            kept.add(row);
            bytesAfter.merge(cold, row.sizeBytes(), Long::sum);
            deadBytes += row.sizeBytes() - fate.liveBytes();
        } else if (dryRun) {
            bytesAfter.merge(true, fate.coldBytes(), Long::sum);
            bytesAfter.merge(false, fate.liveBytes() - fate.coldBytes(), Long::sum);
        }
    }

    Census census() {
        return census;
    }

    /** The containers that stay, in order. */
    List<ContainerRow> kept() {
        return kept;
    }

    long storedBytes() {
        return bytesAfter.getOrDefault(true, 0L) + bytesAfter.getOrDefault(false, 0L);
    }

    boolean keeps(long container) {
        return indexOf(container) >= 0;
    }

    /** Its place among those that stay, or a negative number. */
    int indexOf(long container) {
        return Collections.binarySearch(
                kept, new ContainerRow(container, 0, 0, 0), Comparator.comparingLong(ContainerRow::id));
    }

    /** The damaged containers that stay. */
    private List<Long> damaged() {
        return damaged.stream().filter(this::keeps).sorted().toList();
    }

    BatchGc.Report report(Cloud cloud) {
        long freedCold = bytesBefore.getOrDefault(true, 0L) - bytesAfter.getOrDefault(true, 0L);
        long freedHot = bytesBefore.getOrDefault(false, 0L) - bytesAfter.getOrDefault(false, 0L);
        return new BatchGc.Report(
                dryRun,
                count(Fate.Kind.EMPTY),
                count(Fate.Kind.REWRITTEN),
                count(Fate.Kind.KEPT),
                freedCold + freedHot,
                storedBytes(),
                bytesAfter.getOrDefault(true, 0L),
                deadBytes,
                (double) costUnits / UNITS,
                (double) savingUnits / UNITS,
                prices.cold().storing((double) freedCold, Prices.DAYS_PER_MONTH)
                        + prices.hot().storing((double) freedHot, Prices.DAYS_PER_MONTH),
                damaged().stream()
                        .map(id -> cloud.describe(Ids.containerName(id)))
                        .toList());
    }

    private long count(Fate.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }
}
