package io.onefold.server.internal.upkeep;

import io.onefold.server.internal.storage.EmbeddedTier;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.life.Mover;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves what the lifecycle rules say to the cloud tier, and gives it the tombstones of what has been deleted. */
final class TransitionChore implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(TransitionChore.class);

    private final EmbeddedTier tier;

    TransitionChore(EmbeddedTier tier) {
        this.tier = tier;
    }

    @Override
    public String name() {
        return "tiering";
    }

    @Override
    public void run() throws IOException {
        Mover.Report report = tier.move();

        if (report.moved() + report.released() > 0) {
            LOG.info(
                    "Moved {} of {} to the cloud tier by uploading {}, and released {}",
                    Text.count(report.moved(), "version"),
                    Text.size(report.movedBytes()),
                    Text.size(report.uploadedBytes()),
                    report.released());
        }
        if (!report.failures().isEmpty()) {
            LOG.warn("Some versions are damaged, and stay out of the cloud tier: 'onefold verify' names them");
        }
    }
}
