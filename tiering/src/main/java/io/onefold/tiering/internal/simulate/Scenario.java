package io.onefold.tiering.internal.simulate;

import java.util.List;

/**
 * What a user does with a tier.
 *
 * @param restoresPerYear for each set of files, how often each of its backups is restored while it is kept
 * @param givesExpiry whether a push says when the backup will be deleted
 */
public record Scenario(
        Workload workload,
        Retention retention,
        List<Double> restoresPerYear,
        int collectEveryDays,
        boolean givesExpiry) {

    /** The paper's four sets, which at scale 1 are read monthly, yearly, and in 1% and 0.1% of years. */
    public static List<Double> paperRates(double scale) {
        return List.of(12 * scale, scale, 0.01 * scale, 0.001 * scale);
    }
}
