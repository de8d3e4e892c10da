package io.onefold.objects.internal;

import io.onefold.core.Blob;
import io.onefold.core.Session;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.PartInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.checksum.Digest;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Digests;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.PartTable;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** One request to join an upload's parts into an object. */
record Completion(UploadName name, List<CompletedPart> listed, WriteOptions options) {

    ObjectInfo run(Table table, InstantSource clock) throws IOException {
        checkOrder();
        return table.withSession(session -> {
            View view = table.view(session);
            Optional<UploadEntry> found = name.findIn(view);
            if (found.isEmpty()) {
                return repeated(view, session);
            }
            UploadEntry upload = found.get();
            if (options.customerKey().isPresent()) {
                KeyCheck.require(upload.traits().keyCheck(), options.customerKey());
            }
            List<PartEntry> parts = select(view, upload);
            List<PartEntry.Summary> infos = parts.stream().map(PartEntry::info).toList();
            Digests digests = digests(upload, infos);
            // This pins the parts, which keeps them even if they are sent again before the commit.
            Blob data = session.concat(parts.stream().map(PartEntry::data).toList());
            ObjectEntry.Multipart multipart = new ObjectEntry.Multipart(name.id(), PartTable.write(session, infos));
            return table.write(session, transaction -> {
                if (name.findIn(transaction).isEmpty()) {
                    return repeated(transaction, session);
                }
                // A part may have been sent again meanwhile. With the same ETag it is the same part.
                select(transaction, upload);
                BucketEdit edit = new BucketEdit(transaction, name.bucket(), clock.instant());
                edit.endUpload(upload);
                ObjectInfo info = edit.put(
                        name.key(),
                        new Content(data, digests),
                        upload.traits(),
                        parts.size(),
                        multipart,
                        options.precondition());
                edit.save();
                return info;
            });
        });
    }

    private void checkOrder() throws ObjectStoreException {
        if (listed.isEmpty()) {
            throw new ObjectStoreException(Reason.INVALID_REQUEST, "an upload is completed with at least one part");
        }
        for (int i = 1; i < listed.size(); i++) {
            if (listed.get(i - 1).number() >= listed.get(i).number()) {
                throw new ObjectStoreException(
                        Reason.INVALID_PART_ORDER, "the parts must be listed in ascending order");
            }
        }
    }

    private List<PartEntry> select(View view, UploadEntry upload) throws IOException {
        Scan scan = view.scan(upload.partsPrefix(), upload.partsPrefix());
        List<PartEntry> parts = new ArrayList<>();
        for (CompletedPart wanted : listed) {
            Entry entry = scan.next();
            while (entry != null && PartEntry.numberOf(entry) < wanted.number()) {
                entry = scan.next();
            }
            PartEntry part = entry == null ? null : PartEntry.decode(entry);
            if (part == null || !matches(wanted, part.info())) {
                throw new ObjectStoreException(
                        Reason.INVALID_PART,
                        "part " + wanted.number() + " was not uploaded, or does not have the ETag and checksum given");
            }
            if (wanted.checksum().isEmpty() && upload.checksumType().equals(Optional.of(ChecksumType.COMPOSITE))) {
                throw new ObjectStoreException(
                        Reason.INVALID_REQUEST,
                        "this upload has a composite checksum, so part " + wanted.number()
                                + " must be listed with its own");
            }
            parts.add(part);
        }
        return parts;
    }

    private Digests digests(UploadEntry upload, List<PartEntry.Summary> parts) throws IOException {
        Digest md5 = Digest.md5();
        long sizeBytes = 0;
        for (PartEntry.Summary part : parts) {
            if (part.sizeBytes() < Limits.MIN_PART_BYTES
                    && part.number() != parts.getLast().number()) {
                throw new ObjectStoreException(
                        Reason.ENTITY_TOO_SMALL,
                        "part " + part.number() + " is under 5 MiB, which only the last may be");
            }
            md5.update(ByteBuffer.wrap(part.digests().md5Bytes()));
            sizeBytes += part.sizeBytes();
        }
        long expectedBytes = options.expectedSize().orElse(sizeBytes);
        if (sizeBytes != expectedBytes) {
            throw new ObjectStoreException(
                    Reason.INVALID_REQUEST, "the parts have " + sizeBytes + " bytes instead of " + expectedBytes);
        }
        Digests digests = new Digests(
                sizeBytes, HexFormat.of().formatHex(md5.finish()), UploadChecksums.join(upload, options, parts));
        Ingest.checkChecksum(digests, options);
        return digests;
    }

    /** A client that missed the answer asks again, and gets the object that this same request made. */
    private ObjectInfo repeated(View view, Session session) throws IOException {
        Entry entry = view.get(name.bucket().requireIn(view).objectKey(name.key()));
        if (entry != null) {
            ObjectEntry object = ObjectEntry.decode(entry);
            ObjectEntry.Multipart multipart = object.multipart();
            if (multipart != null && multipart.uploadId().equals(name.id()) && lists(PartTable.read(session, object))) {
                return object.info();
            }
        }
        throw UploadName.noSuchUpload();
    }

    private boolean lists(List<PartEntry.Summary> parts) {
        boolean same = parts.size() == listed.size();
        for (int i = 0; same && i < parts.size(); i++) {
            same = matches(listed.get(i), parts.get(i));
        }
        return same;
    }

    private static boolean matches(CompletedPart wanted, PartInfo part) {
        return wanted.number() == part.number()
                && wanted.etag().equalsIgnoreCase(part.etag())
                && (wanted.checksum().isEmpty() || wanted.checksum().equals(part.checksum()));
    }
}
