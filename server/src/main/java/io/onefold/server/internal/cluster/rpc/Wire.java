package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Lists and nested bytes in messages. */
public final class Wire {
    /** Reads one item. */
    public interface Reader<T extends @Nullable Object> {
        T read(ByteSource source) throws IOException;
    }

    private Wire() {}

    public static <T> ByteSink list(ByteSink sink, Collection<T> items, BiConsumer<ByteSink, T> writer) {
        sink.varint(items.size());
        items.forEach(item -> writer.accept(sink, item));
        return sink;
    }

    public static <T extends @Nullable Object> List<T> list(ByteSource source, Reader<T> reader) throws IOException {
        int count = source.count();
        List<T> items = new ArrayList<>(count);
        while (items.size() < count) {
            items.add(reader.read(source));
        }
        return items;
    }

    public static ByteSink sized(ByteSink sink, Bytes bytes) {
        return sink.varint(bytes.length()).bytes(bytes);
    }

    public static Bytes sized(ByteSource source) throws CorruptDataException {
        return source.bytes(source.count());
    }

    public static ByteSink flag(ByteSink sink, boolean value) {
        return sink.u8(value ? 1 : 0);
    }

    public static boolean flag(ByteSource source) throws CorruptDataException {
        return source.u8() != 0;
    }

    public static Bytes rest(ByteSource source) throws CorruptDataException {
        return source.bytes(source.remaining());
    }
}
