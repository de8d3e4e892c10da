package io.onefold.core.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.model.RootRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** What each root names now. A deleted root keeps its entry, so that an older record found later cannot revive it. */
public final class RootTable {
    private static final int PAGE = 4096;
    private static final Comparator<String> UTF8_ORDER =
            Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

    /** A root's latest change. A root that never existed has the sequence number 0. */
    public record Value(String name, long sequence, Optional<Address> target) {}

    /** What is done with each page of roots in turn. */
    public interface Visitor {
        void visit(List<Value> page) throws IOException;
    }

    private final IndexGuard guard;
    private final Keyring keys;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Value> recent = new HashMap<>();
    private final AtomicLong lastSequence = new AtomicLong();

    RootTable(IndexGuard guard, Keyring keys) {
        this.guard = guard;
        this.keys = keys;
    }

    void load(Database db) throws IOException {
        lastSequence.accumulateAndGet(Values.number(db.get(Keys.LAST_SEQUENCE)), Math::max);
    }

    public long nextSequence() {
        return lastSequence.incrementAndGet();
    }

    public long lastSequence() {
        return lastSequence.get();
    }

    /** Leaves so many numbers unused. */
    public void skipSequences(long count) {
        lastSequence.addAndGet(count);
    }

    public Optional<Address> get(String name) throws IOException {
        return current(name).target();
    }

    /** In an encrypted store the names lie in no order, so this reads them all. */
    public List<String> list(String prefix, String after, int limit) throws IOException {
        Map<String, Value> newer = recent();
        return guard.get(db -> {
            NavigableSet<String> names = new TreeSet<>(UTF8_ORDER);
            Consumer<Value> offer = root -> {
                if (root.target().isPresent()
                        && root.name().startsWith(prefix)
                        && UTF8_ORDER.compare(root.name(), after) > 0
                        && names.add(root.name())
                        && names.size() > limit) {
                    names.pollLast();
                }
            };
            byte[] start = keys.encrypts() ? Keys.ROOTS : keyOf(Collections.max(List.of(prefix, after), UTF8_ORDER));
            db.scan(keys.encrypts() ? Keys.ROOTS : keyOf(prefix), start, (key, value) -> {
                Value root = decode(key, value);
                if (!newer.containsKey(root.name())) {
                    offer.accept(root);
                }
                return keys.encrypts() || names.size() < limit;
            });
            newer.values().forEach(offer);
            return List.copyOf(names);
        });
    }

    /** Visits every root, deleted ones too, with a value that it has had since this call began. */
    public void forEach(Visitor visitor) throws IOException {
        Map<String, Value> newer = recent();
        visitor.visit(List.copyOf(newer.values()));
        for (List<Value> page = page(Keys.ROOTS);
                !page.isEmpty();
                page = page(Keys.after(keyOf(page.getLast().name())))) {
            visitor.visit(page.stream()
                    .filter(root -> !newer.containsKey(root.name()))
                    .toList());
        }
    }

    private List<Value> page(byte[] start) throws IOException {
        return guard.get(db -> {
            List<Value> page = new ArrayList<>();
            db.scan(Keys.ROOTS, start, (key, value) -> page.add(decode(key, value)) && page.size() < PAGE);
            return page;
        });
    }

    private Map<String, Value> recent() {
        lock.lock();
        try {
            return new HashMap<>(recent);
        } finally {
            lock.unlock();
        }
    }

    /** Applies a record that was just synced to the open segment, and so is the newest. */
    public void addRecent(RootRecord record) {
        lock.lock();
        try {
            record.targets().forEach((name, target) -> recent.put(name, new Value(name, record.sequence(), target)));
        } finally {
            lock.unlock();
        }
    }

    /** Applies as much of a record from a recovered segment as nothing newer has changed. */
    public void addRecovered(RootRecord record) throws IOException {
        lastSequence.accumulateAndGet(record.sequence(), Math::max);
        Map<String, Optional<Address>> holding = new HashMap<>(record.targets());
        for (String name : record.targets().keySet()) {
            if (current(name).sequence() >= record.sequence()) {
                holding.remove(name);
            }
        }
        addRecent(new RootRecord(record.sequence(), holding));
    }

    /** Adds a pack's records to the batch that indexes the pack. */
    void addPacked(Database db, List<RootRecord> records, Database.Batch batch) throws IOException {
        for (RootRecord record : records.stream()
                .sorted(Comparator.comparingLong(RootRecord::sequence))
                .toList()) {
            for (Map.Entry<String, Optional<Address>> change : record.targets().entrySet()) {
                if (packed(db, change.getKey()).sequence() < record.sequence()) {
                    batch.put(
                            keyOf(change.getKey()),
                            encode(new Value(change.getKey(), record.sequence(), change.getValue())));
                }
            }
            lastSequence.accumulateAndGet(record.sequence(), Math::max);
        }
        batch.put(Keys.LAST_SEQUENCE, Values.of(lastSequence.get()));
    }

    /** Adds the end of a deleted root's entry to a batch, unless the root has changed since. */
    void forget(Database db, Value tombstone, Database.Batch batch) throws IOException {
        if (packed(db, tombstone.name()).equals(tombstone)) {
            batch.delete(keyOf(tombstone.name()));
        }
    }

    /** Forgets the copies in memory of records whose batch is written. */
    void dropRecent(List<RootRecord> packed) {
        lock.lock();
        try {
            for (RootRecord record : packed) {
                for (String name : record.targets().keySet()) {
                    recent.computeIfPresent(
                            name, (unused, value) -> value.sequence() <= record.sequence() ? null : value);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private Value current(String name) throws IOException {
        Value value;
        lock.lock();
        try {
            value = recent.get(name);
        } finally {
            lock.unlock();
        }
        return value != null ? value : packed(name);
    }

    /** The latest change that is in a pack. */
    public Value packed(String name) throws IOException {
        return guard.get(db -> packed(db, name));
    }

    private Value packed(Database db, String name) throws IOException {
        byte[] key = keyOf(name);
        byte[] stored = db.get(key);
        return stored == null ? new Value(name, 0, Optional.empty()) : decode(key, stored);
    }

    private byte[] keyOf(String name) {
        return Keys.root(keys.blindName(name));
    }

    private byte[] encode(Value root) {
        ByteSink sink = new ByteSink().varint(root.sequence());
        if (keys.encrypts()) {
            sink.text(root.name());
        }
        root.target().ifPresent(sink::address);
        return sink.toArray();
    }

    private Value decode(byte[] key, byte[] stored) throws CorruptDataException {
        ByteSource source = Values.source(stored);
        long sequence = source.varint();
        String name = keys.encrypts() ? source.text() : Keys.rootOf(key);
        return new Value(name, sequence, source.remaining() == 0 ? Optional.empty() : Optional.of(source.address()));
    }
}
