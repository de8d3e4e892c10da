package io.onefold.server.internal.upkeep;

import io.onefold.server.internal.storage.EmbeddedTier;
import java.io.IOException;
import java.time.Duration;

/** Does what RestoreObject has asked for, as soon as it has. */
final class RestoreChore implements Chore {
    /** Also how long it waits, at the most, after a failure. */
    static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final EmbeddedTier tier;

    RestoreChore(EmbeddedTier tier) {
        this.tier = tier;
    }

    @Override
    public String name() {
        return "restore";
    }

    @Override
    public boolean isUrgent() throws IOException {
        return tier.link().hasDueRestores();
    }

    @Override
    public void run() throws IOException {
        tier.settleRestores();
    }
}
