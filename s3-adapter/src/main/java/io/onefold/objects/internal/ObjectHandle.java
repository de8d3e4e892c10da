package io.onefold.objects.internal;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.Session;
import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.CustomerKey;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.OpenObject;
import io.onefold.objects.PartInfo;
import io.onefold.objects.internal.checksum.Digest;
import io.onefold.objects.internal.cipher.DecryptingInput;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Digests;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.PartTable;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** An object's entry, with a session that pins its data, so that it does not matter if that expires. */
final class ObjectHandle implements OpenObject {
    private static final int BUFFER_BYTES = 128 << 10;

    private final Table table;
    private final Session session;
    private final ObjectEntry object;
    private final DecryptingInput.Stored stored;
    private volatile Optional<CustomerKey> key = Optional.empty();
    private volatile boolean closed;

    private ObjectHandle(Table table, Session session, ObjectEntry object, DecryptingInput.Stored inTier) {
        this.table = table;
        this.session = session;
        this.object = object;
        Blob data = object.data();
        stored = data == null ? inTier : (offset, length) -> session().read(data, offset, length);
    }

    static ObjectHandle open(Table table, Table.Work<View, Entry> find, String bucket, TierLink tier)
            throws IOException {
        Session session = table.session();
        try {
            ObjectEntry object = ObjectEntry.decode(find.apply(table.view(session)));
            for (Blob blob : object.blobs()) {
                Sessions.pin(session, blob);
            }
            return new ObjectHandle(
                    table,
                    session,
                    object,
                    (offset, length) -> tier.read(Errand.of(bucket, object.info()), offset, length));
        } catch (Throwable failure) {
            session.close();
            throw failure;
        }
    }

    /** Another store's blocks are not in this one, so a copy from it would name data that is not there. */
    static ObjectHandle asSource(OpenObject source, Table table) {
        if (source instanceof ObjectHandle handle && handle.table.equals(table)) {
            return handle;
        }
        throw new IllegalArgumentException("the source of a copy must have been opened in the same object store");
    }

    @Override
    public ObjectInfo info() {
        return object.info();
    }

    @Override
    public BlobInput read(long offset, long length) throws IOException {
        Rules.checkRange(offset, length, info().sizeBytes());
        if (!info().needsCustomerKey()) {
            requireOpen();
            return stored.read(offset, length);
        }
        KeyCheck.require(object.info().traits().keyCheck(), key);
        List<Long> partSizes = object.multipart() == null
                ? List.of(info().sizeBytes())
                : parts().stream().map(PartInfo::sizeBytes).toList();
        return new DecryptingInput(stored, key.orElseThrow(), partSizes, offset, length);
    }

    @Override
    public void unlock(CustomerKey given) throws IOException {
        KeyCheck.require(object.info().traits().keyCheck(), Optional.of(given));
        key = Optional.of(given);
    }

    @Override
    public List<PartInfo> parts() throws IOException {
        return List.copyOf(PartTable.read(session(), object));
    }

    @Override
    public void close() {
        closed = true;
        session.close();
    }

    private Session session() {
        requireOpen();
        return session;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the object was closed");
        }
    }

    /** A range for another object or part to hold. It is read only to compute the digests that are not known. */
    Content share(Session target, long offset, long length, Optional<ChecksumAlgorithm> algorithm) throws IOException {
        Blob data = requireNonNull(object.data());
        pinIn(target, data);
        boolean whole = length == info().sizeBytes();
        Optional<String> md5 = Optional.empty();
        Optional<Checksum> checksum = Optional.empty();
        if (whole && object.multipart() == null) {
            md5 = Optional.of(object.info().digests().md5());
        }
        if (whole) {
            checksum = usable(info().checksum(), algorithm);
        }
        Optional<PartEntry.Summary> part = partAt(offset, length);
        if (part.isPresent()) {
            md5 = Optional.of(part.get().etag());
            checksum = checksum.or(() -> usable(part.get().checksum(), algorithm));
        }
        Blob shared = whole ? data : target.slice(data, offset, length);
        return new Content(shared, complete(offset, length, md5, checksum, algorithm));
    }

    /** Only this handle's own pin vouches for the data, so it must still be open once the other is taken. */
    private void pinIn(Session target, Blob data) throws IOException {
        Sessions.retrying(() -> {
            target.renew();
            Sessions.pin(target, data);
            return target;
        });
        requireOpen();
    }

    private static Optional<Checksum> usable(Optional<Checksum> known, Optional<ChecksumAlgorithm> wanted) {
        return known.filter(checksum ->
                checksum.type() == ChecksumType.FULL_OBJECT && wanted.equals(Optional.of(checksum.algorithm())));
    }

    private Optional<PartEntry.Summary> partAt(long offset, long length) throws IOException {
        long start = 0;
        for (PartEntry.Summary part : PartTable.read(session(), object)) {
            if (start == offset && part.sizeBytes() == length) {
                return Optional.of(part);
            }
            start += part.sizeBytes();
        }
        return Optional.empty();
    }

    private Digests complete(
            long offset,
            long length,
            Optional<String> knownMd5,
            Optional<Checksum> knownChecksum,
            Optional<ChecksumAlgorithm> algorithm)
            throws IOException {
        Digest md5 = Digest.md5();
        Optional<Digest> sum = knownChecksum.isPresent() ? Optional.empty() : algorithm.map(Digest::of);
        List<Digest> unknown = new ArrayList<>(sum.stream().toList());
        if (knownMd5.isEmpty()) {
            unknown.add(md5);
        }
        if (!unknown.isEmpty()) {
            try (BlobInput in = read(offset, length)) {
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    for (Digest digest : unknown) {
                        digest.update(ByteBuffer.wrap(buffer, 0, count));
                    }
                }
            }
        }
        return new Digests(
                length,
                knownMd5.orElseGet(() -> HexFormat.of().formatHex(md5.finish())),
                knownChecksum.or(() -> sum.map(digest -> Checksum.of(algorithm.orElseThrow(), digest.finish()))));
    }
}
