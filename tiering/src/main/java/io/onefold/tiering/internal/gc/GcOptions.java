package io.onefold.tiering.internal.gc;

import static java.util.Objects.requireNonNullElse;

import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.job.OpenTier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the options of {@code tier gc} mean, in one process and on Spark. */
public record GcOptions(RewritePolicy.Strategy strategy, int paybackDays, boolean paysEgress) {
    private static final int USUAL_PAYBACK_DAYS = 365;
    private static final int MAX_PAYBACK_DAYS = 36_500;

    /** Null stands for an option that was not given. Throws {@link IllegalArgumentException} with a message for the user. */
    public static GcOptions parse(@Nullable String strategy, @Nullable Integer days, boolean insideCloud) {
        String name = requireNonNullElse(strategy, days == null ? "expiry" : "payback");
        RewritePolicy.Strategy chosen = Stream.of(RewritePolicy.Strategy.values())
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("the strategies are expiry, payback and empty"));
        if (days != null && (days < 1 || days > MAX_PAYBACK_DAYS || chosen != RewritePolicy.Strategy.PAYBACK)) {
            throw new IllegalArgumentException(
                    "--days is from 1 to " + MAX_PAYBACK_DAYS + ", and only for the strategy payback");
        }
        return new GcOptions(chosen, requireNonNullElse(days, USUAL_PAYBACK_DAYS), !insideCloud);
    }

    public BatchGc on(OpenTier tier) {
        return new BatchGc(tier, strategy, paybackDays, paysEgress);
    }
}
