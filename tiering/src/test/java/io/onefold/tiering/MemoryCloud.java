package io.onefold.tiering;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A bucket in memory, for the tests that make tens of thousands of requests. */
final class MemoryCloud implements Cloud {
    private record Stored(Tagged object, Instant modified) {}

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private long writes;

    @Override
    public synchronized Tagged get(String name) throws IOException {
        if (!objects.containsKey(name)) {
            throw new MissingObjectException(describe(name));
        }
        return objects.get(name).object;
    }

    @Override
    public Bytes get(String name, long offset, int length) throws IOException {
        Bytes all = get(name).content();
        int start = (int) Math.min(offset, all.length());
        return all.slice(start, Math.min(length, all.length() - start));
    }

    @Override
    public Bytes tail(String name, int length) throws IOException {
        return get(name, Math.max(0, get(name).content().length() - length), length);
    }

    @Override
    public synchronized void put(String name, Bytes content, String storageClass, Throttle throttle) {
        objects.put(name, new Stored(new Tagged(content.copy(), Long.toString(++writes)), Instant.now()));
    }

    @Override
    public synchronized boolean replace(String name, String tag, Bytes content) {
        boolean matches = Objects.equals(
                tag, objects.containsKey(name) ? objects.get(name).object.tag() : null);
        if (matches) {
            put(name, content, "", Throttle.NONE);
        }
        return matches;
    }

    @Override
    public void list(String prefix, Sink<List<Listed>> pages) throws IOException {
        pages.accept(list(prefix));
    }

    @Override
    public synchronized List<Listed> list(String prefix) {
        return objects.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
                .map(entry -> new Listed(
                        entry.getKey(), entry.getValue().object.content().length(), entry.getValue().modified))
                .toList();
    }

    @Override
    public synchronized void delete(List<String> names) {
        names.forEach(objects::remove);
    }

    @Override
    public String describe(String name) {
        return "memory:" + name;
    }

    @Override
    public void close() {}
}
