package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cost.Need;
import org.jspecify.annotations.Nullable;

/**
 * A block that a site has, and how it would upload it.
 *
 * @param bytes what it is expected to take
 * @param base null if it would be whole
 */
public record Offer(Address address, int bytes, @Nullable Address base, int baseBytes, Need need) {
    /** All but the address. */
    public void writeBody(ByteSink sink) {
        Coding.writeOptional(base, sink.varint(bytes));
        need.writeTo(sink.varint(baseBytes));
    }

    public static Offer readBody(Address address, ByteSource source) throws CorruptDataException {
        return new Offer(
                address,
                source.varint(Integer.MAX_VALUE),
                Coding.readOptional(source),
                source.varint(Integer.MAX_VALUE),
                Need.readFrom(source));
    }
}
