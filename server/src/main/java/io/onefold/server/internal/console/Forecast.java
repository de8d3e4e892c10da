package io.onefold.server.internal.console;

import io.onefold.server.internal.node.History;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When the disks will be full, if the store goes on growing as it has.
 *
 * @param outlook too-early, steady or filling
 * @param observedSeconds how much history it rests on
 * @param bytesPerDay null while it is too early
 * @param fullAt null unless the disks fill within a century
 */
public record Forecast(
        String outlook,
        long roomBytes,
        long observedSeconds,
        @Nullable Long bytesPerDay,
        @Nullable Instant fullAt) {
    /** Most stores are filled by a nightly job, so any less says nothing. */
    private static final Duration SHORTEST = Duration.ofDays(1);

    private static final Duration WINDOW = Duration.ofDays(14);
    private static final Duration HORIZON = Duration.ofDays(36_500);
    private static final double SECONDS_PER_DAY = 86_400;

    static Forecast of(List<History.Sample> history, long roomBytes, Instant now) {
        List<History.Sample> recent = history.stream()
                .filter(sample -> !sample.time().isBefore(now.minus(WINDOW)))
                .toList();
        Duration observed = recent.isEmpty()
                ? Duration.ZERO
                : Duration.between(recent.getFirst().time(), recent.getLast().time());
        if (observed.compareTo(SHORTEST) < 0) {
            return new Forecast("too-early", roomBytes, observed.toSeconds(), null, null);
        }
        double perSecond = slope(recent);
        long perDay = Math.round(perSecond * SECONDS_PER_DAY);
        return perSecond * (double) HORIZON.toSeconds() <= (double) roomBytes
                ? new Forecast("steady", roomBytes, observed.toSeconds(), perDay, null)
                : new Forecast(
                        "filling",
                        roomBytes,
                        observed.toSeconds(),
                        perDay,
                        now.plusSeconds(Math.round((double) roomBytes / perSecond)));
    }

    /** Least squares. Each sample weighs as much as the time around it, since the latest lie closest together. */
    private static double slope(List<History.Sample> samples) {
        History.Sample first = samples.getFirst();
        double[] seconds = samples.stream()
                .mapToDouble(sample ->
                        (double) Duration.between(first.time(), sample.time()).toSeconds())
                .toArray();
        int last = seconds.length - 1;
        // With these weights, the mean time is the middle of the span.
        double middle = seconds[last] / 2;
        double covariance = 0;
        double variance = 0;
        for (int i = 0; i <= last; i++) {
            double weight = seconds[Math.min(i + 1, last)] - seconds[Math.max(i - 1, 0)];
            double offset = seconds[i] - middle;
            covariance += weight * offset * (double) (samples.get(i).storedBytes() - first.storedBytes());
            variance += weight * offset * offset;
        }
        return covariance / variance;
    }
}
