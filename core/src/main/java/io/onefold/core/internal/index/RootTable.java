package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What each root names now. A deleted root keeps its entry, so that an older record found later cannot revive it. */
public final class RootTable {
    private static final byte[] LAST_SEQUENCE = {'q'};

    private record Value(long sequence, Optional<Address> target) {}

    private final Database db;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Value> recent = new HashMap<>();
    private final AtomicLong lastSequence = new AtomicLong();

    RootTable(Database db) throws IOException {
        this.db = db;
        byte[] stored = db.get(LAST_SEQUENCE);
        lastSequence.set(stored == null ? 0 : Values.source(stored).varint());
    }

    public long nextSequence() {
        return lastSequence.incrementAndGet();
    }

    public Optional<Address> get(String name) throws IOException {
        return current(name).target();
    }

    public List<String> list(String prefix, String after, int limit) throws IOException {
        Comparator<String> order = Comparator.comparing(Keys::root, Arrays::compareUnsigned);
        Map<String, Value> newer;
        lock.lock();
        try {
            newer = new HashMap<>(recent);
        } finally {
            lock.unlock();
        }
        List<String> names = new ArrayList<>();
        db.scan(Keys.root(prefix), Keys.root(Collections.max(List.of(prefix, after), order)), (key, value) -> {
            String name = Keys.rootOf(key);
            if (!name.equals(after)
                    && !newer.containsKey(name)
                    && decode(value).target().isPresent()) {
                names.add(name);
            }
            return names.size() < limit;
        });
        newer.forEach((name, value) -> {
            if (value.target().isPresent() && name.startsWith(prefix) && order.compare(name, after) > 0) {
                names.add(name);
            }
        });
        return names.stream().sorted(order).limit(limit).toList();
    }

    /** Applies a record that was just synced to the open segment, and so is the newest. */
    public void addRecent(RootRecord record) {
        lock.lock();
        try {
            record.targets().forEach((name, target) -> recent.put(name, new Value(record.sequence(), target)));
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

    /** Adds a pack's records, oldest first, to the batch that indexes the pack. */
    void addPacked(List<RootRecord> records, Database.Batch batch) throws IOException {
        for (RootRecord record : records) {
            for (Map.Entry<String, Optional<Address>> change : record.targets().entrySet()) {
                byte[] key = Keys.root(change.getKey());
                if (decode(db.get(key)).sequence() < record.sequence()) {
                    ByteSink value = new ByteSink().varint(record.sequence());
                    change.getValue().ifPresent(value::address);
                    batch.put(key, value.toArray());
                }
            }
            lastSequence.accumulateAndGet(record.sequence(), Math::max);
        }
        batch.put(LAST_SEQUENCE, new ByteSink().varint(lastSequence.get()).toArray());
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
        return value != null ? value : decode(db.get(Keys.root(name)));
    }

    private static Value decode(byte @Nullable [] stored) throws CorruptDataException {
        if (stored == null) {
            return new Value(0, Optional.empty());
        }
        ByteSource source = Values.source(stored);
        return new Value(source.varint(), source.remaining() == 0 ? Optional.empty() : Optional.of(source.address()));
    }
}
