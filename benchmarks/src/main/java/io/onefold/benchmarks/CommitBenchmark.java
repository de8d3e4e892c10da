package io.onefold.benchmarks;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** New blobs of 4 KiB, each synced before it is acknowledged. Writers that commit together share a sync. */
public class CommitBenchmark extends Stage {
    private ScratchStore scratch;

    @Setup
    public void open() throws IOException {
        scratch = ScratchStore.create(256L * MIB);
    }

    @TearDown
    public void close() throws IOException {
        scratch.close();
    }

    @Benchmark
    public long oneWriter() throws IOException {
        return putNew();
    }

    @Benchmark
    @Threads(64)
    public long sixtyFourWriters() throws IOException {
        return putNew();
    }

    private long putNew() throws IOException {
        byte[] body = new byte[4 * KIB];
        ThreadLocalRandom.current().nextBytes(body);
        return scratch.store()
                .put(Long.toHexString(ThreadLocalRandom.current().nextLong()), new ByteArrayInputStream(body));
    }
}
