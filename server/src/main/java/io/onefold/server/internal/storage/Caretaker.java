package io.onefold.server.internal.storage;

import io.onefold.core.CollectionReport;
import io.onefold.core.CorruptDataException;
import io.onefold.core.DamageReport;
import io.onefold.core.Maintenance;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.objects.Damage;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Collects, checks and repairs a store that this process holds, with its objects and the node's own files. */
public final class Caretaker {
    /** The share of the time that background work takes. With this, uploads keep most of their speed on two cores. */
    public static final double BACKGROUND_SHARE = 0.2;

    /** Puts a file into the folders again. */
    public interface Rewrite {
        void run() throws IOException;
    }

    private final Onefold engine;
    private final Holding holding;
    private final DataFolders folders;
    private final Logbook logbook;
    private final Interruptions interruptions = new Interruptions();
    private final JobBoard jobs = new JobBoard();
    private volatile Rewrite rewrite = () -> {};
    private volatile AuditLog audit = AuditLog.NONE;

    Caretaker(Holding holding) {
        this.holding = holding;
        this.engine = holding.engine();
        this.folders = holding.folders();
        this.logbook = holding.logbook();
    }

    Interruptions interruptions() {
        return interruptions;
    }

    public JobBoard jobs() {
        return jobs;
    }

    public Logbook logbook() {
        return logbook;
    }

    /** Has {@code rewrite} run whenever a folder may have joined the store. */
    public void whenFoldersChange(Rewrite rewrite) {
        this.rewrite = rewrite;
    }

    /** Has what the lifecycle rules delete before a collection recorded there. */
    public void auditTo(AuditLog log) {
        audit = log;
    }

    Condition condition() {
        return holding.condition();
    }

    public boolean leadsUpkeep() {
        return holding.leadsUpkeep();
    }

    public boolean isNearlyFull() throws IOException {
        return holding.isNearlyFull();
    }

    /** Applies the lifecycle rules, and then collects. {@code share} is as for {@link Maintenance#throttled}. */
    public Collected collect(double share) throws IOException {
        return jobs.track(JobKind.COLLECTION, () -> expireAndSweep(share), JobOutcome::of);
    }

    private Collected expireAndSweep(double share) throws IOException {
        Collected collected = interruptions.allow(() -> {
            List<String> warnings = new ArrayList<>();
            jobs.note(JobKind.COLLECTION, Maintenance.Progress.of("applying lifecycle rules"));
            long expired = expire(warnings);
            jobs.note(JobKind.COLLECTION, Maintenance.Progress.of("merging the latest removals"));
            try {
                holding.objects().merge();
            } catch (StoreFullException e) {
                warnings.add("the latest removals wait for the next collection: " + Failures.describe(e));
            }
            CollectionReport report = sweep(share);
            warnings.addAll(report.warnings());
            // A collection that finds no garbage still writes the open segment out as a pack.
            return new Collected(
                    expired,
                    0,
                    Math.max(0, report.freedBytes()),
                    report.removedBlocks(),
                    report.liveBlocks(),
                    engine.stats().storedBytes(),
                    warnings);
        });
        logbook.note(Logbook.Event.COLLECTED);
        return collected;
    }

    /** A full disk or one damaged bucket may stop the rules, and that is no reason to free nothing. */
    private long expire(List<String> warnings) throws IOException {
        ObjectStore store = holding.objects();
        try {
            return store.expire(audit::recordExpiry);
        } catch (OnefoldException e) {
            warnings.add("not all lifecycle rules could be applied: " + Failures.describe(e));
            return 0;
        }
    }

    private CollectionReport sweep(double share) throws IOException {
        try {
            return maintenance(JobKind.COLLECTION, share).collect();
        } catch (CorruptDataException e) {
            throw new CorruptDataException(
                    e.getMessage() + "; if the objects' metadata is damaged, see 'onefold repair --forget-lost'", e);
        }
    }

    private Maintenance maintenance(JobKind job, double share) {
        return engine.maintenance().throttled(share).watched(progress -> jobs.note(job, progress));
    }

    public DamageReport scrub(double share) throws IOException {
        return jobs.track(JobKind.SCRUB, () -> mend(maintenance(JobKind.SCRUB, share)::scrub), JobOutcome::of);
    }

    Checked repair() throws IOException {
        return check(JobKind.REPAIR, () -> mend(maintenance(JobKind.REPAIR, 1)::repair));
    }

    private Checked check(JobKind job, Interruptions.Work<DamageReport> work) throws IOException {
        return jobs.track(
                job,
                () -> {
                    DamageReport report = work.run();
                    jobs.note(job, Maintenance.Progress.of("checking the objects"));
                    return interruptions.allow(() -> nameAffected(report));
                },
                JobOutcome::of);
    }

    /** Repairs, gives up the metadata that stays damaged, and collects its packs. The objects must not be open yet. */
    public Checked repairAndForget(Consumer<String> losses) throws IOException {
        // The repair would replace a folder that is only unmounted, which then could not rejoin.
        if (engine.protection().lostFolders() > 0) {
            throw new OnefoldException("nothing is forgotten while a folder is lost, since it may hold what is missing:"
                    + " bring it back, or replace it and run 'onefold repair' first");
        }
        DamageReport report = mend(engine.maintenance()::repair);
        if (!ObjectStore.forgetLost(engine, losses)) {
            return interruptions.allow(() -> nameAffected(report));
        }
        try {
            collect(1);
        } catch (CorruptDataException expected) {
            // Objects that were kept are damaged too, and the repair names them.
        }
        return repair();
    }

    private DamageReport mend(Interruptions.Work<DamageReport> work) throws IOException {
        DamageReport report;
        try {
            report = interruptions.allow(work);
        } finally {
            spreadFiles();
        }
        logbook.note(Logbook.Event.SCRUBBED);
        return report;
    }

    private void spreadFiles() {
        try {
            var unused = Credentials.loadAndSpread(folders);
            rewrite.run();
        } catch (IOException e) {
            LoggerFactory.getLogger(Caretaker.class)
                    .warn("The node's files could not be copied to every folder: {}", Failures.describe(e));
        }
    }

    Checked verify() throws IOException {
        return check(JobKind.VERIFY, () -> interruptions.allow(maintenance(JobKind.VERIFY, 1)::verify));
    }

    private Checked nameAffected(DamageReport report) throws IOException {
        Casualties casualties = new Casualties();
        long checked = 0;
        try {
            checked = holding.objects().check("", "", casualties);
        } catch (CorruptDataException e) {
            casualties.addEverything(e);
        }
        return casualties.ofStore(checked, report, condition());
    }

    Checked verify(String bucket, String key) throws IOException {
        return interruptions.allow(() -> {
            Casualties casualties = new Casualties();
            long checked = 0;
            try {
                checked = key.isEmpty() || key.endsWith("/")
                        ? verifyFolder(bucket, key, casualties)
                        : verifyObject(bucket, key, casualties);
            } catch (CorruptDataException e) {
                casualties.accept(new Damage.OfNames(Damage.Kind.OBJECTS, bucket, key, "", Failures.describe(e)));
            }
            return casualties.ofPart(checked, condition());
        });
    }

    private long verifyFolder(String bucket, String prefix, Casualties casualties) throws IOException {
        holding.objects().headBucket(bucket);
        long checked = holding.objects().verify(bucket, prefix, casualties);
        if (checked == 0 && !prefix.isEmpty() && casualties.isEmpty()) {
            throw new ObjectStoreException(Reason.NO_SUCH_KEY, "there are no objects under that prefix");
        }
        return checked;
    }

    private long verifyObject(String bucket, String key, Casualties casualties) throws IOException {
        try {
            holding.objects().head(bucket, key);
        } catch (ObjectStoreException e) {
            // There may be versions behind a delete marker.
            if (e.deleteMarker().isEmpty()) {
                throw e;
            }
        }
        holding.objects().verify(bucket, key, damage -> {
            if (concerns(damage, key)) {
                casualties.accept(damage);
            }
        });
        return 1;
    }

    /** The check also covers the longer keys that start with this one. */
    private static boolean concerns(Damage damage, String key) {
        return (damage instanceof Damage.OfObject object && object.key().equals(key))
                || (damage instanceof Damage.OfNames hidden
                        && hidden.kind() == Damage.Kind.VERSIONS
                        && key.startsWith(hidden.from()));
    }

    /** Ends the work under way, which loses nothing, and refuses more. */
    public void stop() {
        interruptions.stop();
    }
}
