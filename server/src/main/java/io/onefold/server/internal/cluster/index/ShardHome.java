package io.onefold.server.internal.cluster.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.SealedDatabase;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.work.SharedSync;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's database. One that is damaged is replaced by an empty one with another id, which answers nothing until the
 * cluster has heard of that id, and so knows that its copies must be fetched again.
 */
public final class ShardHome {
    static final byte[] TALLY = {0, 't'};

    private static final Logger LOG = LoggerFactory.getLogger(ShardHome.class);
    private static final byte[] HEADER = {0, 'h'};

    /** Each table that is written costs a share of a compaction, so a trickle of writes stays in the log. */
    private static final long LEAST_EMPTIED_BYTES = 256 << 10;

    /** An open database and its sums. */
    static final class Shard {
        final Database db;
        final Id id;
        final SharedSync sync;
        volatile Tally tally;

        Shard(Database db, Id id, Tally tally) {
            this.db = db;
            this.id = id;
            this.tally = tally;
            sync = new SharedSync(db::flush);
        }
    }

    interface Use<T> {
        T of(Shard shard) throws IOException;
    }

    private final Database.Factory databases;
    private final NodeDisk disk;
    private final Charter charter;
    private final Supplier<Id> ids;
    private final long cacheBytes;
    private final ReentrantReadWriteLock replacing = new ReentrantReadWriteLock();
    private volatile Shard shard;
    private volatile @Nullable IOException fault;
    private boolean closed;
    private long lastSeenBytes;
    private long emptiedAtBytes;

    public ShardHome(Database.Factory databases, NodeDisk disk, Charter charter, Supplier<Id> ids, long cacheBytes)
            throws IOException {
        this.databases = databases;
        this.disk = disk;
        this.charter = charter;
        this.ids = ids;
        this.cacheBytes = cacheBytes;
        shard = openOrReplace();
    }

    private Shard openOrReplace() throws IOException {
        try {
            return open();
        } catch (CorruptDataException e) {
            return replace(e);
        }
    }

    private Shard replace(IOException cause) throws IOException {
        LOG.warn("This node's index will be fetched again: {}", cause.getMessage());
        databases.destroy(disk.device());
        return open();
    }

    private Shard open() throws IOException {
        Database db = new SealedDatabase(
                databases.open(disk.device(), cacheBytes), charter.keys().indexSeal());
        try {
            byte[] stored = db.get(HEADER);
            FileHeader header = stored == null
                    ? new FileHeader(FileHeader.Type.INDEX, charter.cluster(), ids.get())
                    : FileHeader.decode(Bytes.of(stored), "the index");
            header.requireIdentity(charter.cluster(), header.file(), "the index");
            db.write(new Database.Batch().put(HEADER, header.encode().toArray()));
            db.flush();
            byte[] tally = db.get(TALLY);
            return new Shard(
                    db, header.file(), tally == null ? Tally.NONE : Tally.readFrom(new ByteSource(Bytes.of(tally))));
        } catch (IOException | RuntimeException e) {
            db.close();
            throw e;
        }
    }

    public Id id() {
        return shard.id;
    }

    public Tally tally() {
        return shard.tally;
    }

    public long sizeBytes() throws IOException {
        return use(open -> open.db.sizeBytes());
    }

    public void compact() throws IOException {
        use(open -> {
            open.db.compact();
            return true;
        });
    }

    /** For one thread to call now and then. Empties the log if it has grown, but not since the last call. */
    public void emptyLogIfIdle() throws IOException {
        long bytes = sizeBytes();
        emptiedAtBytes = Math.min(emptiedAtBytes, bytes);
        if (bytes == lastSeenBytes && bytes - emptiedAtBytes >= LEAST_EMPTIED_BYTES) {
            emptiedAtBytes = use(open -> {
                open.db.emptyLog();
                return open.db.sizeBytes();
            });
        }
        lastSeenBytes = bytes;
    }

    <T> T use(Use<T> work) throws IOException {
        replacing.readLock().lock();
        try {
            if (closed || isBroken()) {
                throw new StoreUnavailableException("the node's index is being replaced, or closed");
            }
            return work.of(shard);
        } catch (StoreUnavailableException | StoreFullException e) {
            throw e;
        } catch (IOException e) {
            fault = e;
            throw new StoreUnavailableException("the node's index has failed", e);
        } finally {
            replacing.readLock().unlock();
        }
    }

    public boolean isBroken() {
        return fault != null;
    }

    /**
     * RocksDB takes no more writes after one has failed, even for want of a file descriptor. That may strike all nodes at once and
     * harms no file, so the database is then only opened again, and has all that was synced.
     */
    public void replaceIfBroken() throws IOException {
        IOException cause = fault;
        if (cause == null) {
            return;
        }
        replacing.writeLock().lock();
        try {
            LOG.warn("This node's index has failed: {}", cause.getMessage());
            shard.db.close();
            shard = Device.isOwnFault(cause) ? openOrReplace() : replace(cause);
            fault = null;
        } finally {
            replacing.writeLock().unlock();
        }
    }

    public void close() {
        replacing.writeLock().lock();
        try {
            closed = true;
            shard.db.close();
        } finally {
            replacing.writeLock().unlock();
        }
    }
}
