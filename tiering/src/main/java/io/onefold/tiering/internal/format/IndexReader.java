package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Steps through those entries of an {@link IndexPiece} that belong to one bucket. An entry that is passed over costs no memory. */
public final class IndexReader {
    private final Bytes addresses;
    private final ByteBuffer addressBuffer;
    private final Bytes bodies;

    private final int bits;
    private final int bucket;
    private int addressOffset = -Address.BYTES;
    private int bodyOffset;
    private int bodyLength;

    private IndexReader(Bytes addresses, Bytes bodies, int bits, int bucket) {
        this.addresses = addresses;
        this.bodies = bodies;
        this.bits = bits;
        this.bucket = bucket;
        addressBuffer = addresses.buffer().slice();
    }

    /** For that one of 2^{@code bits} buckets. */
    public static IndexReader of(Vault vault, String name, int bits, int bucket) throws IOException {
        Vault.Parts parts = vault.getParts(name);
        return new IndexReader(
                parts.addresses(), parts.rest().bytes(parts.rest().remaining()), bits, bucket);
    }

    static IndexReader empty() {
        return new IndexReader(Bytes.EMPTY, Bytes.EMPTY, 0, 0);
    }

    /** Another reader of the same entries, from the start. */
    public IndexReader again() {
        return new IndexReader(addresses, bodies, bits, bucket);
    }

    /** How many entries the piece has, in all buckets. */
    public int size() {
        return addresses.length() / Address.BYTES;
    }

    /** Moves to the first entry, and then to each other. It is false after the last. */
    public boolean next() throws CorruptDataException {
        while (addressOffset + Address.BYTES < addresses.length()) {
            addressOffset += Address.BYTES;
            nextBody();
            if (Index.bucketOf(prefix(), bits) == bucket) {
                return true;
            }
        }
        return false;
    }

    /** A batch does this three times for every entry of the index, and nearly every length is one byte. */
    private void nextBody() throws CorruptDataException {
        int at = bodyOffset + bodyLength;
        int left = bodies.length() - at;
        int firstByte = left == 0 ? -1 : bodies.array()[bodies.offset() + at];
        if (firstByte >= 0 && firstByte < left) {
            bodyLength = firstByte;
            bodyOffset = at + 1;
        } else {
            ByteSource rest = new ByteSource(bodies.slice(at, left));
            bodyLength = rest.count();
            bodyOffset = bodies.length() - rest.remaining();
        }
    }

    /** The {@linkplain Address#prefix start} of this entry's address. */
    public long prefix() {
        return addressBuffer.getLong(addressOffset);
    }

    /** False only if this entry has no delta, for lack of room for a base. */
    public boolean mayHaveDelta() {
        return bodyLength > Address.BYTES;
    }

    public IndexPiece.Entry entry() {
        return new IndexPiece.Entry(Address.readFrom(addressBuffer.position(addressOffset)), body());
    }

    public void copyTo(IndexPiece piece) {
        piece.add(addresses.slice(addressOffset, Address.BYTES), body());
    }

    private Bytes body() {
        return bodies.slice(bodyOffset, bodyLength);
    }

    public void forEach(Sink<IndexPiece.Entry> entries) throws IOException {
        while (next()) {
            entries.accept(entry());
        }
    }
}
