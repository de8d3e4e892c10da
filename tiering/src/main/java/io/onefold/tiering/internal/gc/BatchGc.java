package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.format.Catalog;
import io.onefold.tiering.internal.format.Contents;
import io.onefold.tiering.internal.format.DamagedContainerException;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of BatchGC. It runs alone, but for restores.
 *
 * @param paybackDays for the strategy that has a fixed time
 * @param paysEgress whether it runs outside the cloud, where what it downloads is billed
 */
public record BatchGc(OpenTier tier, RewritePolicy.Strategy strategy, int paybackDays, boolean paysEgress) {

    /**
     * Each component is a key of the JSON report. Money is in the currency of the tier's prices.
     *
     * @param storedBytes in containers, afterwards; {@code coldBytes} and {@code deadBytes} are parts of it
     * @param cost of the rewrites
     * @param saving what they save over the time that the strategy looks ahead
     * @param savingPerMonth in storage, by deleting and rewriting, once any minimum duration has passed
     */
    public record Report(
            boolean dryRun,
            long deletedContainers,
            long rewrittenContainers,
            long keptContainers,
            long freedBytes,
            long storedBytes,
            long coldBytes,
            long deadBytes,
            double cost,
            double saving,
            double savingPerMonth,
            List<String> damagedContainers) {}

    /** Says what {@link #run} would do, and writes nothing. */
    public Report dryRun() throws IOException {
        while (true) {
            Manifest manifest = tier.manifest().read();
            try (Flow flow = tier.engine().start(tier.vault())) {
                GcSteps steps = steps(flow, manifest, 0);
                steps.run(flow, tier);
                return Ledger.of(flow, steps).report(tier.cloud());
            } catch (MissingObjectException e) {
                if (tier.manifest().read().contents().equals(manifest.contents())) {
                    throw e;
                }
            }
        }
    }

    public Report run() throws IOException {
        Report report;
        do {
            report = attempt();
        } while (report == null);
        return report;
    }

    /** Null if it or a reader has met damage, since the copy that it would drop may be the sound one. */
    private @Nullable Report attempt() throws IOException {
        Ledger ledger;
        Sweep sweep;
        try (Lease lease = Jobs.begin(tier, Job.Kind.COLLECTION, "");
                Flow flow = tier.engine().start(tier.vault())) {
            int job = lease.number();
            GcSteps steps = steps(flow, lease.atStart(), job);
            try {
                steps.run(flow, tier);
            } catch (DamagedContainerException e) {
                // Only the holder may say so: a job that has been replaced misses what its successor has deleted.
                lease.end(now -> now.plusDamaged(List.of(e.container())));
                tier.tell(String.valueOf(e.getMessage()));
                return null;
            }
            ledger = Ledger.of(flow, steps);
            sweep = new Sweep(tier, job, ledger);
            if (!steps.keeper().damaged().containsAll(sweep.missing())) {
                List<Long> missing = sweep.missing();
                lease.end(now -> now.plusDamaged(missing));
                return null;
            }
            Contents next = writtenBy(flow, steps, lease.atStart().contents().catalog(), ledger);
            Manifest after = lease.end(now -> !steps.keeper().damaged().containsAll(now.damaged())
                    ? now
                    : now.with(next)
                            .with(now.terms(), now.tariffs().with(steps.policy().experienceAfter(ledger.census())))
                            .withDamaged(
                                    now.damaged().stream().filter(ledger::keeps).toList()));
            if (!after.contents().equals(next)) {
                return null;
            }
        }
        tier.tell("deleting what is unused");
        sweep.deleteGarbage();
        return ledger.report(tier.cloud());
    }

    private static Contents writtenBy(Flow flow, GcSteps steps, Catalog old, Ledger ledger) throws IOException {
        return new Contents(
                new Index(steps.job(), steps.bits(), flow.sum(GcSteps.ENTRIES)),
                new Catalog(IntStream.range(0, old.pages().size())
                        .mapToObj(number -> new Catalog.Page(
                                Ids.catalog(steps.job(), number),
                                old.pages().get(number).first()))
                        .toList()),
                flow.collect(GcSteps.LISTS).stream().sorted().toList(),
                ledger.storedBytes());
    }

    private GcSteps steps(Flow flow, Manifest manifest, int job) throws IOException {
        Contents contents = manifest.contents();
        RewritePolicy policy = new RewritePolicy(
                        manifest.tariffs().on(tier.timing().today()), strategy, paybackDays, paysEgress)
                .inForce();
        int bits = Math.max(
                contents.index().bits(),
                Index.bitsFor(contents.index().entries(), tier.engine().partitionBlocks()));
        return new GcSteps(
                job,
                contents.catalog().names(),
                contents.containerLists(),
                contents.index(),
                bits,
                GcSteps.pagePartsFor(
                        flow, contents.catalog().names(), tier.engine().partitionBlocks()),
                new Keeper(policy.placement(), manifest.damaged()),
                policy,
                job == 0);
    }
}
