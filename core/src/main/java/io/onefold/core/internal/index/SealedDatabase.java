package io.onefold.core.internal.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encrypts each value, bound to its key. The keys are random or keyed hashes already. */
public record SealedDatabase(Database under, Seal seal) implements Database {
    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) throws IOException {
        List<byte @Nullable []> values = new ArrayList<>(under.getAll(keys));
        for (int i = 0; i < keys.size(); i++) {
            byte[] stored = values.get(i);
            values.set(i, stored == null ? null : open(keys.get(i), stored));
        }
        return values;
    }

    @Override
    public void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException {
        under.scan(prefix, start, (key, stored) -> visitor.visit(key, open(key, stored)));
    }

    private byte[] open(byte[] key, byte[] stored) throws CorruptDataException {
        return seal.open(key, Bytes.of(stored)).array();
    }

    @Override
    public void write(Batch batch) throws IOException {
        Batch sealed = new Batch();
        for (Map.Entry<byte[], byte[]> change : batch.changes()) {
            byte[] value = change.getValue();
            sealed.put(
                    change.getKey(),
                    value.length == 0
                            ? value
                            : seal.close(change.getKey(), Bytes.of(value)).array());
        }
        under.write(sealed);
    }

    @Override
    public void flush() throws IOException {
        under.flush();
    }

    @Override
    public void emptyLog() throws IOException {
        under.emptyLog();
    }

    @Override
    public void compact() throws IOException {
        under.compact();
    }

    @Override
    public long sizeBytes() {
        return under.sizeBytes();
    }

    @Override
    public void close() {
        under.close();
    }
}
