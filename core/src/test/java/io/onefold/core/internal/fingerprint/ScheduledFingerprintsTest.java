package io.onefold.core.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.internal.schedule.Reason;
import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two nodes on real threads. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScheduledFingerprintsTest {
    private final Ledger ledger = new Ledger();
    private final ScheduledFingerprints here = new ScheduledFingerprints(Keyring.NONE, List.of(), ledger);
    private final ScheduledFingerprints there = new ScheduledFingerprints(Keyring.NONE, List.of(), new Ledger());
    private final Random random = new Random(1);

    private final FingerprintDevice neighbour = new FingerprintDevice() {
        @Override
        public String name() {
            return "there";
        }

        @Override
        public Kind kind() {
            return Kind.REMOTE_GPU;
        }

        @Override
        public int concurrentBatches() {
            return there.concurrentBatches();
        }

        @Override
        public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
            return there.serve(prefix, chunks);
        }

        @Override
        public void close() {}
    };

    private List<PlainBlock> blocks(int count) {
        return random.ints(count, 0, 96 << 10)
                .mapToObj(length -> {
                    byte[] body = new byte[length];
                    random.nextBytes(body);
                    return new PlainBlock(BlockKind.DATA, 0, Bytes.of(body));
                })
                .toList();
    }

    @Test
    void aNeighboursBatchComesBackInOrderWhateverItsSize() {
        byte[] prefix = new byte[FingerprintDevice.PREFIX_BYTES];
        // No more pieces than cores, since one that waits for long is sent back.
        for (int count : new int[] {0, 1, Math.min(30, 15 * there.concurrentBatches())}) {
            List<ByteBuffer> chunks =
                    blocks(count).stream().map(block -> block.body().buffer()).toList();
            assertThat(there.serve(prefix, chunks).join().digests()).isEqualTo(Sha256.oneByOne(prefix, chunks));
        }
        assertThat(there.freeShare()).isEqualTo(1);
    }

    @Test
    void everyWriterGetsItsOwnAddressesWhileANeighbourComesAndGoes() throws Exception {
        List<PlainBlock> blocks = blocks(64);
        List<Address> expected = new CpuFingerprints(Keyring.NONE).fingerprint(blocks);
        try (ExecutorService writers = Executors.newFixedThreadPool(16)) {
            // Where a job runs depends on measured times, so it may take some rounds until the neighbour gets one.
            for (int round = 0; round < 500 && (round < 10 || offloadedBytes() == 0); round++) {
                here.add(neighbour);
                List<Future<?>> jobs = new ArrayList<>();
                for (int i = 0; i < 48; i++) {
                    int first = i;
                    jobs.add(writers.submit(() -> assertThat(here.fingerprint(blocks.subList(first, first + 16)))
                            .isEqualTo(expected.subList(first, first + 16))));
                }
                jobs.get(random.nextInt(jobs.size())).get();
                here.remove(neighbour);
                for (Future<?> job : jobs) {
                    job.get();
                }
            }
        }
        assertThat(offloadedBytes()).isPositive();
        assertThat(here.freeShare()).isEqualTo(1);
    }

    private long offloadedBytes() {
        return ledger.bytes("there", Reason.PREFERRED).sum();
    }
}
