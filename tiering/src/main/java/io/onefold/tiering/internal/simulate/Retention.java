package io.onefold.tiering.internal.simulate;

/** Which backups go to the tier. Dailies last a week, weeklies a month, monthlies a year and yearlies five years. */
public enum Retention {
    KEEP_ALL("keepAll"),
    DAILY_EXCLUDED("dailyExcluded"),
    DAILY_ONLY("dailyOnly");

    private final String label;

    Retention(String label) {
        this.label = label;
    }

    /** The paper's name for it. */
    public String label() {
        return label;
    }

    /** How long the tier keeps that day's backup: 0 if it gets none. */
    int keptDays(int day) {
        if (this == DAILY_ONLY) {
            return 7;
        }
        if (day % 365 == 364) {
            return 5 * 365;
        }
        if (day % 30 == 29) {
            return 365;
        }
        if (day % 7 == 6) {
            return 30;
        }
        return this == KEEP_ALL ? 7 : 0;
    }
}
