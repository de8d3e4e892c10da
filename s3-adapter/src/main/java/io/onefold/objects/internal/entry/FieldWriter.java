package io.onefold.objects.internal.entry;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a value as tagged fields, each with its own bytes and references. */
final class FieldWriter {
    private final Encoder out;

    FieldWriter(Format format) {
        out = Encoder.of(format);
    }

    FieldWriter add(Field field, Encoder value) {
        return add(field, value.toBytes(), value.toReferences());
    }

    FieldWriter number(Field field, long value) {
        return add(field, new Encoder().number(value));
    }

    FieldWriter numberUnlessZero(Field field, long value) {
        return value == 0 ? this : number(field, value);
    }

    FieldWriter textUnless(Field field, String text, String byDefault) {
        return text.equals(byDefault) ? this : add(field, new Encoder().text(text));
    }

    FieldWriter pairs(Field field, Map<String, String> pairs) {
        return pairs.isEmpty() ? this : add(field, new Encoder().pairs(pairs));
    }

    byte[] toBytes() {
        return out.toBytes();
    }

    FieldWriter blob(Field field, Blob blob) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Address> references = new ArrayList<>(1);
        blob.encode(bytes, references);
        return add(field, bytes.toByteArray(), references);
    }

    Entry toEntry(byte[] key) {
        return Entry.of(key, out);
    }

    private FieldWriter add(Field field, byte[] bytes, List<Address> references) {
        out.number(field.tag).bytes(bytes).references(references);
        return this;
    }
}
