package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cost.Need;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the fingerprint index knows of a block. The base of each delta in the index is in it too, whole.
 *
 * @param copies none only in a batch's additions, for a block that just has more references
 */
public record Indexed(Address address, Need need, List<Copy> copies) {
    public static final Coding<Indexed> CODING = new Coding<>(
            (entry, sink) -> entry.writeBody(sink.address(entry.address)),
            source -> readBody(source.address(), source));

    /** Its {@code bytes} are what its site expected it to take. */
    public record Copy(Slot slot, int bytes, @Nullable Address base) {
        public boolean isCold() {
            return Ids.isCold(slot.container());
        }

        public boolean isWhole() {
            return base == null;
        }
    }

    public Indexed plus(Indexed other, int today) {
        return new Indexed(
                address,
                need.plus(other.need, today),
                Stream.concat(copies.stream(), other.copies.stream())
                        .sorted(Comparator.comparing(Copy::slot))
                        .toList());
    }

    /** Whether no copy is a delta. */
    public boolean isWhole() {
        for (int i = 0; i < copies.size(); i++) {
            if (!copies.get(i).isWhole()) {
                return false;
            }
        }
        return true;
    }

    public Slot firstSlot() {
        return copies.isEmpty() ? Slot.NONE : copies.get(0).slot;
    }

    /** All but the address. */
    ByteSink writeBody(ByteSink sink) {
        need.writeTo(sink);
        sink.varint(copies.size());
        for (int i = 0; i < copies.size(); i++) {
            Copy copy = copies.get(i);
            copy.slot.writeTo(sink);
            Coding.writeOptional(copy.base, sink.varint(copy.bytes));
        }
        return sink;
    }

    static Indexed readBody(Address address, ByteSource source) throws CorruptDataException {
        Need need = Need.readFrom(source);
        int count = source.count();
        if (count <= 1) {
            return new Indexed(address, need, count == 0 ? List.of() : List.of(readCopy(source)));
        }
        List<Copy> copies = new ArrayList<>(count);
        while (copies.size() < count) {
            copies.add(readCopy(source));
        }
        return new Indexed(address, need, List.copyOf(copies));
    }

    private static Copy readCopy(ByteSource source) throws CorruptDataException {
        return new Copy(Slot.readFrom(source), source.varint(Integer.MAX_VALUE), Coding.readOptional(source));
    }
}
