package io.onefold.tiering.internal.simulate;

/**
 * What a provider charged, in the currency of its prices.
 *
 * @param minimums for the days and bytes by which objects fell short of their class's minimums
 */
public record Bill(double storage, double minimums, double puts, double gets, double retrieval, double egress) {
    public double total() {
        return withoutEgress() + egress;
    }

    /** The part that the choice of class can change. */
    public double withoutEgress() {
        return storage + minimums + puts + gets + retrieval;
    }

    Bill times(double factor) {
        return new Bill(
                storage * factor, minimums * factor, puts * factor, gets * factor, retrieval * factor, egress * factor);
    }
}
