package io.onefold.tiering.internal.cost;

import java.io.Serializable;
import java.util.List;

/**
 * Decides whether a collection rewrites a container that still has live blocks.
 *
 * @param paybackDays for {@link Strategy#PAYBACK}
 * @param paysEgress whether the job runs outside the cloud, so that what it downloads is billed
 */
public record RewritePolicy(ClassPolicy placement, Strategy strategy, int paybackDays, boolean paysEgress)
        implements Serializable {
    /** InftyDedup's three. */
    public enum Strategy {
        /** Only empty containers are deleted. */
        EMPTY,
        /** A rewrite must pay for itself within a fixed time: equation 5.1. */
        PAYBACK,
        /** It must pay before the container's last block expires. */
        EXPIRY
    }

    /** A block that stays. Its size is its share of the container's. */
    public record Live(int bytes, Need need, Freedom freedom) {}

    /** A base is at least as hot as its deltas, so these limit where a rewrite may put a block. */
    public enum Freedom {
        ANY,
        STAYS_HOT,
        STAYS_COLD
    }

    /** @param saving in storage and restores, over the time that the strategy looks ahead */
    public record Verdict(boolean rewrites, double cost, double saving) {}

    /** Where a rewrite puts a block. */
    public boolean goesCold(Live block) {
        return block.freedom == Freedom.ANY
                ? placement.wantsCold(block.bytes, block.need)
                : block.freedom == Freedom.STAYS_COLD;
    }

    /** Judges a container of {@code sizeBytes} that was written on {@code day}. */
    public Verdict judge(boolean cold, long sizeBytes, int day, List<Live> blocks) {
        int today = placement.today();
        Prices prices = placement.prices();
        Prices.Tariff old = prices.of(cold);
        int days = strategy == Strategy.PAYBACK
                ? paybackDays
                : blocks.stream()
                        .mapToInt(block -> block.need.daysLeft(today))
                        .max()
                        .orElse(0);
        double liveBytes = blocks.stream().mapToLong(Live::bytes).sum();
        double cost = old.reading(sizeBytes, 1) + (paysEgress ? sizeBytes / Prices.GB * prices.egressPerGb() : 0);
        // The rest of a minimum duration is billed either way.
        double saving = old.storing(sizeBytes, Math.max(0, days - Math.max(0, day + old.minimumDays() - today)));
        for (Live block : blocks) {
            Prices.Tariff next = prices.of(goesCold(block));
            double restores = block.need.restoresPerDay() * Math.min(days, block.need.daysLeft(today));
            cost += next.writing(block.bytes / Math.max(liveBytes, ClassPolicy.CONTAINER_BYTES / 2.0));
            saving += (old.reading(block.bytes, 0) - next.reading(block.bytes, 0)) * restores
                    - next.storing(block.bytes, Math.max(days, next.minimumDays()));
        }
        return new Verdict(strategy != Strategy.EMPTY && saving > cost, cost, saving);
    }
}
