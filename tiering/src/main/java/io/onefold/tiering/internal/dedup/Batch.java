package io.onefold.tiering.internal.dedup;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Contents;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of BatchDedup, under its lease. */
public record Batch(OpenTier tier, Lease lease) {
    /**
     * What a batch made of its shipments.
     *
     * @param unfinished the shipments that have a file which is not ready
     */
    public record Outcome(
            long readyFiles, long containers, long uploadedBytes, List<Shipment> unfinished, Set<Long> missing) {}

    /** Steps 1 to 3. Where two shipments have the same new block, the earlier one uploads it. */
    public BatchPlan plan(List<Shipment> shipments) throws IOException {
        Manifest manifest = lease.atStart();
        Index index = manifest.contents().index();
        List<String> pages = shipments.stream()
                .flatMap(shipment ->
                        IntStream.range(0, shipment.pages()).mapToObj(page -> Shipment.pageName(shipment.head(), page)))
                .toList();
        int bits = Math.max(
                index.bits(),
                Index.bitsFor(
                        shipments.stream().mapToLong(Shipment::blocks).sum(),
                        tier.engine().partitionBlocks()));
        Chooser chooser = new Chooser(manifest.tariffs().on(tier.timing().today()), manifest.damaged());
        BatchPlan plan;
        try (Flow flow = tier.engine().start(tier.vault())) {
            plan = new DedupSteps(lease.number(), pages, bits, index, chooser).run(flow, shipments);
        }
        plan.write(tier.vault());
        lease.markPlanned();
        return plan;
    }

    /** The sizes of the batch's containers that are in the bucket, by their ids. */
    public Map<Long, Long> uploaded() throws IOException {
        Map<Long, Long> sizes = new HashMap<>();
        tier.cloud()
                .list(
                        Ids.containersOf(lease.number()),
                        page -> page.forEach(object ->
                                Ids.containerNamed(object.name()).ifPresent(id -> sizes.put(id, object.sizeBytes()))));
        return sizes;
    }

    /** Ends step 4: the containers that are there enter the index, and the files that need no others become ready. */
    public Outcome commit(BatchPlan plan) throws IOException {
        Map<Long, Long> sizes = uploaded();
        int today = tier.timing().today();
        List<ContainerRow> rows = plan.containers().stream()
                .filter(row -> sizes.containsKey(row.id()))
                .map(row -> new ContainerRow(row.id(), row.plannedBytes(), sizes.getOrDefault(row.id(), 0L), today))
                .toList();
        Set<Long> missing = plan.containers().stream()
                .map(ContainerRow::id)
                .filter(id -> !sizes.containsKey(id))
                .collect(Collectors.toUnmodifiableSet());
        long uploadedBytes = rows.stream().mapToLong(ContainerRow::sizeBytes).sum();
        Readiness readiness;
        try (Flow flow = tier.engine().start(tier.vault())) {
            CommitSteps steps = CommitSteps.of(flow, plan, missing);
            readiness = new Readiness(tier.vault(), plan, steps.unreadyPages(flow));
            lease.commit((old, job) -> {
                int bits = Math.max(
                        old.index().bits(),
                        Index.bitsFor(
                                old.index().entries() + plan.newBlocks(),
                                tier.engine().partitionBlocks()));
                return new Contents(
                        plan.pages() == 0 ? old.index() : steps.merge(flow, old.index(), job, bits, today),
                        readiness.addTo(old.catalog(), job),
                        withList(old.containerLists(), rows, job),
                        old.containerBytes() + uploadedBytes);
            });
        }
        for (Shipment shipment : plan.shipments()) {
            if (!readiness.unfinished().contains(shipment)) {
                shipment.delete(tier.cloud());
            }
        }
        tier.cloud().deleteAll(Ids.scaffold(plan.job()), object -> true);
        tier.cloud().delete(readiness.superseded());
        return new Outcome(readiness.readyFiles(), rows.size(), uploadedBytes, readiness.unfinished(), missing);
    }

    private List<String> withList(List<String> lists, List<ContainerRow> rows, int job) throws IOException {
        if (rows.isEmpty()) {
            return lists;
        }
        tier.vault().put(Ids.containerList(job, 0), ContainerRow.CODING.writeAll(rows, new ByteSink()));
        return Stream.concat(lists.stream(), Stream.of(Ids.containerList(job, 0)))
                .toList();
    }
}
