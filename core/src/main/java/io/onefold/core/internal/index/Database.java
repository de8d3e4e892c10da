package io.onefold.core.internal.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB with bounded memory, typed failures, and a close that cannot pull it from under a caller. */
final class Database implements Closeable {
    private static final long WRITE_BUFFER_BYTES = 8 << 20;

    static {
        RocksDB.loadLibrary();
    }

    /** Returns whether to go on. */
    interface Visitor {
        boolean visit(byte[] key, byte[] value) throws IOException;
    }

    /** Keys that are written together or not at all. */
    static final class Batch {
        private final List<Map.Entry<byte[], byte[]>> puts = new ArrayList<>();

        Batch put(byte[] key, byte[] value) {
            puts.add(Map.entry(key, value));
            return this;
        }
    }

    private interface Call<T> {
        T run() throws RocksDBException, IOException;
    }

    private final Path directory;
    private final LRUCache cache;
    private final BloomFilter filter = new BloomFilter(10);
    private final Options options;
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final RocksDB db;
    private final ReentrantReadWriteLock closing = new ReentrantReadWriteLock();
    private boolean closed;

    Database(Path directory, long cacheBytes) throws IOException {
        this.directory = directory;
        cache = new LRUCache(cacheBytes);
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
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(1);
        try {
            db = RocksDB.open(options, directory.toString());
        } catch (RocksDBException e) {
            releaseSettings();
            throw translate(e);
        }
    }

    byte @Nullable [] get(byte[] key) throws IOException {
        return getAll(List.of(key)).getFirst();
    }

    List<byte @Nullable []> getAll(List<byte[]> keys) throws IOException {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        if (!keys.isEmpty()) {
            whileOpen(() -> values.addAll(db.multiGetAsList(keys)));
        }
        return values;
    }

    /** Visits the keys that start with {@code prefix}, in order, beginning at {@code start}. */
    void scan(byte[] prefix, byte[] start, Visitor visitor) throws IOException {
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

    void write(Batch batch) throws IOException {
        whileOpen(() -> {
            try (WriteBatch writes = new WriteBatch()) {
                for (Map.Entry<byte[], byte[]> put : batch.puts) {
                    writes.put(put.getKey(), put.getValue());
                }
                db.write(unlogged, writes);
                return true;
            }
        });
    }

    void flush() throws IOException {
        whileOpen(() -> {
            try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
                db.flush(waiting);
                return true;
            }
        });
    }

    long sizeBytes() {
        File[] files = directory.toFile().listFiles();
        return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
    }

    private <T> T whileOpen(Call<T> call) throws IOException {
        closing.readLock().lock();
        try {
            if (closed) {
                throw new OnefoldException("the store is closed");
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
        if (status != null && status.getSubCode() == Status.SubCode.NoSpace) {
            return new StoreFullException("the disk of " + directory + " is full: free some space and try again", e);
        }
        String remedy =
                " (" + e.getMessage() + "). With the store closed, that folder can be deleted: it is then rebuilt";
        return status != null && status.getCode() == Status.Code.Corruption
                ? new CorruptDataException("the index in " + directory + " is damaged" + remedy, e)
                : new OnefoldException("the index in " + directory + " failed" + remedy, e);
    }

    /** RocksDB writes out what it holds in memory as it closes. */
    @Override
    public void close() {
        closing.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                db.close();
                releaseSettings();
            }
        } finally {
            closing.writeLock().unlock();
        }
    }

    private void releaseSettings() {
        unlogged.close();
        options.close();
        filter.close();
        cache.close();
    }
}
