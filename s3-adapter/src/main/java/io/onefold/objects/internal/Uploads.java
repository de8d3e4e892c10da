package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.Limits;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.ChecksumPlan;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Counts;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.Traits;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The calls on multipart uploads, apart from their {@link Completion}. */
record Uploads(Table table, InstantSource clock) {

    UploadInfo create(BucketName name, String key, WriteOptions options) throws IOException {
        Rules.checkKey(key);
        SettingRules.checkUserOrEmpty(options.initiator());
        SettingRules.checkOpaque(options.note(), "an upload's note");
        Traits traits = Rules.traitsOf(options, ObjectMetadata.none(), ObjectSettings.none());
        Optional<ChecksumPlan> plan = UploadChecksums.plan(options);
        long random = new SecureRandom().nextLong();
        return table.write(transaction -> {
            BucketEntry bucket = name.requireIn(transaction);
            Locks.checkNew(bucket.settings(), traits.settings(), clock.instant());
            String id = UploadEntry.id(
                    Counts.in(transaction).nextUploadNumber(transaction, bucket, key, clock.instant()), random);
            UploadEntry upload = new UploadEntry(
                    bucket.id(), key, id, clock.instant(), options.initiator(), options.note(), traits, plan);
            transaction.put(upload.encode());
            return upload;
        });
    }

    UploadEntry head(UploadName name) throws IOException {
        return table.read(name::requireIn);
    }

    PartInfo putPart(UploadName name, int number, InputStream body, WriteOptions options) throws IOException {
        Ingest ingest = admit(name, number, options);
        try (Session session = table.session()) {
            return commitPart(session, name, number, ingest.store(session, body));
        }
    }

    PartInfo copyPart(OpenObject from, long offset, long length, UploadName name, int number, WriteOptions options)
            throws IOException {
        ObjectHandle source = ObjectHandle.asSource(from, table);
        Rules.checkSize(length, Limits.MAX_PART_BYTES);
        Ingest ingest = admit(name, number, options);
        try (Session session = table.session()) {
            return commitPart(session, name, number, ingest.copy(session, source, offset, length));
        }
    }

    private Ingest admit(UploadName name, int number, WriteOptions options) throws IOException {
        Rules.checkPartNumber(number);
        table.requireWritable();
        return name.bucket().admit(table, view -> {
            UploadEntry upload = name.requireIn(view);
            KeyCheck keyCheck = upload.traits().keyCheck();
            KeyCheck.require(keyCheck, options.customerKey());
            BucketEntry bucket = BucketEdit.withQuotaUsage(view, name.bucket().requireIn(view));
            long freedBytes = BucketEdit.sizeOfPart(view.get(upload.partKey(number)));
            return new Ingest(options, UploadChecksums.algorithm(upload, options), keyCheck, sizeBytes -> {
                Rules.checkSize(sizeBytes, Limits.MAX_PART_BYTES);
                BucketEdit.checkGrowth(bucket, sizeBytes - freedBytes);
            });
        });
    }

    Page<PartInfo> listParts(UploadName name, int afterNumber, int limit) throws IOException {
        if (afterNumber < 0 || limit < 0) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "a listing's marker and limit must not be negative");
        }
        return table.read(view -> {
            UploadEntry upload = name.requireIn(view);
            Scan scan = view.scan(upload.partsPrefix(), upload.partKey(Math.min(afterNumber, Limits.MAX_PARTS) + 1));
            List<PartInfo> parts = new ArrayList<>();
            Entry entry = limit == 0 ? null : scan.next();
            for (; entry != null && parts.size() < Math.min(limit, Limits.MAX_PAGE_ENTRIES); entry = scan.next()) {
                parts.add(PartEntry.decode(entry).info());
            }
            String last =
                    parts.isEmpty() ? "" : Integer.toString(parts.getLast().number());
            return new Listing<>(parts, List.of(), entry != null, last);
        });
    }

    Page<UploadInfo> list(BucketName bucket, ListQuery query, String afterUploadId) throws IOException {
        return table.read(view -> {
            Names names = Names.uploads(bucket.requireIn(view).id());
            return Listing.<UploadInfo>of(view, names, query, afterUploadId, UploadEntry::decode);
        });
    }

    void abort(UploadName name) throws IOException {
        table.write(transaction -> {
            UploadEntry upload = name.requireIn(transaction);
            BucketEdit edit = new BucketEdit(transaction, name.bucket(), clock.instant());
            edit.endUpload(upload);
            edit.save();
            return upload;
        });
    }

    private PartInfo commitPart(Session session, UploadName name, int number, Content content) throws IOException {
        return table.write(session, transaction -> {
            PartEntry.Summary info = new PartEntry.Summary(number, clock.instant(), content.digests());
            BucketEdit edit = new BucketEdit(transaction, name.bucket(), info.lastModified());
            edit.putPart(name.requireIn(transaction), new PartEntry(info, content.data()));
            edit.save();
            return info;
        });
    }
}
