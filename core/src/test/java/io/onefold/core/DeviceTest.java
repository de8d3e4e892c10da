package io.onefold.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.spi.FingerprintDevice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real store with a device, on real threads. */
class DeviceTest {
    @TempDir
    Path directory;

    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();

    private static final class FakeGpu implements FingerprintDevice {
        volatile boolean lies;

        @Override
        public String name() {
            return "fake";
        }

        @Override
        public Kind kind() {
            return Kind.LOCAL_GPU;
        }

        @Override
        public int concurrentBatches() {
            return 4;
        }

        @Override
        public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
            long start = System.nanoTime();
            byte[] digests = Sha256.oneByOne(lies ? new byte[1] : prefix, chunks);

            return CompletableFuture.completedFuture(new Answer(digests, Duration.ofNanos(System.nanoTime() - start)));
        }

        @Override
        public void close() {
            throw new AssertionError("the store closed a device that it was lent");
        }
    }

    private double count(String meter, String reason) {
        return registry.find(meter).tags("resource", "fake", "reason", reason).functionCounters().stream()
                .mapToDouble(FunctionCounter::count)
                .sum();
    }

    @Test
    void aDevicesAddressesAreTheCpusAndALieStoresNothingWrong(@TempDir Path keys) throws IOException {
        FakeGpu device = new FakeGpu();
        byte[] data = new byte[8 << 20];
        Random random = new Random(1);
        try (Onefold store = Onefold.builder(directory)
                .encryption(Secret.keyFile(Files.write(keys.resolve("key"), new byte[32])))
                .fingerprintDevices(List.of(device))
                .metrics(registry)
                .open()) {
            for (String[] awaited :
                    new String[][] {{"onefold.fingerprint.bytes", "preferred"}, {"onefold.fingerprint.faults", "wrong"}
                    }) {
                // The scheduler decides by measured times, so it may take some writes until the device gets a turn.
                for (int i = 0; i < 200 && count(awaited[0], awaited[1]) == 0; i++) {
                    random.nextBytes(data);
                    store.put(awaited[1], new ByteArrayInputStream(data));
                }
                assertThat(count(awaited[0], awaited[1])).isPositive();
                device.lies = true;
            }
            assertThat(store.maintenance().verify().problemCount()).isZero();
            try (InputStream in = store.get("wrong")) {
                assertThat(Arrays.equals(in.readAllBytes(), data)).isTrue();
            }
        }
        assertThat(registry.getMeters()).isEmpty();
    }
}
