package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.Limits;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.entry.ChecksumPlan;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.IdCounter;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.PartEntry;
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

    UploadInfo create(String bucket, String key, WriteOptions options) throws IOException {
        Rules.checkKey(key);
        ObjectMetadata metadata = Rules.checkMetadata(options.metadata().orElse(ObjectMetadata.none()));
        Optional<ChecksumPlan> plan = UploadChecksums.plan(options);
        long random = new SecureRandom().nextLong();
        return table.write(transaction -> {
            long bucketId = Catalog.bucket(transaction, bucket).id();
            String id = UploadEntry.id(IdCounter.next(transaction), random);
            UploadEntry upload = new UploadEntry(bucketId, key, id, clock.instant(), metadata, plan);
            transaction.put(upload.encode());
            return upload;
        });
    }

    UploadEntry head(UploadName name) throws IOException {
        return table.read(name::requireIn);
    }

    PartInfo putPart(UploadName name, int number, InputStream body, WriteOptions options) throws IOException {
        Rules.checkPartNumber(number);
        Optional<ChecksumAlgorithm> algorithm = UploadChecksums.algorithm(head(name), options);
        table.requireWritable();
        try (Session session = table.session()) {
            Content content = Ingest.store(session, body, options, algorithm, Limits.MAX_PART_BYTES);
            return commitPart(session, name, number, content);
        }
    }

    PartInfo copyPart(OpenObject from, long offset, long length, UploadName name, int number) throws IOException {
        ObjectHandle source = ObjectHandle.asSource(from, table);
        Rules.checkPartNumber(number);
        Rules.checkSize(length, Limits.MAX_PART_BYTES);
        Optional<ChecksumAlgorithm> algorithm = head(name).checksumAlgorithm();
        table.requireWritable();
        try (Session session = table.session()) {
            return commitPart(session, name, number, source.share(session, offset, length, algorithm));
        }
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

    Page<UploadInfo> list(String bucket, ListQuery query, String afterUploadId) throws IOException {
        return table.read(view -> {
            Names names = Names.uploads(Catalog.bucket(view, bucket).id());
            return Listing.<UploadInfo>of(view, names, query, afterUploadId, UploadEntry::decode);
        });
    }

    void abort(UploadName name) throws IOException {
        table.write(transaction -> {
            UploadEntry upload = name.requireIn(transaction);
            Catalog.endUpload(transaction, upload);
            return upload;
        });
    }

    private PartInfo commitPart(Session session, UploadName name, int number, Content content) throws IOException {
        return table.write(session, transaction -> {
            PartEntry.Summary info = new PartEntry.Summary(number, clock.instant(), content.digests());
            transaction.put(new PartEntry(info, content.data()).encode(name.requireIn(transaction)));
            return info;
        });
    }
}
