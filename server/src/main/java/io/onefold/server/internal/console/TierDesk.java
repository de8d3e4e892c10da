package io.onefold.server.internal.console;

import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.JobOutcome;
import io.onefold.tiering.internal.life.StoreTier;
import io.onefold.tiering.internal.life.TierBill;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Describes the store's cloud tier. The cloud bills each request, so an answer is kept for a while. */
public final class TierDesk {
    private static final Duration FRESH_FOR = Duration.ofMinutes(10);

    /**
     * The store's own tier, as it was when the cloud was last asked.
     *
     * @param bill null if the store has no tier, or the bill was not asked for
     */
    public record Survey(
            boolean exists, Instant time, @Nullable TierBill bill) {}

    private final EmbeddedStorage storage;
    private @Nullable Survey last;

    public TierDesk(EmbeddedStorage storage) {
        this.storage = storage;
    }

    /** Only {@code withBill} asks the cloud. */
    public Survey describe(boolean withBill) throws IOException {
        StoreTier tier = storage.tier().link();
        boolean exists = tier.exists();
        return exists && withBill ? survey(tier) : new Survey(exists, Instant.now(), null);
    }

    private synchronized Survey survey(StoreTier tier) throws IOException {
        Instant now = Instant.now();
        JobOutcome job = storage.caretaker().jobs().state(JobKind.TIERING).last();
        if (last == null
                || Duration.between(last.time, now).abs().compareTo(FRESH_FOR) > 0
                || (job != null && job.ended().isAfter(last.time))) {
            last = new Survey(true, now, tier.bill());
        }
        return last;
    }
}
