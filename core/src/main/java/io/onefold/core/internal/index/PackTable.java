package io.onefold.core.internal.index;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The packs that are indexed, by id and in order of arrival, and which of them are damaged or lost. */
public final class PackTable {
    private static final Logger LOG = LoggerFactory.getLogger(PackTable.class);
    private static final int PAGE = 512;

    /** The packs that only the disk has, and those that only the index has. */
    public record Comparison(Set<Id> unindexed, Set<Id> lost) {}

    /** What is done with each pack in turn. */
    public interface Visitor {
        void visit(PackRecord pack) throws IOException;
    }

    private final IndexGuard guard;
    private final ReentrantLock changing;
    private final Set<Id> damaged = ConcurrentHashMap.newKeySet();

    PackTable(IndexGuard guard, ReentrantLock changing) {
        this.guard = guard;
        this.changing = changing;
    }

    public @Nullable PackRecord find(Id pack) throws IOException {
        return guard.<@Nullable PackRecord>get(db -> {
            byte[] value = db.get(Keys.pack(pack));
            return value == null ? null : PackRecord.decode(pack, value);
        });
    }

    /** Visits the packs up to that serial number, oldest first. The visitor may change the index. */
    public void forEach(long lastSerial, Visitor visitor) throws IOException {
        for (long after = 0; after < lastSerial; ) {
            List<PackRecord> page = page(after);
            after = page.isEmpty() ? lastSerial : page.getLast().serial();
            for (PackRecord pack : page) {
                if (pack.serial() <= lastSerial) {
                    visitor.visit(pack);
                }
            }
        }
    }

    private List<PackRecord> page(long afterSerial) throws IOException {
        return guard.get(db -> {
            List<PackRecord> page = new ArrayList<>();
            db.scan(Keys.SERIALS, Keys.serial(afterSerial + 1), (key, value) -> {
                PackRecord pack = find(Values.source(value).id());
                return pack == null || (page.add(pack) && page.size() < PAGE);
            });
            return page;
        });
    }

    /** Compares the index with the packs on disk whose ids start with {@code firstByte}, and learns which are damaged. */
    public Comparison compare(int firstByte, Set<Id> onDisk) throws IOException {
        return guard.get(db -> {
            Comparison result = new Comparison(new HashSet<>(onDisk), new HashSet<>());
            byte[] prefix = Keys.packsStartingWith(firstByte);
            db.scan(prefix, prefix, (key, value) -> {
                Id pack = Keys.packOf(key);
                if (!result.unindexed().remove(pack)) {
                    result.lost().add(pack);
                }
                if (PackRecord.decode(pack, value).damaged()) {
                    damaged.add(pack);
                }
                return true;
            });
            return result;
        });
    }

    public boolean hasDamage() {
        return !damaged.isEmpty();
    }

    public boolean isDamaged(Id pack) {
        return damaged.contains(pack);
    }

    /** Counts a pack as damaged for as long as the store is open. Next time it may be back. */
    public void noteLost(Id pack) {
        damaged.add(pack);
    }

    public void markDamaged(Id pack, String cause) throws IOException {
        if (setDamaged(pack, true)) {
            LOG.error("Pack {} is damaged ({}). Storing its data again will heal it.", pack, cause);
            guard.run(Database::flush);
        }
    }

    public void markSound(Id pack) throws IOException {
        setDamaged(pack, false);
    }

    private boolean setDamaged(Id pack, boolean found) throws IOException {
        return damaged.contains(pack) != found
                && guard.get(db -> {
                    changing.lock();
                    try {
                        PackRecord record = find(pack);
                        if (record == null) {
                            return false;
                        }
                        db.write(new Database.Batch()
                                .put(Keys.pack(pack), record.withDamage(found).encode()));
                        return found ? damaged.add(pack) : damaged.remove(pack);
                    } finally {
                        changing.unlock();
                    }
                });
    }

    void add(PackRecord pack, Database.Batch batch) {
        batch.put(Keys.pack(pack.id()), pack.encode())
                .put(Keys.serial(pack.serial()), new ByteSink().id(pack.id()).toArray());
    }

    void remove(PackRecord pack, Database.Batch batch) {
        batch.delete(Keys.pack(pack.id())).delete(Keys.serial(pack.serial())).delete(Keys.holdings(pack.id()));
        damaged.remove(pack.id());
    }
}
