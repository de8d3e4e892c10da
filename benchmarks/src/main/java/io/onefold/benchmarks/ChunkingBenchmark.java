package io.onefold.benchmarks;

import io.onefold.core.Chunking;
import io.onefold.core.internal.cut.Chunker;
import io.onefold.core.internal.scan.ScalarScanner;
import io.onefold.core.internal.scan.Scanner;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Finding cuts on one core. An operation is a byte, so the score is in MB/s. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ChunkingBenchmark.TOTAL_BYTES)
public class ChunkingBenchmark extends Stage {
    static final int TOTAL_BYTES = 256 * MIB;

    /** A stream is cut just after it is read, from the processor's cache. The larger buffer comes from memory. */
    @Param({"1", "256"})
    public int bufferMiB;

    private final Chunking chunking = Chunking.contentDefined();
    private byte[] data;

    @Setup
    public void fill() throws IOException {
        data = Sample.RANDOM.bytes(bufferMiB * MIB + chunking.maxBytes());
    }

    @Benchmark
    public int vector() {
        Scanner scanner = Scanner.fastest();
        if (scanner instanceof ScalarScanner) {
            throw new IllegalStateException("this JVM or processor has no vectors");
        }
        return cutAll(new Chunker(chunking, scanner));
    }

    @Benchmark
    public int scalar() {
        return cutAll(new Chunker(chunking, new ScalarScanner()));
    }

    /** Wraps around before the buffer's end, where a last chunk would be counted without being searched. */
    private int cutAll(Chunker chunker) {
        int start = 0;
        for (int done = 0; done < TOTAL_BYTES; ) {
            int end = chunker.cut(data, start, data.length);
            done += end - start;
            start = end % (bufferMiB * MIB);
        }
        return start;
    }
}
