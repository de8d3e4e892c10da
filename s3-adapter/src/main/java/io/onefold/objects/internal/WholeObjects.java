package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.Limits;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.Precondition;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The calls on objects, apart from multipart uploads. */
record WholeObjects(Table table, InstantSource clock) {

    ObjectInfo put(String bucket, String key, InputStream body, WriteOptions options) throws IOException {
        Target target = admit(bucket, key, options, ObjectMetadata.none());
        try (Session session = table.session()) {
            Content content = Ingest.store(session, body, options, options.checksumAlgorithm(), Long.MAX_VALUE);
            return commit(session, target, content);
        }
    }

    ObjectInfo copy(OpenObject from, String bucket, String key, WriteOptions options) throws IOException {
        ObjectHandle source = ObjectHandle.asSource(from, table);
        ObjectInfo info = source.info();
        Optional<ChecksumAlgorithm> algorithm =
                options.checksumAlgorithm().or(() -> info.checksum().map(Checksum::algorithm));
        Target target = admit(bucket, key, options, info.metadata());
        try (Session session = table.session()) {
            Content content = source.share(session, 0, info.sizeBytes(), algorithm);
            Ingest.checkDigests(content.digests(), options);
            return commit(session, target, content);
        }
    }

    OpenObject get(String bucket, String key) throws IOException {
        return Sessions.retrying(() -> ObjectHandle.open(table, bucket, key));
    }

    ObjectInfo head(String bucket, String key) throws IOException {
        return table.read(view -> ObjectEntry.decodeInfo(Catalog.object(view, bucket, key)));
    }

    Page<ObjectInfo> list(String bucket, ListQuery query) throws IOException {
        return table.read(view -> {
            Names names = Names.objects(Catalog.bucket(view, bucket).id());
            return Listing.<ObjectInfo>of(view, names, query, "", ObjectEntry::decodeInfo);
        });
    }

    int delete(String bucket, List<String> keys, Precondition precondition) throws IOException {
        if (keys.size() > Limits.MAX_DELETE_KEYS) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "one request deletes at most " + Limits.MAX_DELETE_KEYS + " keys");
        }
        for (String key : keys) {
            Rules.checkKey(key);
        }
        return table.write(transaction -> Catalog.deleteObjects(transaction, bucket, keys, precondition));
    }

    private record Target(BucketEntry bucket, String key, ObjectMetadata metadata, Precondition precondition) {}

    /** Refuses, before any data is read, a write that would be refused if it were committed now. */
    private Target admit(String name, String key, WriteOptions options, ObjectMetadata byDefault) throws IOException {
        Rules.checkKey(key);
        ObjectMetadata metadata = Rules.checkMetadata(options.metadata().orElse(byDefault));
        table.requireWritable();
        return table.read(view -> {
            BucketEntry bucket = Catalog.bucket(view, name);
            if (!options.precondition().equals(Precondition.none())) {
                Catalog.checkWrite(view, bucket, key, options.precondition());
            }
            return new Target(bucket, key, metadata, options.precondition());
        });
    }

    private ObjectInfo commit(Session session, Target target, Content content) throws IOException {
        return table.write(session, transaction -> {
            ObjectEntry.Summary info =
                    new ObjectEntry.Summary(target.key, clock.instant(), content.digests(), target.metadata, 0);
            return Catalog.putObject(
                    transaction, target.bucket, new ObjectEntry(info, content.data(), null), target.precondition);
        });
    }
}
