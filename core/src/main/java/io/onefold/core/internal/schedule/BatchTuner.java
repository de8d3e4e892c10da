package io.onefold.core.internal.schedule;

import java.time.Duration;

/**
 * Finds the size of a batch by trial, from the throughput that writers get. A round tries no batches at all, then larger
 * ones for as long as that pays, then smaller ones. So devices are left unused whenever they would slow writing down.
 *
 * <p>A trial is held against the window after it as well as the one before, or a rising load would pass for its merit.
 */
final class BatchTuner {
    static final long MIN_BYTES = 1 << 20;
    static final long MAX_BYTES = 64 << 20;
    static final long WINDOW_NANOS = Duration.ofMillis(250).toNanos();
    static final int WINDOWS_BETWEEN_ROUNDS = 60;

    private static final double DROP = 0.95;

    /** Devices also save processor time, so the CPU alone must be faster by more than noise. */
    private static final double NOISE = 1.02;

    /** A fall to less than this share of the last window's rate is taken for another load. */
    private static final double OTHER_LOAD = 0.75;

    private static final int WINDOWS_AFTER_A_CHANGE = 2;
    private static final int FIRST_WINDOWS_ON_CPU = 4;

    private enum Trial {
        OTHER_MODE,
        LARGER,
        SMALLER
    }

    private enum Phase {
        BEFORE,
        TRYING,
        AFTER
    }

    private long bytes = 4 << 20;
    private boolean cpuAlone;
    private Trial trial = Trial.OTHER_MODE;
    private Phase phase = Phase.BEFORE;
    private int windowsToRest;
    private int windowsOnCpu = FIRST_WINDOWS_ON_CPU;
    private double rateBefore;
    private double rateOfTrial;
    private boolean hasCounted;
    private long lastNanos;
    private long windowNanos;
    private long windowBytes;

    long batchBytes() {
        if (phase != Phase.TRYING || trial == Trial.OTHER_MODE) {
            return bytes;
        }
        return trial == Trial.LARGER ? 2 * bytes : bytes / 2;
    }

    boolean wantsCpuAlone() {
        return cpuAlone != (phase == Phase.TRYING && trial == Trial.OTHER_MODE);
    }

    /** Counts finished work. {@code cpuRate} is the most that the CPU alone could do, in bytes a nanosecond. */
    void count(long doneBytes, long nowNanos, double cpuRate) {
        if (hasCounted && nowNanos - lastNanos <= WINDOW_NANOS) {
            windowNanos += nowNanos - lastNanos;
            windowBytes += doneBytes;
        } else {
            // The window goes on after a pause, so that writes too short to fill one are tuned too.
            expectChange();
        }
        hasCounted = true;
        lastNanos = nowNanos;
        if (windowNanos >= WINDOW_NANOS) {
            double rate = (double) windowBytes / (double) windowNanos;
            windowNanos = 0;
            windowBytes = 0;
            switch (phase) {
                case BEFORE -> prepare(rate, cpuRate);
                case TRYING -> {
                    rateOfTrial = rate;
                    phase = Phase.AFTER;
                }
                case AFTER -> judge(Math.min(rateBefore, rate), Math.max(rateBefore, rate));
            }
        }
    }

    /** Brings the next round forward, if it is devices that might now be slowing the writers. */
    void expectChange() {
        windowsToRest = cpuAlone ? windowsToRest : Math.min(windowsToRest, WINDOWS_AFTER_A_CHANGE);
    }

    private void prepare(double rate, double cpuRate) {
        if (rate < OTHER_LOAD * rateBefore) {
            expectChange();
        }
        rateBefore = rate;
        if (windowsToRest > 0) {
            windowsToRest--;
            return;
        }
        boolean isWorthTrying = switch (trial) {
            case OTHER_MODE -> cpuAlone || cpuRate > NOISE * rate;
            case LARGER -> bytes < MAX_BYTES;
            case SMALLER -> bytes > MIN_BYTES;
        };
        if (isWorthTrying) {
            phase = Phase.TRYING;
        } else {
            moveOn();
        }
    }

    /** The arguments are the rates on either side of the trial. */
    private void judge(double lower, double higher) {
        boolean goesOn = switch (trial) {
            case OTHER_MODE -> {
                cpuAlone = cpuAlone ? lower > NOISE * rateOfTrial : rateOfTrial > NOISE * higher;
                windowsToRest = cpuAlone ? windowsOnCpu : 0;
                windowsOnCpu = cpuAlone ? Math.min(2 * windowsOnCpu, WINDOWS_BETWEEN_ROUNDS) : FIRST_WINDOWS_ON_CPU;
                yield cpuAlone;
            }
            case LARGER -> {
                bytes = rateOfTrial < DROP * (lower + higher) / 2 ? bytes : 2 * bytes;
                yield rateOfTrial > NOISE * higher;
            }
            case SMALLER -> {
                boolean pays = higher < DROP * rateOfTrial;
                bytes = pays ? bytes / 2 : bytes;
                yield pays;
            }
        };
        phase = Phase.BEFORE;
        if (!goesOn) {
            moveOn();
        }
    }

    private void moveOn() {
        trial = switch (trial) {
            case OTHER_MODE -> Trial.LARGER;
            case LARGER -> Trial.SMALLER;
            case SMALLER -> Trial.OTHER_MODE;
        };
        windowsToRest = trial == Trial.OTHER_MODE ? WINDOWS_BETWEEN_ROUNDS : 0;
    }
}
