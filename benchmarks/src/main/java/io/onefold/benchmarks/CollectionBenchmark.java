package io.onefold.benchmarks;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CollectionReport;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Timeout;
import org.openjdk.jmh.annotations.Warmup;

/** One collection of many small blocks in a small heap. Every second block is garbage, so every pack is rewritten. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Timeout(time = 1, timeUnit = TimeUnit.HOURS)
@Fork(
        value = 1,
        jvmArgsAppend = {"--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-Xmx512m"})
public class CollectionBenchmark {
    private static final long MEMORY_BYTES = 128L << 20;
    private static final int BLOCK_BYTES = 100;
    private static final int BLOCKS_PER_COMMIT = 50_000;
    private static final int WARM_UP_BLOCKS = 200_000;
    private static final int FAN_OUT = 500;

    @Param("100000")
    public int blocks;

    private ScratchStore scratch;

    /** A cold JVM would slow the smaller store more, and so flatter the ratio between two sizes. */
    @Setup
    public void warmUp() throws IOException {
        try (ScratchStore small = halfGarbage(Math.min(blocks, WARM_UP_BLOCKS))) {
            small.store().maintenance().collect();
        }
    }

    @Setup(Level.Iteration)
    public void fill() throws IOException {
        scratch = halfGarbage(blocks);
    }

    @Benchmark
    public CollectionReport collect() throws IOException {
        CollectionReport report = scratch.store().maintenance().collect();
        if (report.liveBlocks() < blocks / 2 || report.removedBlocks() < blocks / 2) {
            throw new IllegalStateException("half of " + blocks + " blocks should stay and half go: " + report);
        }
        return report;
    }

    @TearDown(Level.Iteration)
    public void delete() throws IOException {
        scratch.close();
    }

    private static ScratchStore halfGarbage(int count) throws IOException {
        ScratchStore scratch = ScratchStore.create(MEMORY_BYTES);
        SplittableRandom random = new SplittableRandom(count);
        for (int written = 0; written < count; written += BLOCKS_PER_COMMIT) {
            commit(scratch.store(), "root" + written, Math.min(BLOCKS_PER_COMMIT, count - written), random);
        }
        return scratch;
    }

    /** Commits all the blocks under one root, and then points the root at half of them. */
    private static void commit(Onefold store, String root, int count, SplittableRandom random) throws IOException {
        try (Session session = store.session()) {
            List<Address> live = new ArrayList<>();
            List<Address> dead = new ArrayList<>();
            byte[] bytes = new byte[BLOCK_BYTES];
            for (int block = 0; block < count; block++) {
                random.nextBytes(bytes);
                (block % 2 == 0 ? live : dead).add(session.write(new Block(List.of(), ByteBuffer.wrap(bytes))));
            }
            Address half = treeOver(session, live);
            Address all = treeOver(session, List.of(half, treeOver(session, dead)));
            if (!session.commit(List.of(new RootChange(root, null, all)))
                    || !session.commit(List.of(new RootChange(root, all, half)))) {
                throw new IllegalStateException(root + " was changed by someone else");
            }
        }
    }

    private static Address treeOver(Session session, List<Address> children) throws IOException {
        List<Address> nodes = new ArrayList<>();
        for (int from = 0; from < children.size(); from += FAN_OUT) {
            List<Address> references = children.subList(from, Math.min(from + FAN_OUT, children.size()));
            nodes.add(session.write(new Block(references, ByteBuffer.allocate(0))));
        }
        return nodes.size() == 1 ? nodes.getFirst() : treeOver(session, nodes);
    }
}
