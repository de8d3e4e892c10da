package io.onefold.benchmarks;

import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.compress.Compressibility;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.scan.Scanner;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Frames of 256 KiB, on one core. An operation is a plain byte, so the score is in MB/s. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(CompressionBenchmark.TOTAL_BYTES)
public class CompressionBenchmark extends Stage {
    static final int TOTAL_BYTES = 16 * MIB;
    private static final int FRAME_BYTES = 256 * KIB;

    @Param
    public Sample sample;

    private final Codec codec = new Codec();
    private final Scanner scanner = Scanner.fastest();
    private List<Bytes> plain;
    private List<Bytes> compressed;

    @Setup
    public void fill() throws IOException {
        Bytes data = Bytes.of(sample.bytes(TOTAL_BYTES));
        plain = IntStream.range(0, TOTAL_BYTES / FRAME_BYTES)
                .mapToObj(number -> data.slice(number * FRAME_BYTES, FRAME_BYTES))
                .toList();
        compressed = plain.stream().map(codec::compress).toList();
    }

    @TearDown
    public void close() {
        codec.close();
    }

    @Benchmark
    public void checkCompressibility(Blackhole results) {
        plain.forEach(frame -> results.consume(Compressibility.mayShrink(frame, scanner)));
    }

    @Benchmark
    public void compress(Blackhole results) {
        plain.forEach(frame -> results.consume(codec.compress(frame)));
    }

    @Benchmark
    public void decompress(Blackhole results) throws IOException {
        for (Bytes frame : compressed) {
            results.consume(codec.decompress(frame, FRAME_BYTES));
        }
    }
}
