package io.onefold.core.internal.index;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps changes in memory, over a database that cannot be written. A store on a full disk recovers into one, to be read. */
public final class OverlayDatabase implements Database {
    private final Database under;
    private final NavigableMap<byte[], byte[]> changes = new ConcurrentSkipListMap<>(Arrays::compareUnsigned);

    public OverlayDatabase(Database under) {
        this.under = under;
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) throws IOException {
        List<byte @Nullable []> values = new ArrayList<>(under.getAll(keys));
        for (int i = 0; i < keys.size(); i++) {
            byte[] changed = changes.get(keys.get(i));
            if (changed != null) {
                values.set(i, changed.length == 0 ? null : changed);
            }
        }
        return values;
    }

    @Override
    public void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException {
        Deque<Map.Entry<byte[], byte[]>> newer = changes.tailMap(start).entrySet().stream()
                .takeWhile(change -> Keys.startsWith(change.getKey(), prefix))
                .filter(change -> change.getValue().length > 0)
                .collect(Collectors.toCollection(ArrayDeque::new));
        AtomicBoolean goOn = new AtomicBoolean(true);
        under.scan(prefix, start, (key, value) -> {
            goOn.set(visitBefore(key, newer, visitor) && (changes.containsKey(key) || visitor.visit(key, value)));
            return goOn.get();
        });
        if (goOn.get()) {
            visitBefore(null, newer, visitor);
        }
    }

    private static boolean visitBefore(byte @Nullable [] key, Deque<Map.Entry<byte[], byte[]>> newer, Visitor visitor)
            throws IOException {
        while (!newer.isEmpty()
                && (key == null || Arrays.compareUnsigned(newer.getFirst().getKey(), key) < 0)) {
            if (!visitor.visit(newer.getFirst().getKey(), newer.removeFirst().getValue())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void write(Batch batch) {
        batch.changes().forEach(change -> changes.put(change.getKey(), change.getValue()));
    }

    @Override
    public void flush() throws StoreFullException {
        throw new StoreFullException("the index was opened on a full disk");
    }

    @Override
    public void compact() throws StoreFullException {
        flush();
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
