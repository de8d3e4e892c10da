package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Timing;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs BatchDedup for all the sites that have offered recipes. It needs nothing but the bucket. */
public final class SharedBatch {

    /** The waiting shipments are those whose sites did not upload. They are offered to the next batch. */
    public record Report(long shipments, long readyFiles, long containers, long uploadedBytes, long waitingShipments) {}

    private final OpenTier tier;
    private final Inbox inbox;

    public SharedBatch(OpenTier tier) {
        this.tier = tier;
        inbox = new Inbox(tier);
    }

    /** A site that does not upload its share is left out of the next round, in which the others take that over. */
    public Report run() throws IOException {
        List<String> heads = inbox.heads();
        Report total = new Report(heads.size(), 0, 0, 0, 0);
        List<Shipment> left = inbox.stillOffered(heads);
        while (!left.isEmpty()) {
            try (Lease lease = Jobs.begin(tier, Job.Kind.SHARED_BATCH, "")) {
                List<Shipment> offered =
                        inbox.stillOffered(left.stream().map(Shipment::head).toList());
                Batch batch = new Batch(tier, lease);
                BatchPlan plan = planIfAllAreWhole(batch, offered);
                if (plan != null) {
                    awaitUploads(batch, plan);
                    Batch.Outcome outcome = batch.commit(plan);
                    left = outcome.unfinished().stream()
                            .filter(shipment -> didItsPart(shipment, plan, outcome.missing()))
                            .toList();
                    total = new Report(
                            total.shipments,
                            total.readyFiles + outcome.readyFiles(),
                            total.containers + outcome.containers(),
                            total.uploadedBytes + outcome.uploadedBytes(),
                            total.waitingShipments + outcome.unfinished().size() - left.size());
                }
            }
        }
        return total;
    }

    private @Nullable BatchPlan planIfAllAreWhole(Batch batch, List<Shipment> shipments) throws IOException {
        try {
            return batch.plan(shipments);
        } catch (MissingObjectException | CorruptDataException | ForeignFileException e) {
            if (!inbox.dropUnreadable(shipments)) {
                throw e;
            }
            return null;
        }
    }

    private void awaitUploads(Batch batch, BatchPlan plan) throws IOException {
        Timing timing = tier.timing();
        Instant lastProgress = timing.clock().instant();
        int before = 0;
        long beatsBefore = 0;
        for (int count = 0;
                count < plan.containers().size();
                count = batch.uploaded().size()) {
            if (count > before) {
                before = count;
                lastProgress = timing.clock().instant();
            } else if (lastProgress
                    .plus(timing.patience())
                    .isBefore(timing.clock().instant())) {
                long beats = Pulse.count(tier, plan.job());
                if (beats == beatsBefore) {
                    return;
                }
                beatsBefore = beats;
                lastProgress = timing.clock().instant();
            }
            tier.tell("waiting for the sites: " + count + " of "
                    + plan.containers().size() + " containers are there");
            Threads.sleep(timing.poll());
        }
    }

    private static boolean didItsPart(Shipment shipment, BatchPlan plan, Set<Long> missing) {
        int first = plan.firstPageOf(shipment);
        return missing.stream()
                .mapToInt(container -> Ids.numberOf(Ids.pageAt(container)))
                .noneMatch(page -> page >= first && page < first + shipment.pages());
    }
}
