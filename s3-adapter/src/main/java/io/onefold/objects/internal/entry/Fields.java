package io.onefold.objects.internal.entry;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.CorruptDataException;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Reads what a {@link FieldWriter} wrote. */
final class Fields {
    private final Map<Field, Value> values = new EnumMap<>(Field.class);

    private static final class Value {
        final byte[] bytes;
        final List<Address> references;

        Value(Decoder in) throws CorruptDataException {
            bytes = in.bytes();
            references = in.references();
        }
    }

    Fields(Entry entry, Format format) throws IOException {
        this(entry.decoder(), format);
    }

    Fields(Decoder in, Format format) throws IOException {
        in.expect(format);
        while (in.hasMore()) {
            int tag = in.numberUpTo(Integer.MAX_VALUE);
            Value value = new Value(in);
            Field field = Field.withTag(tag);
            if (field != null) {
                values.put(field, value);
            } else if (tag % 2 == 1) {
                throw Decoder.tooNew("field " + tag + " of " + format);
            }
        }
    }

    boolean has(Field field) {
        return values.containsKey(field);
    }

    Decoder get(Field field) throws CorruptDataException {
        Value value = value(field);
        return new Decoder(value.bytes, value.references);
    }

    /** Zero if the field is absent. */
    long number(Field field) throws CorruptDataException {
        return has(field) ? get(field).number() : 0;
    }

    String text(Field field, String byDefault) throws CorruptDataException {
        return has(field) ? get(field).text() : byDefault;
    }

    Map<String, String> pairs(Field field) throws CorruptDataException {
        return has(field) ? get(field).pairs() : Map.of();
    }

    Blob blob(Field field) throws CorruptDataException {
        Value value = value(field);
        return Blob.decode(ByteBuffer.wrap(value.bytes), value.references.iterator());
    }

    Instant time() throws CorruptDataException {
        return Instant.ofEpochMilli(get(Field.TIME).number());
    }

    private Value value(Field field) throws CorruptDataException {
        Value value = values.get(field);
        if (value == null) {
            throw Decoder.malformed("an entry lacks its " + field);
        }
        return value;
    }
}
