package io.onefold.benchmarks;

import io.onefold.core.internal.erasure.ReedSolomon;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;

/** Reed-Solomon 9+3 on one core, on a stripe in the processor's cache. An operation is a byte of data, so the score is in MB/s. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ErasureBenchmark.DATA_SHARDS * ErasureBenchmark.SHARD_BYTES)
public class ErasureBenchmark extends Stage {
    static final int DATA_SHARDS = 9;
    static final int SHARD_BYTES = 64 * KIB;
    private static final int PARITY_SHARDS = 3;

    private final ReedSolomon code = new ReedSolomon(DATA_SHARDS, PARITY_SHARDS);
    private final byte[][] shards = new byte[DATA_SHARDS + PARITY_SHARDS][SHARD_BYTES];

    @Setup
    public void fill() {
        SplittableRandom random = new SplittableRandom(1);
        for (byte[] shard : shards) {
            random.nextBytes(shard);
        }
        code.encode(shards, SHARD_BYTES);
    }

    @Benchmark
    public byte[][] encode() {
        code.encode(shards, SHARD_BYTES);
        return shards;
    }

    @Benchmark
    public byte[] @Nullable [] rebuildOne() {
        return rebuild(1);
    }

    @Benchmark
    public byte[] @Nullable [] rebuildThree() {
        return rebuild(3);
    }

    private byte[] @Nullable [] rebuild(int lost) {
        byte[] @Nullable [] left = new byte[shards.length][];
        System.arraycopy(shards, lost, left, lost, shards.length - lost);
        code.reconstructData(left, SHARD_BYTES);
        return left;
    }
}
