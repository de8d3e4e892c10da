package io.onefold.tiering.internal.cost;

/** Prices whose sums can be checked on paper. */
final class RoundPrices {
    static final int MIB = 1 << 20;
    static final int TODAY = 20_000;

    /**
     * For a block of 1 MiB: hot costs 1 to insert, 5 a day and 1 a restore; cold costs 4 to insert, 1 a day for at
     * least 90 days, and 11 a restore, of which 1 is the request. Egress is 100.
     */
    static final Prices PRICES = new Prices(
            "round",
            "2026-01-01",
            "a test",
            100 * 1024,
            new Prices.Tariff("HOT", 5 * 1024 * 30.4375, 16_000, 1000, 0, 0, 0),
            new Prices.Tariff("COLD", 1024 * 30.4375, 64_000, 1000, 10 * 1024, 90, 0));

    private RoundPrices() {}

    /** A tier that no collection has measured, and in which a block of 1 MiB takes one request. */
    static Experience assumed(boolean compacted) {
        return new Experience(0, 0, compacted, 5, 0, 15, compacted ? 0 : 1, 0.5, 16 * MIB);
    }

    static Need need(int daysLeft, double restoresPerDay, int references) {
        return new Need(TODAY + daysLeft, (float) restoresPerDay, references);
    }
}
