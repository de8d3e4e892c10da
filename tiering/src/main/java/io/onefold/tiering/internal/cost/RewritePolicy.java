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

    /** A block that stays, or {@code count} that are alike. Its size is its share of the container's. */
    public record Live(int bytes, Need need, Freedom freedom, int count) {
        public Live(int bytes, Need need, Freedom freedom) {
            this(bytes, need, freedom, 1);
        }

        public static long bytesOf(List<Live> blocks) {
            return blocks.stream()
                    .mapToLong(block -> (long) block.bytes * block.count)
                    .sum();
        }

        /** A byte counts once for each file that uses it. */
        public static long referencedBytesOf(List<Live> blocks) {
            return blocks.stream()
                    .mapToLong(block -> (long) block.bytes * block.count * block.need.references())
                    .sum();
        }
    }

    /** What limits where a rewrite may put a block. A base is at least as hot as its deltas. */
    public enum Freedom {
        ANY,
        /** It has lost a file since the last collection. */
        FADING,
        STAYS_HOT,
        STAYS_COLD
    }

    /** The saving is in storage and restores, over the time that the strategy looks ahead. */
    public record Verdict(boolean rewrites, double cost, double saving) {}

    /** Whether this keeps hot containers nearly full. Egress costs months of storage, so few rewrites pay for it. */
    boolean compacts() {
        return strategy != Strategy.EMPTY && !(paysEgress && placement.prices().egressPerGb() > 0);
    }

    /** This policy, with classes that are chosen for a tier which is collected by it. */
    public RewritePolicy inForce() {
        ClassPolicy classes = new ClassPolicy(
                placement.prices(),
                placement.classes(),
                placement.today(),
                placement.experience().compacting(compacts()));
        return new RewritePolicy(classes, strategy, paybackDays, paysEgress);
    }

    /** What the tier has learned once a collection by this policy has counted that. */
    public Experience experienceAfter(Census census) {
        return placement.experience().after(census, placement.today(), compacts());
    }

    /** Where a rewrite puts a block of a container that was written on {@code day}. */
    public boolean goesCold(Live block, boolean isCold, int day) {
        if (block.freedom == Freedom.STAYS_HOT || block.freedom == Freedom.STAYS_COLD) {
            return block.freedom == Freedom.STAYS_COLD;
        }
        boolean isUnsettled =
                block.freedom == Freedom.FADING || day > placement.experience().day();
        return (isUnsettled && !isCold)
                ? placement.surelyRewritesCold(block.bytes, block.need)
                : placement.rewritesCold(block.bytes, block.need);
    }

    /** Judges a container of {@code sizeBytes} that was written on {@code day}. */
    public Verdict judge(boolean cold, long sizeBytes, int day, List<Live> blocks) {
        Prices prices = placement.prices();
        Prices.Tariff old = prices.of(cold);
        int age = Math.max(0, placement.today() - day);
        int days = strategy == Strategy.PAYBACK ? paybackDays : daysToLastExpiry(blocks, age);
        double cost =
                old.reading((double) sizeBytes, 1) + (paysEgress ? sizeBytes / Prices.GB * prices.egressPerGb() : 0);
        // The rest of a minimum duration is billed either way.
        int owedDays = Math.max(0, old.minimumDays() - age);
        double saving = old.storing((double) sizeBytes, Math.max(0, days - owedDays));
        for (Live block : blocks) {
            boolean toCold = goesCold(block, cold, day);
            Prices.Tariff next = prices.of(toCold);
            double restores =
                    (double) block.need.restoresPerDay() * Math.min(days, block.need.daysLeft(placement.today()));
            cost += block.count * placement.insert(toCold, block.bytes);
            // A block is billed until its new container goes, which may be long after it expires.
            saving += block.count
                    * ((placement.restore(cold, block.bytes) - placement.restore(toCold, block.bytes)) * restores
                            - next.storing(block.bytes, Math.max(days, next.minimumDays())));
        }
        return new Verdict(strategy != Strategy.EMPTY && saving > cost, cost, saving);
    }

    /** A block with no expiry is only counted on for as long again as its container has lasted. */
    private int daysToLastExpiry(List<Live> blocks, int age) {
        int days = 0;
        for (Live block : blocks) {
            int left = block.need.daysLeft(placement.today());
            days = Math.max(days, block.need.lastDay() == Need.UNKNOWN ? Math.min(left, age) : left);
        }
        return days;
    }
}
