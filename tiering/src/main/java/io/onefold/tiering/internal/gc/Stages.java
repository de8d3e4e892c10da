package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Runs a job's steps, and tells the tier's watcher how far each is. */
record Stages(Flow flow, OpenTier tier) {
    void run(String stage, int partitions, List<Channel<?>> reads, Flow.Step step) throws IOException {
        AtomicLong done = new AtomicLong();
        tier.advance(stage, 0, partitions, "parts");
        flow.run(partitions, reads, step, () -> tier.advance(stage, done.incrementAndGet(), partitions, "parts"));
    }
}
