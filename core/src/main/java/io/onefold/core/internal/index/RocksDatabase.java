package io.onefold.core.internal.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.work.Workers;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB with bounded memory, typed failures, and a close that cannot pull it from under a caller. */
public final class RocksDatabase implements Database {
    public static final Factory FACTORY = new InFolder("index", false);

    /** With a write-ahead log, so that a flush is only a sync of that. */
    public static final Factory LOGGED = new InFolder("shard", true);

    /** For what a collection spills, beside an index that is logged. */
    public static final Factory SCRATCH = new InFolder("scratch", false);

    private static final long WRITE_BUFFER_BYTES = 8 << 20;

    static {
        RocksDB.loadLibrary();
    }

    private record InFolder(String directory, boolean logged) implements Factory {
        @Override
        public Database open(Device folder, long cacheBytes) throws IOException {
            folder.createDirectory(directory);
            return new RocksDatabase(Path.of(folder.describe(directory)), cacheBytes, false, logged);
        }

        @Override
        public Database openForReading(Device folder, long cacheBytes) throws IOException {
            return new RocksDatabase(Path.of(folder.describe(directory)), cacheBytes, true, false);
        }

        @Override
        public void destroy(Device folder) throws IOException {
            // Without this file the others are no database, so a crash cannot leave half of one.
            if (folder.delete(directory + "/CURRENT")) {
                folder.sync(directory);
            }
            for (String name : folder.list(directory)) {
                folder.delete(directory + "/" + name);
            }
        }
    }

    private interface Call<T> {
        T run() throws RocksDBException, IOException;
    }

    private final Path directory;
    private final LRUCache cache;
    private final BloomFilter filter = new BloomFilter(10);
    private final Options options;
    private final boolean logged;
    private final WriteOptions writing = new WriteOptions();
    private final ReadOptions reading = new ReadOptions();
    private final BlockingQueue<MultiGet> idleBatches = new ArrayBlockingQueue<>(Math.max(256, 4 * Workers.CORES));
    private final RocksDB db;
    private final ReentrantReadWriteLock closing = new ReentrantReadWriteLock();
    private boolean closed;

    private RocksDatabase(Path directory, long cacheBytes, boolean readOnly, boolean logged) throws IOException {
        this.directory = directory;
        this.logged = logged;
        writing.setDisableWAL(!logged);
        // Half is kept for filters and indexes, or the random look-ups of a collection would push them out.
        cache = new LRUCache(cacheBytes, -1, false, 0.5);
        // Partitioned filters in the cache keep memory independent of the number of keys.
        BlockBasedTableConfig tables = new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setFilterPolicy(filter)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setCacheIndexAndFilterBlocks(true)
                .setPinL0FilterAndIndexBlocksInCache(true);
        options = new Options()
                .setCreateIfMissing(true)
                .setTableFormatConfig(tables)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setMaxBytesForLevelBase(8 * WRITE_BUFFER_BYTES)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableWholeKeyFiltering(true)
                .setMaxOpenFiles(256)
                .setMaxFileOpeningThreads(1)
                .setAllowFAllocate(false)
                // A torn end was never acknowledged, but damage before it must not pass for one.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(1);
        try {
            db = readOnly
                    ? RocksDB.openReadOnly(options, directory.toString())
                    : RocksDB.open(options, directory.toString());
        } catch (RocksDBException e) {
            releaseSettings();
            throw translate(e);
        }
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) throws IOException {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        return whileOpen(() -> {
            if (keys.size() == 1) {
                values.add(db.get(keys.getFirst()));
                return values;
            }
            MultiGet batch = Objects.requireNonNullElseGet(idleBatches.poll(), MultiGet::new);
            for (int first = 0; first < keys.size(); first += MultiGet.MAX_KEYS) {
                batch.run(db, reading, keys.subList(first, Math.min(keys.size(), first + MultiGet.MAX_KEYS)), values);
            }
            idleBatches.offer(batch);
            return values;
        });
    }

    @Override
    public void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException {
        whileOpen(() -> {
            try (RocksIterator keys = db.newIterator()) {
                keys.seek(start);
                while (keys.isValid()
                        && Keys.startsWith(keys.key(), prefix)
                        && visitor.visit(keys.key(), keys.value())) {
                    keys.next();
                }
                keys.status();
                return true;
            }
        });
    }

    @Override
    public void write(Batch batch) throws IOException {
        whileOpen(() -> {
            try (WriteBatch writes = new WriteBatch()) {
                for (Map.Entry<byte[], byte[]> change : batch.changes()) {
                    if (change.getValue().length == 0) {
                        writes.delete(change.getKey());
                    } else {
                        writes.put(change.getKey(), change.getValue());
                    }
                }
                db.write(writing, writes);
                return true;
            }
        });
    }

    @Override
    public void compact() throws IOException {
        whileOpen(() -> {
            try (CompactRangeOptions toTheBottom = new CompactRangeOptions()
                    .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)) {
                db.compactRange(db.getDefaultColumnFamily(), null, null, toTheBottom);
                return true;
            }
        });
    }

    @Override
    public void flush() throws IOException {
        whileOpen(() -> {
            if (logged) {
                db.syncWal();
                return true;
            }
            writeTables();
            return true;
        });
    }

    @Override
    public void emptyLog() throws IOException {
        whileOpen(() -> {
            writeTables();
            return true;
        });
    }

    private void writeTables() throws RocksDBException {
        try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
            db.flush(waiting);
        }
    }

    @Override
    public long sizeBytes() {
        File[] files = directory.toFile().listFiles();
        return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
    }

    private <T> T whileOpen(Call<T> call) throws IOException {
        closing.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("the index is closed");
            }
            return call.run();
        } catch (RocksDBException e) {
            throw translate(e);
        } finally {
            closing.readLock().unlock();
        }
    }

    private OnefoldException translate(RocksDBException e) {
        Status status = e.getStatus();
        // Not every full disk has the code for it.
        if ((status != null && status.getSubCode() == Status.SubCode.NoSpace)
                || String.valueOf(e.getMessage()).contains("No space left")) {
            return new StoreFullException("the disk of " + directory + " is full: free some space and try again", e);
        }
        if (String.valueOf(e.getMessage()).contains("Too many open files")) {
            // RocksDB resumes by itself after a full disk, but not after this.
            return new OnefoldException(
                    "the index in " + directory + " failed (" + e.getMessage()
                            + "). It may take no more writes until the store is opened again, with a higher limit",
                    e);
        }
        String remedy =
                " (" + e.getMessage() + "). With the store closed, that folder can be deleted: it is then rebuilt";
        return status != null && status.getCode() == Status.Code.Corruption
                ? new CorruptDataException("the index in " + directory + " is damaged" + remedy, e)
                : new OnefoldException("the index in " + directory + " failed" + remedy, e);
    }

    /** RocksDB writes out what it holds in memory as it closes, unless that is in its log. */
    @Override
    public void close() {
        closing.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                if (logged) {
                    tryToWriteTables();
                }
                db.close();
                releaseSettings();
            }
        } finally {
            closing.writeLock().unlock();
        }
    }

    /** Tables take less room than the log, and need no replay. */
    private void tryToWriteTables() {
        try {
            writeTables();
        } catch (RocksDBException e) {
            // The log still has it all.
        }
    }

    private void releaseSettings() {
        writing.close();
        reading.close();
        options.close();
        filter.close();
        cache.close();
    }
}
