package io.onefold.core;

import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.blob.ExtentFormat;
import io.onefold.core.internal.format.ByteSource;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;

/**
 * A handle on an immutable sequence of bytes in a store. To keep a blob, {@linkplain #encode encode} it in a
 * {@link Block} that a root reaches. Only Onefold implements this interface.
 */
public interface Blob {

    /** The blob's length in bytes. */
    long size();

    /**
     * Writes this handle for a block: at most one address to {@code references}, and a self-delimiting description to
     * {@code bytes}. A blob of up to 256 bytes is all in the description, so it needs no block of its own.
     */
    void encode(ByteArrayOutputStream bytes, List<Address> references);

    /** Reads what {@link #encode} wrote, and advances both arguments past it. */
    static Blob decode(ByteBuffer bytes, Iterator<Address> references) throws CorruptDataException {
        ByteSource source = new ByteSource(bytes);
        Extent extent = ExtentFormat.read(source, source, references);
        return extent instanceof Extent.Literal literal
                ? new Extent.Literal(literal.bytes().copy())
                : extent;
    }
}
