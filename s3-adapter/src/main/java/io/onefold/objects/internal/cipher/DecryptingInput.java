package io.onefold.objects.internal.cipher;

import io.onefold.core.BlobInput;
import io.onefold.objects.CustomerKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Iterator;
import java.util.List;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/** Reads a range of an object whose parts {@link PartCipher} wrote. It reads only the segments that the range touches. */
public final class DecryptingInput extends BlobInput {
    /** Reads the stored bytes. */
    public interface Stored {
        BlobInput read(long offset, long length) throws IOException;
    }

    private final Stored stored;
    private final CustomerKey key;
    private final Iterator<Long> partSizes;
    private final byte[] sealed = new byte[PartCipher.SEGMENT_BYTES + PartCipher.TAG_BYTES];
    private final ByteBuffer plain =
            ByteBuffer.allocate(PartCipher.SEGMENT_BYTES).limit(0);
    private long remainingBytes;

    /** Where the part starts among the stored bytes. */
    private long partStart;

    private long partBytes;

    /** The offset, within the part, of the first byte that is wanted and not yet decrypted. */
    private long position;

    private @Nullable BlobInput source;
    private @Nullable PartCipher cipher;
    private boolean closed;

    public DecryptingInput(Stored stored, CustomerKey key, List<Long> partSizes, long offset, long length) {
        this.stored = stored;
        this.key = key;
        this.partSizes = partSizes.iterator();
        partBytes = this.partSizes.next();
        position = offset;
        remainingBytes = length;
    }

    @Override
    public long remaining() {
        return remainingBytes;
    }

    @Override
    public int read() throws IOException {
        ByteBuffer one = ByteBuffer.allocate(1);
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one.get(0));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return length == 0 ? 0 : read(ByteBuffer.wrap(target, offset, length));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        if (remainingBytes == 0) {
            return -1;
        }
        if (!plain.hasRemaining()) {
            decryptSegment();
        }
        int count = (int) Math.min(remainingBytes, Math.min(target.remaining(), plain.remaining()));
        target.put(plain.slice(plain.position(), count));
        plain.position(plain.position() + count);
        remainingBytes -= count;
        return count;
    }

    private void decryptSegment() throws IOException {
        while (position >= partBytes) {
            closeSource();
            position -= partBytes;
            partStart += PartCipher.storedBytes(partBytes);
            partBytes = partSizes.next();
        }
        long segment = position / PartCipher.SEGMENT_BYTES;
        long segmentStart = segment * PartCipher.SEGMENT_BYTES;
        if (source == null || cipher == null) {
            try (BlobInput salt = stored.read(partStart, Derivation.SALT_BYTES)) {
                cipher = new PartCipher(key, salt.readAllBytes());
            }
            long wantedEnd =
                    Math.ceilDiv(position + remainingBytes, PartCipher.SEGMENT_BYTES) * PartCipher.SEGMENT_BYTES;
            long from = PartCipher.storedBytes(segmentStart);
            source = stored.read(partStart + from, PartCipher.storedBytes(Math.min(partBytes, wantedEnd)) - from);
        }
        int count = cipher.run(
                Cipher.DECRYPT_MODE, segment, sealed, source.readNBytes(sealed, 0, sealed.length), plain.array());
        plain.limit(count).position((int) (position - segmentStart));
        position = segmentStart + count;
    }

    @Override
    public boolean isOpen() {
        return !closed;
    }

    @Override
    public void close() {
        closed = true;
        closeSource();
    }

    private void closeSource() {
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
