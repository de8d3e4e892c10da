package io.onefold.core.internal.blob;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.storage.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrameForecastTest {
    private final List<Long> reads = new ArrayList<>();

    private record Counted(Id pack, long position, int length, int storedLength, boolean compressed, Runnable onRead)
            implements Frame {
        @Override
        public Bytes read(int offset, int count) {
            onRead.run();
            return Bytes.zerosUpTo(count);
        }
    }

    private void use(int capacityInFrames, long... order) throws IOException {
        Map<Long, Frame> frames = new HashMap<>();
        FrameForecast forecast = new FrameForecast(100L * capacityInFrames);
        for (long number : order) {
            forecast.expect(frames.computeIfAbsent(
                    number, at -> new Counted(new Id(1, 1), at, 100, 50, true, () -> reads.add(at))));
        }
        for (long number : order) {
            forecast.take(frames.get(number)).join();
        }
    }

    @Test
    void framesThatAreNotNeededAgainPushNothingOut() throws IOException {
        use(1, 1, 2, 3, 4, 1);
        assertThat(reads).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void theFrameNeededLastMakesRoom() throws IOException {
        use(2, 1, 2, 3, 1, 2, 3);
        assertThat(reads).containsExactly(1L, 2L, 3L, 3L);
    }
}
