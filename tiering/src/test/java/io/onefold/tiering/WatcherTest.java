package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Maintenance;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.StoreRestore;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WatcherTest extends TierTestBase {
    private final List<Maintenance.Progress> told = new CopyOnWriteArrayList<>();

    private OpenTier watchedTier() throws IOException {
        store("paris").put("large", random(1, 3 * MIB)).push("");
        return opening(cloud).watched(told::add).unlock(null);
    }

    @Test
    void aRestoreCountsUpToItsTotalAlsoWithinAFileAndOverThoseItSkips() throws IOException {
        OpenTier tier = watchedTier();
        Store target = store("new");
        StoreRestore restore = StoreRestore.into(tier, target.engine, target.objects);
        Maintenance.Progress end = new Maintenance.Progress("restoring", 3 * MIB, 3 * MIB, "bytes");

        restore.run(Selection.of("paris", "", ""));
        assertThat(told).endsWith(end).anyMatch(step -> step.done() > 0 && step.done() < step.total());

        told.clear();
        assertThat(restore.run(Selection.of("paris", "", "")).skipped()).isEqualTo(1);
        assertThat(told).endsWith(end);
    }

    @Test
    void aCollectionCountsThePartsOfEachStep() throws IOException {
        new BatchGc(watchedTier(), RewritePolicy.Strategy.PAYBACK, 365, false).run();

        assertThat(told)
                .filteredOn(step -> step.total() > 0 && step.done() == step.total())
                .extracting(Maintenance.Progress::stage)
                .containsSubsequence("reading the catalog", "rewriting containers", "writing the recipes");
    }
}
