package io.onefold.tiering.internal.simulate;

import io.onefold.tiering.internal.cost.Prices;

/** Charges for requests as a provider would. It takes only the figures from the prices, and none of the policies' formulas. */
final class Biller {
    private static final double GB = 1L << 30;
    private static final double MONTHS_PER_DAY = 12 / 365.25;

    private final Prices prices;
    private double storage;
    private double minimums;
    private double puts;
    private double gets;
    private double retrieval;
    private double egress;

    Biller(Prices prices) {
        this.prices = prices;
    }

    /** An object's whole life: its PUT and its storage. Deleting is free. */
    void object(boolean cold, long bytes, int days) {
        Prices.Tariff tariff = prices.of(cold);
        double perByteDay = tariff.storagePerGbMonth() * MONTHS_PER_DAY / GB;
        long billedByteDays = Math.max(bytes, tariff.minimumBytes()) * Math.max(days, tariff.minimumDays());
        storage += perByteDay * bytes * days;
        minimums += perByteDay * (billedByteDays - bytes * days);
        puts += tariff.putsPer1000() / 1000;
    }

    void download(boolean cold, double requests, double bytes, boolean leavesCloud) {
        gets += requests * prices.of(cold).getsPer1000() / 1000;
        retrieval += bytes / GB * prices.of(cold).retrievalPerGb();
        egress += leavesCloud ? bytes / GB * prices.egressPerGb() : 0;
    }

    Bill bill() {
        return new Bill(storage, minimums, puts, gets, retrieval, egress);
    }
}
