package io.onefold.server.internal.cluster.store;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Samples;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.fingerprint.ScheduledFingerprints;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.internal.schedule.Reason;
import io.onefold.server.internal.cluster.share.Neighbourhood;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NeighbourhoodTest {
    private static final int WRITERS = 16;

    @Test
    void aNodeWithMoreWritersThanCoresGetsRightFingerprintsFromItsNeighboursAlsoWhenOneDies() throws Exception {
        Ledger ledger = new Ledger();
        List<PlainBlock> blocks = IntStream.range(0, 16)
                .mapToObj(seed -> PlainBlock.data(Bytes.of(Samples.random(seed, 64 * KIB + seed))))
                .toList();
        Keyring keys = Keyring.generate(new Random(1));
        List<Address> expected = new CpuFingerprints(keys).fingerprint(blocks);
        AtomicBoolean enough = new AtomicBoolean();
        ScheduledFingerprints busy = new ScheduledFingerprints(keys, List.of(), ledger);
        ScheduledFingerprints idle = new ScheduledFingerprints(keys, List.of(), new Ledger());
        try (TestCluster cluster = new TestCluster(3, new Erasure(2, 1), false, Duration.ofMinutes(1), MIB);
                Closeable scheduler = busy::close;
                ExecutorService threads = Executors.newFixedThreadPool(WRITERS)) {
            Neighbourhood.start(cluster.engine(0), busy, address -> true);
            Neighbourhood.start(cluster.engine(1), idle, address -> false);
            Neighbourhood.start(cluster.engine(2), idle, address -> false);
            List<Future<?>> writers = Stream.<Future<?>>generate(() -> threads.submit(() -> {
                        while (!enough.get()) {
                            assertThat(busy.fingerprint(blocks)).isEqualTo(expected);
                        }
                    }))
                    .limit(WRITERS)
                    .toList();
            try {
                cluster.await(
                        "both neighbours have helped",
                        () -> ledger.bytes(cluster.address(1), Reason.OVERFLOW).sum() > 0
                                && ledger.bytes(cluster.address(2), Reason.OVERFLOW)
                                                .sum()
                                        > 0);
                cluster.kill(2);
            } finally {
                enough.set(true);
            }
            for (Future<?> writer : writers) {
                writer.get();
            }
        }
    }

    @Test
    void aNodeOnThisMachineIsNoNeighbour() {
        assertThat(Neighbourhood.isOnAnotherMachine("127.0.0.2:9100")).isFalse();
        assertThat(Neighbourhood.isOnAnotherMachine("192.0.2.1:9100")).isTrue();
    }
}
