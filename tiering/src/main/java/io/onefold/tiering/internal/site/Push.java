package io.onefold.tiering.internal.site;

import io.onefold.core.Blob;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.Tiered;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Batch;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.dedup.Pulse;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.FencedException;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a site's versions into a tier, in rounds. One thread uses it. */
public final class Push implements AutoCloseable {
    /** A round's files are pinned and in memory, and become ready together. */
    private static final int ROUND_FILES = 1 << 14;

    private static final long ROUND_BYTES = 1L << 40;
    /** A file that is there already has been pinned too, and only the end of a round frees that. */
    private static final int ROUND_PINS = 1 << 16;

    private static final int MAX_ATTEMPTS = 8;
    private static final int MAX_NAMED_FAILURES = 1000;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Unless it {@code runsBatch}, it waits for {@code tier batch}. A rate of 0 is no cap. */
    public record Manner(boolean runsBatch, long bytesPerSecond) {
        public static final Manner USUAL = new Manner(true, 0);
    }

    /**
     * Each component is a key of the JSON report.
     *
     * @param files that have become ready, with {@code bytes}
     * @param present those that were there already
     * @param failures the first of those that could not be read from the store, each with the cause
     */
    public record Report(
            long files,
            long bytes,
            long present,
            long containers,
            long uploadedBytes,
            long failed,
            List<String> failures) {}

    private record Outgoing(TierFile file, ObjectEntry version, Sink<TierFile> whenReady) {}

    private final OpenTier tier;
    private final Site site;
    private final String lane;
    private final Manner manner;
    private final Throttle throttle;
    private final Uploader uploader;
    private final Twins twins;
    private final List<Outgoing> round = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private Session pins;
    private boolean mayHeal;
    private long roundBytes;
    private int roundPins;
    private long files;
    private long bytes;
    private long present;
    private long failed;

    /** It takes over from any earlier push with the same {@code purpose}, and keeps what that has uploaded. */
    public Push(OpenTier tier, Site site, String purpose, Manner manner) throws IOException {
        this.tier = tier;
        this.site = site;
        this.manner = manner;
        lane = tier.vault().blind(site.name() + "/" + purpose);
        throttle = new Throttle(manner.bytesPerSecond);
        uploader = new Uploader(tier, site.engine().blocks(), throttle);
        twins = new Twins(tier, site);
        Jobs.endAbandoned(tier, job -> job.lane().equals(lane));
        tier.cloud().deleteAll(Ids.INBOX + lane + "/", object -> true);
        mayHeal = !tier.files().refresh().damaged().isEmpty();
        pins = site.engine().session();
    }

    /** Gives the tier a copy of a version that a listing showed, unless that is gone. */
    public void addCopy(String bucket, ObjectEntry.Summary listed, Need need) throws IOException {
        ObjectEntry version = pin(bucket, listed);
        if (version != null && version.info().isLocal()) {
            addLocal(site.nameOf(bucket, listed, ""), version, need, file -> {});
        } else if (version != null) {
            addMoved(bucket, version, need);
        }
    }

    /** Sends a version under the reference that it has claimed, unless it is gone or has moved. {@code whenReady} may be called much later. */
    public void addMove(String bucket, ObjectEntry.Summary claimed, Need need, Sink<TierFile> whenReady)
            throws IOException {
        Errand errand = Errand.of(bucket, claimed);
        ObjectEntry version = pin(bucket, claimed);
        Tiered tiered = version == null ? null : version.info().tiered();
        if (version != null
                && tiered != null
                && tiered.isLocal()
                && tiered.reference().equals(errand.reference())) {
            addLocal(site.nameOf(errand), version, need, whenReady);
        }
    }

    /** It first ends the round, if that is full. */
    private @Nullable ObjectEntry pin(String bucket, ObjectEntry.Summary listed) throws IOException {
        if (round.size() + twins.waiting() >= ROUND_FILES || roundBytes >= ROUND_BYTES || roundPins >= ROUND_PINS) {
            endRound();
        }
        roundPins++;
        return site.objects().transfers().export(pins, bucket, listed).orElse(null);
    }

    private void addMoved(String bucket, ObjectEntry version, Need need) throws IOException {
        switch (twins.add(bucket, version, need)) {
            case PRESENT -> present++;
            case WAITING -> {}
            case NOT_IN_THIS_TIER ->
                fail(
                        bucket + "/" + version.info().key(),
                        "its data has moved, and is not among this site's files in this tier: bring it back with RestoreObject first");
        }
    }

    private void addLocal(FileName name, ObjectEntry version, Need need, Sink<TierFile> whenReady) throws IOException {
        TierFile file = TierFile.of(name, need, version.with(null, version.data()));
        if (!mayHeal
                && tier.files().find(file.name()).filter(file::saysTheSameAs).isPresent()) {
            present++;
            whenReady.accept(file);

        } else {
            round.add(new Outgoing(file, version, whenReady));
            roundBytes += version.info().sizeBytes();
        }
    }

    /** Returns when all that was added can be restored, or has failed. */
    public Report finish() throws IOException {
        endRound();
        return new Report(
                files, bytes, present, uploader.containers(), uploader.bytes(), failed, List.copyOf(failures));
    }

    private void endRound() throws IOException {
        for (TierFile twin : twins.commit(lane)) {
            files++;
            bytes += twin.info().sizeBytes();
        }
        for (int attempt = 0; !round.isEmpty(); attempt++) {
            if (attempt == MAX_ATTEMPTS) {
                throw new OnefoldException(
                        round.size() + " files are still not in the tier after " + MAX_ATTEMPTS + " batches");
            }
            Manifest before = tier.manifest().read();
            Shipment shipment = sendRecipes();
            boolean wasReadable = manner.runsBatch ? runBatch(shipment) : followBatches(shipment);
            shipment.delete(tier.cloud());
            takeReady(before);
            if (!wasReadable) {
                keepThose(outgoing -> {
                    for (Blob blob : outgoing.version.blobs()) {
                        pins.verify(blob);
                    }
                });
            }
        }
        roundBytes = 0;
        roundPins = 0;
        pins.close();
        pins = site.engine().session();
    }

    private Shipment sendRecipes() throws IOException {
        tier.tell("sending the recipes of " + round.size() + " files");
        String head =
                Ids.INBOX + lane + "/" + Id.random(RANDOM) + (manner.runsBatch ? Shipment.HELD : Shipment.OFFERED);
        RecipeWriter writer = new RecipeWriter(tier, site.engine().blocks().reader(), head, throttle);
        keepThose(outgoing -> writer.add(outgoing.file));
        return writer.finish();
    }

    /** A file that is damaged in the store fails alone. */
    private void keepThose(Sink<Outgoing> reading) throws IOException {
        List<Outgoing> all = List.copyOf(round);
        round.clear();
        for (Outgoing outgoing : all) {
            try {
                reading.accept(outgoing);
                round.add(outgoing);
            } catch (CorruptDataException damage) {
                fail(outgoing.file.name().path(), String.valueOf(damage.getMessage()));
            }
        }
    }

    private void fail(String path, String cause) {
        if (failed++ < MAX_NAMED_FAILURES) {
            failures.add(path + ": " + cause);
        }
    }

    private boolean runBatch(Shipment shipment) throws IOException {
        try (Lease lease = Jobs.begin(tier, Job.Kind.OWN_BATCH, lane)) {
            try {
                Batch batch = new Batch(tier, lease);
                tier.tell("looking for what the tier lacks");
                BatchPlan plan = batch.plan(List.of(shipment));
                boolean wasReadable = uploader.upload(plan, shipment);
                batch.commit(plan);
                return wasReadable;
            } catch (MissingObjectException e) {
                // Whoever has ended this batch may have deleted what it was reading.
                lease.require();
                throw e;
            }
        } catch (FencedException e) {
            tier.tell("another job has ended this batch; starting the next");
            return true;
        }
    }

    /** Uploads its share of each shared batch that takes the shipment, until one has finished it. */
    private boolean followBatches(Shipment shipment) throws IOException {
        int lastSeen = 0;
        while (!tier.cloud().list(shipment.head()).isEmpty()) {
            for (Job job : tier.manifest().read().jobs()) {
                if (job.kind() == Job.Kind.SHARED_BATCH && job.isPlanned() && job.number() > lastSeen) {
                    lastSeen = job.number();
                    if (!uploadShare(job, shipment)) {
                        return false;
                    }
                }
            }
            tier.tell("waiting for 'onefold tier batch' to run elsewhere");
            Threads.sleep(tier.timing().poll());
        }
        return true;
    }

    private boolean uploadShare(Job job, Shipment shipment) throws IOException {
        BatchPlan plan;
        try {
            plan = BatchPlan.read(tier.vault(), job.number());
        } catch (MissingObjectException batchHasEnded) {
            return true;
        }
        try (Pulse pulse = new Pulse(tier, job.number())) {
            return !plan.shipments().contains(shipment) || uploader.upload(plan, shipment);
        }
    }

    /** Only the catalog is believed, and only an entry that is newer than the recipes. */
    private void takeReady(Manifest before) throws IOException {
        if (!before.damaged().containsAll(tier.files().refresh().damaged())) {
            // The batch may have relied on a container that has been found damaged since.
            mayHeal = true;
            return;
        }
        List<Outgoing> ready = new ArrayList<>();
        List<Outgoing> all = round.stream()
                .sorted(Comparator.comparing(outgoing -> outgoing.file.name()))
                .toList();
        round.clear();
        for (Outgoing outgoing : all) {
            boolean isReady = tier.files()
                    .find(outgoing.file.name())
                    .filter(found -> found.saysTheSameAs(outgoing.file) && Ids.jobOf(found.from()) > before.lastJob())
                    .isPresent();
            (isReady ? ready : round).add(outgoing);
        }
        files += ready.size();
        bytes += ready.stream()
                .mapToLong(outgoing -> outgoing.version.info().sizeBytes())
                .sum();
        // Side by side, so that the store's commits share their syncs.
        Threads.forEach(ready, 64, outgoing -> outgoing.whenReady.accept(outgoing.file));
    }

    @Override
    public void close() {
        pins.close();
    }
}
