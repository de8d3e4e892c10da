package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** How one kind of record is written and read. */
public record Coding<T>(BiConsumer<T, ByteSink> writer, Reader<T> reader) {
    public static final Coding<Long> NUMBER = new Coding<>((number, sink) -> sink.varint(number), ByteSource::varint);
    public static final Coding<String> TEXT = new Coding<>((text, sink) -> sink.text(text), ByteSource::text);
    public static final Coding<Address> ADDRESS =
            new Coding<>((address, sink) -> sink.address(address), ByteSource::address);

    public interface Reader<T> {
        T read(ByteSource source) throws IOException;

        default List<T> readAll(ByteSource source) throws IOException {
            int count = source.count();
            List<T> records = new ArrayList<>(count);
            while (records.size() < count) {
                records.add(read(source));
            }
            return records;
        }
    }

    /** Writes how many there are, and then each. */
    public ByteSink writeAll(Collection<T> records, ByteSink sink) {
        sink.varint(records.size());
        records.forEach(record -> writer.accept(record, sink));
        return sink;
    }

    public List<T> readAll(ByteSource source) throws IOException {
        return reader.readAll(source);
    }

    public static void writeOptional(@Nullable Address address, ByteSink sink) {
        sink.u8(address == null ? 0 : 1);
        if (address != null) {
            sink.address(address);
        }
    }

    public static @Nullable Address readOptional(ByteSource source) throws CorruptDataException {
        return source.u8() == 0 ? null : source.address();
    }
}
