package io.onefold.core.internal.pack;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.storage.Frame;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A frame in a pack. It is stored raw when compression did not shrink it.
 *
 * @param storedLength its size before it is sealed
 */
record PackFrame(PackSource source, Codec codec, Seal seal, int number, long position, int storedLength, int length)
        implements Frame {
    @Override
    public Id pack() {
        return source.id();
    }

    @Override
    public boolean compressed() {
        return storedLength < length;
    }

    @Override
    public Bytes read(int offset, int count) throws IOException {
        if (!compressed() && seal.overheadBytes() == 0) {
            return source.read(position + offset, count);
        }
        Bytes sealed = source.read(position, storedLength + seal.overheadBytes());
        try {
            Bytes stored = seal.open(Seal.label(number), sealed);
            return (compressed() ? codec.decompress(stored, length) : stored).slice(offset, count);
        } catch (CorruptDataException e) {
            throw new CorruptDataException(source.name() + " is damaged in the frame at byte " + position, e);
        }
    }

    @Override
    public boolean readsWhole() {
        return compressed() || seal.overheadBytes() > 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PackFrame that && position == that.position && pack().equals(that.pack());
    }

    @Override
    public int hashCode() {
        return 31 * pack().hashCode() + Long.hashCode(position);
    }
}
