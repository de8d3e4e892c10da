package io.onefold.gpu.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.spi.FingerprintDevice.Answer;
import io.onefold.gpu.internal.driver.DriverException;
import io.onefold.gpu.internal.driver.FakeDriver;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GpuDeviceTest {
    private static final int STREAMS = 4;
    private static final int BUFFER_BYTES = 256 << 10;
    /** With the header, one warp's table and its digests, this fills a buffer exactly. */
    private static final int LONGEST_CHUNK = BUFFER_BYTES - 128 - 32 * 40;

    private final FakeDriver driver = new FakeDriver(1);
    private final FakeDriver.Card card = driver.cards.getFirst();
    private final Random random = new Random(1);
    private final Semaphore arrived = new Semaphore(0);
    private final Semaphore mayProceed = new Semaphore(0);
    private GpuDevice device;

    private final class Request {
        final byte[] prefix = randomBytes(64);
        final List<ByteBuffer> chunks;
        final CompletableFuture<Answer> result;

        Request(IntStream lengths) {
            this(lengths.mapToObj(length -> ByteBuffer.wrap(randomBytes(length + 5), 3, length))
                    .toList());
        }

        Request(List<ByteBuffer> chunks) {
            this.chunks = chunks;
            this.result = device.fingerprint(prefix, chunks);
        }

        void isRight() {
            byte[] digests = result.join().digests();
            ByteBuffer expected = ByteBuffer.allocate(32 * chunks.size());
            for (ByteBuffer chunk : chunks) {
                MessageDigest sha256 = FakeDriver.sha256();
                sha256.update(prefix);
                sha256.update(chunk.duplicate());
                expected.put(sha256.digest());
            }
            assertThat(digests).isEqualTo(expected.array());
        }

        void fails(Class<? extends Exception> type, String message) {
            assertThatThrownBy(result::join).cause().isInstanceOf(type).hasMessageContaining(message);
        }

        boolean isRightOrFailsWith(Class<? extends Exception> type) {
            try {
                isRight();
                return true;
            } catch (CompletionException e) {
                assertThat(e).cause().isInstanceOf(type);
                return false;
            }
        }
    }

    @AfterEach
    void closingReleasesEverything() throws InterruptedException {
        mayProceed.release(1 << 20);
        if (device != null) {
            device.close();
        }
        while (card.openContexts.get() > 0) {
            Thread.sleep(1);
        }
        assertThat(driver.misuses).isEmpty();
    }

    @Test
    void chunksOfEveryKindAreHashedAndLeftAsTheyWere() throws IOException {
        open();
        ByteBuffer direct = ByteBuffer.allocateDirect(300).put(randomBytes(300)).position(7);
        ByteBuffer readOnly = ByteBuffer.wrap(randomBytes(500)).slice(10, 400).asReadOnlyBuffer();

        new Request(List.of(direct, readOnly, ByteBuffer.allocate(0), direct)).isRight();
        new Request(List.of()).isRight();
        new Request(IntStream.of(0)).isRight();
        new Request(IntStream.range(0, 300)).isRight();

        assertThat(direct.position()).isEqualTo(7);
        assertThat(readOnly.remaining()).isEqualTo(400);
    }

    @Test
    void aLargeBatchGoesToTheBusInPieces() throws IOException {
        device = GpuDevice.open(driver, 0, GpuDevice.Limits.DEFAULT);
        AtomicInteger copies = new AtomicInteger();
        card.hook = call -> copies.addAndGet(call.equals("copyIn") ? 1 : 0);

        Request request = new Request(random.ints(160, 32 << 10, 96 << 10));

        request.isRight();
        assertThat(copies).hasValue(3);
        assertThat(card.launches).hasValue(1);
        assertThat(request.result.join().serviceTime()).isPositive();
    }

    @Test
    void allStreamsWorkAtOnceOnTheirOwnBuffers() throws IOException {
        open();
        holdAt("await");
        List<Request> requests = requests(3 * STREAMS);

        arrived.acquireUninterruptibly(STREAMS);
        assertThat(card.launches).hasValue(STREAMS);
        assertThat(requests).noneMatch(request -> request.result.isDone());
        mayProceed.release(1000);

        requests.forEach(Request::isRight);
    }

    @Test
    void aBatchTooLargeIsSplitAmongTheStreams() throws IOException {
        open();
        holdAt("await");
        Request request = new Request(random.ints(200, 0, 30_000));

        arrived.acquireUninterruptibly(STREAMS);
        mayProceed.release(1000);

        request.isRight();
        assertThat(card.mostHeldBytes).hasValue(STREAMS * BUFFER_BYTES);
    }

    @Test
    void aChunkLargerThanABufferIsRefusedAndHarmsNothing() throws IOException {
        open();
        new Request(IntStream.of(10, LONGEST_CHUNK + 1, 10)).fails(RejectedExecutionException.class, "too large");
        new Request(IntStream.of(10, LONGEST_CHUNK, 10)).isRight();
    }

    @Test
    void scarceMemorySlowsBatchesAndFailsNone() throws IOException {
        card.memoryBytes = 70_000;
        open();
        requests(4 * STREAMS).forEach(Request::isRight);
        assertThat(card.mostHeldBytes).hasValueBetween(1, 35_000);
    }

    @Test
    void withNoMemoryBatchesAreRefusedUntilThereIsSome() throws IOException {
        card.memoryBytes = 0;
        open();
        requests(STREAMS).forEach(request -> request.fails(RejectedExecutionException.class, "memory"));
        card.memoryBytes = 1 << 20;
        requests(STREAMS).forEach(Request::isRight);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allocate", "copyIn", "launch", "copyOut", "await"})
    void runningOutOfMemoryGivesNoWrongAnswerAndTheDeviceGoesOn(String failingCall) throws IOException {
        open();
        AtomicInteger calls = new AtomicInteger();
        card.hook = call -> {
            if (call.equals(failingCall) && calls.incrementAndGet() == 2) {
                throw FakeDriver.outOfMemory();
            }
        };
        // The first batch makes the first call of each kind.
        new Request(IntStream.of(100)).isRight();
        Request unlucky = new Request(IntStream.generate(() -> 1000).limit(200));
        boolean answered = unlucky.isRightOrFailsWith(RejectedExecutionException.class);

        assertThat(answered).isEqualTo(failingCall.equals("allocate"));
        requests(4 * STREAMS).forEach(Request::isRight);
        assertThat(card.heldBytes).hasValueLessThanOrEqualTo(BUFFER_BYTES / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"freeBytes", "allocate", "free", "copyIn", "launch", "copyOut", "await"})
    void aFaultFailsEveryUnfinishedBatchAndReleasesTheCard(String failingCall) throws Exception {
        // One buffer at a time fits, so the other streams are waiting for it.
        card.memoryBytes = 2 * BUFFER_BYTES;
        open();
        new Request(IntStream.of(100)).isRight();
        card.hook = call -> {
            if (call.equals(failingCall)) {
                mayProceed.acquireUninterruptibly();
                throw FakeDriver.fault();
            }
        };
        List<Request> requests = Stream.generate(() -> new Request(random.ints(100, 3000, 9000)))
                .limit(3 * STREAMS)
                .toList();
        mayProceed.release(1000);

        requests.forEach(request -> request.fails(IOException.class, "gpu0 has stopped: illegal address"));
        new Request(IntStream.of(1)).fails(IOException.class, "illegal address");
        while (card.openContexts.get() > 0) {
            Thread.sleep(1);
        }
        assertThat(card.heldBytes).hasValue(0);
    }

    @Test
    void anUncheckedFailureInTheDriverEndsTheDeviceToo() throws IOException {
        open();
        card.hook = call -> {
            throw new UnsatisfiedLinkError("cuLaunchKernel");
        };
        requests(2 * STREAMS).forEach(request -> request.fails(IOException.class, "cuLaunchKernel"));
    }

    @Test
    void aFullQueueRefusesAtOnceAndACancelledBatchFreesItsPlace() throws IOException {
        open();
        holdAt("await");
        List<Request> queued = new ArrayList<>(requests(STREAMS * GpuDevice.BATCHES_PER_STREAM));
        new Request(IntStream.of(1)).fails(RejectedExecutionException.class, "queue is full");

        queued.removeLast().result.cancel(false);
        queued.add(new Request(IntStream.of(1)));
        mayProceed.release(1000);

        queued.forEach(Request::isRight);
        assertThat(card.launches).hasValue(queued.size());
    }

    @Test
    void closingDoesNotWaitForAHungStreamNorFreeItsMemory() throws IOException {
        open();
        holdAt("await");
        List<Request> requests = requests(1);
        arrived.acquireUninterruptibly();

        device.close();

        requests.getFirst().fails(IOException.class, "gpu0 is closed");
        new Request(IntStream.of(1)).fails(IOException.class, "gpu0 is closed");
        assertThat(card.openContexts).hasValue(1);
    }

    @Test
    void aDeviceThatCannotStartLeavesNothingOpen() {
        card.hook = call -> {
            if (call.equals("newStream")) {
                throw FakeDriver.outOfMemory();
            }
        };
        assertThatThrownBy(this::open).isInstanceOf(DriverException.class);
        assertThat(card.openContexts).hasValue(0);
    }

    @Test
    void answersStayRightWhileOthersTakeAndReturnMemory() throws IOException {
        open();
        int answered = 0;
        for (int round = 0; round < 100; round++) {
            card.memoryBytes = random.nextInt(2 * STREAMS * BUFFER_BYTES);
            card.phantomBytes = random.nextInt(STREAMS * BUFFER_BYTES);
            for (Request request : requests(random.nextInt(3 * STREAMS))) {
                answered += request.isRightOrFailsWith(RejectedExecutionException.class) ? 1 : 0;
            }
        }
        assertThat(answered).isGreaterThan(100);
    }

    private void open() throws DriverException {
        device = GpuDevice.open(driver, 0, new GpuDevice.Limits(STREAMS, BUFFER_BYTES, Duration.ofMillis(100)));
    }

    private void holdAt(String heldCall) {
        card.hook = call -> {
            if (call.equals(heldCall)) {
                arrived.release();
                mayProceed.acquireUninterruptibly();
            }
        };
    }

    /** Each fits one buffer. */
    private List<Request> requests(int count) {
        return Stream.generate(() -> new Request(random.ints(random.nextInt(1, 60), 0, 4000)))
                .limit(count)
                .toList();
    }

    private byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
