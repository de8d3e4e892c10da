package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.Change;
import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.Precondition;
import io.onefold.objects.Version;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.Traits;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;

/** The calls that write, read and list objects, apart from multipart uploads. */
record WholeObjects(Table table, InstantSource clock) {
    private record Target(BucketEntry bucket, String key, Traits traits, LimitedBody.Limit limit) {}

    ObjectInfo put(BucketName bucket, String key, InputStream body, WriteOptions options) throws IOException {
        Target target = admit(bucket, key, options, ObjectMetadata.none(), ObjectSettings.none());
        try (Session session = table.session()) {
            Ingest ingest = new Ingest(options, options.checksumAlgorithm(), target.traits.keyCheck(), target.limit);
            return commit(session, target, ingest.store(session, body), options);
        }
    }

    ObjectInfo copy(OpenObject from, BucketName bucket, String key, WriteOptions options) throws IOException {
        ObjectHandle source = ObjectHandle.asSource(from, table);
        ObjectInfo info = source.info();
        Optional<ChecksumAlgorithm> algorithm =
                options.checksumAlgorithm().or(() -> info.checksum().map(Checksum::algorithm));
        Target target = admit(
                bucket,
                key,
                options,
                info.metadata(),
                ObjectSettings.none().withTags(info.settings().tags()));
        try (Session session = table.session()) {
            Ingest ingest = new Ingest(options, algorithm, target.traits.keyCheck(), target.limit);
            return commit(session, target, ingest.copy(session, source, 0, info.sizeBytes()), options);
        }
    }

    OpenObject get(BucketName bucket, String key, String versionId, TierLink tier) throws IOException {
        return Sessions.retrying(
                () -> ObjectHandle.open(table, view -> find(view, bucket, key, versionId), bucket.name(), tier));
    }

    ObjectInfo head(BucketName bucket, String key, String versionId) throws IOException {
        return table.read(view -> ObjectEntry.decodeInfo(find(view, bucket, key, versionId)));
    }

    ObjectInfo configure(
            BucketName name,
            String key,
            String versionId,
            boolean bypassGovernance,
            Change<ObjectInfo, ObjectSettings> change)
            throws IOException {
        return table.write(transaction -> {
            BucketEntry bucket = name.requireIn(transaction);
            Entry entry = new History(transaction, bucket, key).require(versionId);
            ObjectEntry version = ObjectEntry.decode(entry);
            ObjectSettings wanted = SettingRules.check(change.apply(version.info()));
            Locks.checkChange(bucket.settings(), version.info(), wanted, clock.instant(), bypassGovernance);
            ObjectEntry changed = version.with(wanted);
            transaction.put(changed.encode(entry.key()));
            return changed.info();
        });
    }

    Page<ObjectInfo> list(BucketName bucket, ListQuery query) throws IOException {
        return table.read(view -> {
            Names names = Names.objects(bucket.requireIn(view).id());
            return Listing.<ObjectInfo>of(view, names, query, "", ObjectEntry::decodeInfo);
        });
    }

    Page<Version> listVersions(BucketName name, ListQuery query, String afterVersionId) throws IOException {
        return table.read(view -> {
            BucketEntry bucket = name.requireIn(view);
            OptionalLong after = afterVersionId.isEmpty()
                    ? OptionalLong.empty()
                    : OptionalLong.of(new History(view, bucket, query.startAfter()).sequenceOf(afterVersionId));
            return Listing.of(query, new VersionScan(view, bucket, query, after));
        });
    }

    private static Entry find(View view, BucketName bucket, String key, String versionId) throws IOException {
        return new History(view, bucket.requireIn(view), key).require(versionId);
    }

    /** Refuses, before any data is read, a write that would be refused if it were committed now. */
    private Target admit(
            BucketName name, String key, WriteOptions options, ObjectMetadata metadata, ObjectSettings settings)
            throws IOException {
        Rules.checkKey(key);
        Traits traits = Rules.traitsOf(options, metadata, settings);
        table.requireWritable();
        return name.admit(table, view -> {
            BucketEntry bucket = BucketEdit.withQuotaUsage(view, name.requireIn(view));
            Locks.checkNew(bucket.settings(), traits.settings(), clock.instant());
            History history = new History(view, bucket, key);
            if (!options.precondition().equals(Precondition.none())) {
                history.check(options.precondition(), history.currentInfo());
            }
            Entry replaced = bucket.settings().quota().isPresent() ? history.replacedByWrite() : null;
            long freedBytes =
                    replaced == null ? 0 : ObjectEntry.decodeInfo(replaced).sizeBytes();
            return new Target(bucket, key, traits, sizeBytes -> BucketEdit.checkGrowth(bucket, sizeBytes - freedBytes));
        });
    }

    private ObjectInfo commit(Session session, Target target, Content content, WriteOptions options)
            throws IOException {
        return table.write(session, transaction -> {
            BucketEdit edit = new BucketEdit(transaction, BucketName.exactly(target.bucket), clock.instant());
            ObjectInfo info = edit.put(target.key, content, target.traits, 0, null, options.precondition());
            edit.save();
            return info;
        });
    }
}
