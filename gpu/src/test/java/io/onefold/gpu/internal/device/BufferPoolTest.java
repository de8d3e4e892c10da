package io.onefold.gpu.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.gpu.internal.driver.Driver.Buffer;
import io.onefold.gpu.internal.driver.DriverException;
import io.onefold.gpu.internal.driver.FakeDriver;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private static final int LARGEST = 64_000;

    private final FakeDriver driver = new FakeDriver(1);
    private final FakeDriver.Card card = driver.cards.getFirst();
    private final AtomicLong nanos = new AtomicLong(-5);
    private BufferPool pool;

    @BeforeEach
    void open() throws DriverException {
        pool = new BufferPool(driver.open(0), LARGEST, nanos::get);
    }

    @AfterEach
    void nothingWasMisused() {
        assertThat(driver.misuses).isEmpty();
    }

    @Test
    void itGrowsWithTheBatchesAndReusesWhatItHas() throws DriverException {
        assertThat(borrow(10)).isEqualTo(1000);
        assertThat(borrow(8000)).isEqualTo(8000);
        assertThat(borrow(8001)).isEqualTo(16_000);
        assertThat(borrow(1_000_000)).isEqualTo(LARGEST);
        assertThat(borrow(10)).isEqualTo(LARGEST);

        assertThat(card.allocations).hasValue(4);
        assertThat(card.mostHeldBytes).hasValue(LARGEST);
    }

    @Test
    void itTakesHalfOfWhatIsFreeNow() throws DriverException {
        card.memoryBytes = 40_000;
        assertThat(borrow(LARGEST)).isEqualTo(16_000);
        card.memoryBytes = 64_000;
        assertThat(borrow(LARGEST)).isEqualTo(32_000);
    }

    @Test
    void runningOutShrinksItForAWhile() throws DriverException {
        card.memoryBytes = 20_000;
        card.phantomBytes = 1_000_000;
        assertThat(borrow(LARGEST)).isEqualTo(16_000);
        int attempts = card.allocations.get();

        card.memoryBytes = 1_000_000;
        assertThat(borrow(LARGEST)).isEqualTo(16_000);
        assertThat(card.allocations).hasValue(attempts);

        nanos.addAndGet(BufferPool.RESTRAINT.toNanos());
        assertThat(borrow(LARGEST)).isEqualTo(LARGEST);
    }

    @Test
    void shrinkingFreesLentBuffersAsTheyComeBack() throws DriverException {
        Buffer first = pool.take(LARGEST, 1);
        Buffer second = pool.take(LARGEST, 1);
        pool.shrink();
        assertThat(card.heldBytes).hasValue(2 * LARGEST);
        pool.give(first);
        pool.give(second);
        assertThat(card.heldBytes).hasValue(LARGEST);
    }

    @Test
    void itWaitsForALentBufferWhenThereIsNoRoomForAnother() throws Exception {
        card.memoryBytes = 2 * LARGEST;
        Buffer only = pool.take(LARGEST, 1);
        FutureTask<Buffer> next = new FutureTask<>(() -> pool.take(LARGEST, 1));
        Thread waiter = Thread.ofPlatform().daemon().start(next);
        while (waiter.isAlive() && waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        pool.give(only);
        assertThat(next.get()).isSameAs(only);
    }

    @Test
    void itRefusesWhatItCannotHold() {
        assertThatThrownBy(() -> pool.take(LARGEST + 1, LARGEST + 1))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("too large");
        card.memoryBytes = 15_000;
        assertThatThrownBy(() -> pool.take(8000, 5000))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("too little free memory");
    }

    private int borrow(long wantedBytes) throws DriverException {
        Buffer buffer = pool.take(wantedBytes, 1);
        pool.give(buffer);
        return buffer.host().capacity();
    }
}
