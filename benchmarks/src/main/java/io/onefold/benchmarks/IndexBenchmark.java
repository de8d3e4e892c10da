package io.onefold.benchmarks;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.IndexSite;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.storage.IndexEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Batched look-ups among a million blocks, which stand for 64 GiB of data. An operation is an address. */
@OperationsPerInvocation(IndexBenchmark.BATCH)
public class IndexBenchmark extends Stage {
    static final int BATCH = 16;
    private static final int BLOCKS = 1 << 20;
    private static final int BLOCKS_IN_A_PACK = 1 << 10;
    private static final long CACHE_BYTES = 32L * MIB;

    private final SplittableRandom random = new SplittableRandom(1);
    private Scratch folder;
    private LocalIndex index;

    @Setup
    public void fill() throws IOException {
        folder = Scratch.create();
        Random ids = new Random(1);
        Id store = Id.random(ids);
        PlainBlock block = PlainBlock.data(Bytes.of(new byte[1]));
        try (LocalIndex filling = LocalIndex.open(new Site(folder.path()), store, Keyring.NONE)) {
            for (int first = 0; first < BLOCKS; first += BLOCKS_IN_A_PACK) {
                List<BlockInfo> blocks = IntStream.range(first, first + BLOCKS_IN_A_PACK)
                        .mapToObj(number -> BlockInfo.whole(address(number), block))
                        .toList();
                filling.addPack(Id.random(ids), BLOCKS_IN_A_PACK, blocks, List.of(), LocalIndex.Choice.NEWER);
            }
        }
        index = LocalIndex.open(new Site(folder.path()), store, Keyring.NONE);
    }

    /** An index with no packs to be rebuilt from. */
    private record Site(Path folder) implements IndexSite {
        @Override
        public Database open() throws IOException {
            return RocksDatabase.FACTORY.open(new FolderDevice(folder), CACHE_BYTES);
        }

        @Override
        public boolean canReplaceAfter(IOException failure, Database failed) {
            return false;
        }

        @Override
        public Database replace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void refill(LocalIndex index) {
            throw new UnsupportedOperationException();
        }
    }

    @TearDown
    public void close() throws IOException {
        index.close();
        folder.close();
    }

    @Benchmark
    public List<@Nullable IndexEntry> hit() throws IOException {
        return findAmong(0, true);
    }

    @Benchmark
    public List<@Nullable IndexEntry> miss() throws IOException {
        return findAmong(BLOCKS, false);
    }

    private List<@Nullable IndexEntry> findAmong(int first, boolean present) throws IOException {
        List<@Nullable IndexEntry> found = index.find(random.ints(BATCH, first, first + BLOCKS)
                .mapToObj(IndexBenchmark::address)
                .toList());
        if ((found.getFirst() != null) != present) {
            throw new IllegalStateException("the index gave a wrong answer");
        }
        return found;
    }

    private static Address address(int number) {
        byte[] bytes = new byte[Address.BYTES];
        new SplittableRandom(number).nextBytes(bytes);
        return Address.readFrom(ByteBuffer.wrap(bytes));
    }
}
