package io.onefold.benchmarks;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.fingerprint.ScheduledFingerprints;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.spi.FingerprintDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Addresses for a batch of blocks, on one core. An operation is a byte, so the score is in MB/s. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class FingerprintBenchmark extends Stage {
    private static final int BATCH_BYTES = MIB;

    @Param({"4", "64"})
    public int blockKiB;

    private final FingerprintBackend cpu = new CpuFingerprints(Keyring.NONE);
    private final FingerprintBackend alone = new ScheduledFingerprints(Keyring.NONE, List.of(), new Ledger());
    private final FingerprintBackend beside =
            new ScheduledFingerprints(Keyring.NONE, List.of(new Occupied()), new Ledger());
    private List<PlainBlock> batch = List.of();

    /** A device that never has room. */
    private static final class Occupied implements FingerprintDevice {
        @Override
        public String name() {
            return "occupied";
        }

        @Override
        public Kind kind() {
            return Kind.LOCAL_GPU;
        }

        @Override
        public int concurrentBatches() {
            return 1;
        }

        @Override
        public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
            return CompletableFuture.failedFuture(new RejectedExecutionException());
        }

        @Override
        public void close() {}
    }

    /** The time that each way has taken. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Spent {
        public long sha256Nanos;
        public long noDeviceNanos;
        public long busyDeviceNanos;
        private int turn;
    }

    @Setup
    public void fill() throws IOException {
        Bytes data = Bytes.of(Sample.RANDOM.bytes(BATCH_BYTES));
        int blockBytes = blockKiB * KIB;
        batch = IntStream.range(0, BATCH_BYTES / blockBytes)
                .mapToObj(number -> PlainBlock.data(data.slice(number * blockBytes, blockBytes)))
                .toList();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH_BYTES)
    public List<Address> sha256() {
        return cpu.fingerprint(batch);
    }

    /** The scheduler's cost is less than the drift between two runs, so the three ways take turns within one. */
    @Benchmark
    @OperationsPerInvocation(BATCH_BYTES)
    public List<Address> scheduled(Spent spent) {
        spent.turn = (spent.turn + 1) % 3;
        long start = System.nanoTime();
        List<Address> addresses = (spent.turn == 0 ? cpu : spent.turn == 1 ? alone : beside).fingerprint(batch);
        long nanos = System.nanoTime() - start;
        switch (spent.turn) {
            case 0 -> spent.sha256Nanos += nanos;
            case 1 -> spent.noDeviceNanos += nanos;
            default -> spent.busyDeviceNanos += nanos;
        }
        return addresses;
    }
}
