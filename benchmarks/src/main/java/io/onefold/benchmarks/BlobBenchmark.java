package io.onefold.benchmarks;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** One stream through the whole engine, on all cores, sync included. An operation is a byte, so the score is in MB/s. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(BlobBenchmark.BLOB_BYTES)
public class BlobBenchmark extends Stage {
    static final int BLOB_BYTES = 96 * MIB;
    /** Too little for a read to find the blob in a cache. */
    private static final long MEMORY_BYTES = 64L * MIB;

    @Param
    public Sample sample;

    private byte[] data;
    private ScratchStore holding;

    @State(Scope.Thread)
    public static class Empty {
        private ScratchStore scratch;

        @Setup(Level.Invocation)
        public void open() throws IOException {
            scratch = ScratchStore.create(MEMORY_BYTES);
        }

        @TearDown(Level.Invocation)
        public void close() throws IOException {
            scratch.close();
        }
    }

    @Setup
    public void fill() throws IOException {
        data = sample.bytes(BLOB_BYTES);
        holding = ScratchStore.create(MEMORY_BYTES);
        holding.store().put("blob", new ByteArrayInputStream(data));
    }

    @TearDown
    public void close() throws IOException {
        holding.close();
    }

    @Benchmark
    public long writeNew(Empty empty) throws IOException {
        return empty.scratch.store().put("blob", new ByteArrayInputStream(data));
    }

    @Benchmark
    public long writeDuplicate() throws IOException {
        return holding.store().put("duplicate", new ByteArrayInputStream(data));
    }

    @Benchmark
    public void read(Blackhole results) throws IOException {
        byte[] buffer = new byte[256 * KIB];
        try (InputStream in = holding.store().get("blob")) {
            while (in.read(buffer) >= 0) {
                results.consume(buffer);
            }
        }
    }
}
