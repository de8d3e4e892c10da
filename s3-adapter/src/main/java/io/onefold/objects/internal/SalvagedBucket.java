package io.onefold.objects.internal;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Damage;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.MendedVersions.Mended;
import io.onefold.objects.internal.entry.Annex;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.NullPlace;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.Usage;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.View;
import io.onefold.objects.internal.tree.TreeBuilder;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** What is left of one bucket, with counts, settings, versions and parts that agree again. */
final class SalvagedBucket {
    private final View remains;
    private BucketEntry bucket;
    private boolean hasLostAnnex;
    private boolean hasDocuments;
    private boolean disablesRules;
    private boolean hasRestores;
    private long mendedVersions;
    private long droppedParts;

    /** @param mayBeOutdated whether changes were lost, so that a withdrawn rule, or a tag that it matches, may be back */
    SalvagedBucket(View remains, BucketEntry found, boolean mayBeOutdated) throws IOException {
        this.remains = remains;
        bucket = found.with(Usage.NONE, found.lastSequence());
        MendedVersions versions = new MendedVersions(remains, bucket.id());
        for (Mended version = versions.next(); version != null; version = versions.next()) {
            count(version);
        }
        countParts();
        try {
            BucketSettings settings = Annex.read(remains, bucket);
            hasDocuments = !settings.documents().isEmpty();
            disablesRules = (mayBeOutdated || mendedVersions > 0)
                    && settings.lifecycle().stream().anyMatch(LifecycleRule::isEnabled);
        } catch (CorruptDataException lost) {
            hasLostAnnex = true;
            bucket = bucket.with(bucket.settings(), new Annex(bucket.annex().revision() + 1, 0));
        }
    }

    BucketEntry entry() {
        return bucket;
    }

    boolean hasDocuments() {
        return hasDocuments;
    }

    long droppedParts() {
        return droppedParts;
    }

    /** The bucket's own entry may be lost, or older than its versions, so they show what its settings must be. */
    private void count(Mended mended) {
        ObjectEntry.Summary version = mended.version().info();
        BucketSettings settings = bucket.settings();
        if (version.settings().hasLegalHold() || version.settings().retention().isPresent()) {
            settings = settings.withVersioning(Versioning.ENABLED).withObjectLock();
        } else if (settings.versioning() == Versioning.OFF && (mended.isChanged() || version.sequence() > 0)) {
            settings = settings.withVersioning(Versioning.ENABLED);
        }
        bucket = bucket.with(
                        bucket.usage().plus(1, version, mended.isCurrent()),
                        Math.max(bucket.lastSequence(), version.sequence()))
                .with(settings, bucket.annex());
        hasRestores |= hasRestore(mended);
        mendedVersions += mended.isChanged() ? 1 : 0;
    }

    private static boolean hasRestore(Mended mended) {
        return mended.version().info().restoredUntil().isPresent();
    }

    /** One for each version whose data is to come back from the cloud tier, or to be let go again. */
    void writeReminders(TreeBuilder tree, LongSupplier dueMillis) throws IOException {
        if (hasRestores) {
            writeVersions(
                    tree,
                    SalvagedBucket::hasRestore,
                    version -> Errand.of(bucket.name(), version.info()).asReminder(dueMillis.getAsLong()));
        }
    }

    private void countParts() throws IOException {
        Scan parts = scan(Names.parts(bucket.id()));
        for (Entry part = parts.next(); part != null; part = parts.next()) {
            if (hasUpload(part)) {
                bucket = bucket.with(bucket.usage().plusUploaded(BucketEdit.sizeOfPart(part)), bucket.lastSequence());
            } else {
                droppedParts++;
            }
        }
    }

    /** Adds the bucket's sections, in their order. */
    void writeTo(TreeBuilder tree) throws IOException {
        writeAnnex(tree);
        writeVersions(
                tree,
                Mended::isCurrent,
                version -> version.encode(bucket.objectKey(version.info().key())));
        writeVersions(
                tree,
                mended -> !mended.isCurrent(),
                version -> version.encode(
                        bucket.versionKey(version.info().key(), version.info().sequence())));
        Scan uploads = scan(Names.uploads(bucket.id()));
        for (Entry upload = uploads.next(); upload != null; upload = uploads.next()) {
            tree.add(upload);
        }
        Scan parts = scan(Names.parts(bucket.id()));
        for (Entry part = parts.next(); part != null; part = parts.next()) {
            if (hasUpload(part)) {
                tree.add(part);
            }
        }
        writeVersions(
                tree,
                mended -> mended.version().info().sequence() > 0
                        && VersionIds.isNull(mended.version().info().sequence()),
                version -> NullPlace.encode(
                        bucket, version.info().key(), version.info().sequence()));
    }

    private void writeAnnex(TreeBuilder tree) throws IOException {
        if (bucket.annex().pieces() == 0) {
            return;
        }
        BucketSettings settings = Annex.read(remains, bucket);
        if (disablesRules) {
            settings = settings.withLifecycle(settings.lifecycle().stream()
                    .map(rule -> rule.withEnabled(false))
                    .toList());
        }
        for (Entry piece : Annex.rewritten(bucket, settings)) {
            tree.add(piece);
        }
    }

    private void writeVersions(TreeBuilder tree, Predicate<Mended> wanted, Function<ObjectEntry, Entry> encode)
            throws IOException {
        MendedVersions versions = new MendedVersions(remains, bucket.id());
        for (Mended mended = versions.next(); mended != null; mended = versions.next()) {
            if (wanted.test(mended)) {
                tree.add(encode.apply(mended.version()));
            }
        }
    }

    /** Without it, no call could list, complete or abort the part. */
    private boolean hasUpload(Entry part) throws IOException {
        return remains.get(Names.uploads(bucket.id()).key(Names.nameOf(part.key()), PartEntry.uploadIdOf(part)))
                != null;
    }

    private Scan scan(Names section) throws IOException {
        return remains.scan(section.prefix(""), Keys.first());
    }

    void describe(Consumer<String> report) {
        if (hasLostAnnex) {
            report.accept("lost: " + new Damage.OfNames(Damage.Kind.SETTINGS, bucket.name(), "", "", "").describe()
                    + "; set them again");
        }
        if (mendedVersions > 0) {
            report.accept("mended: the order of the versions in " + bucket.name() + ", by moving " + mendedVersions
                    + " of them; an older version or a deleted key may be back");
        }
        if (disablesRules) {
            report.accept("disabled: the lifecycle rules of " + bucket.name()
                    + ", since they or the versions may be out of date; check both, and enable the rules again");
        }
    }
}
