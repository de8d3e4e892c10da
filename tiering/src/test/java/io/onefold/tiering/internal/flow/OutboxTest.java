package io.onefold.tiering.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.Coding;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final List<Channel<Long>> CHANNELS =
            List.of(new Channel<>(0, Coding.NUMBER), new Channel<>(3, Coding.NUMBER));

    /** The larger count fills a channel's buffer on the way. */
    @Test
    void eachRecordArrivesOnceAtItsPartitionAlsoFromAnOutboxThatIsUsedAgain() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Outbox outbox = new Outbox();
        for (int records : new int[] {1_100_000, 0, 50}) {
            Map<List<Integer>, Long> sent = new HashMap<>();
            Map<List<Integer>, Long> arrived = new HashMap<>();
            Flow.Exchange exchange = new Flow.Exchange() {
                @Override
                public void read(int channel, Sink<Bytes> chunks) {}

                @Override
                public void write(int channel, int partition, Bytes chunk) throws IOException {
                    CHANNELS.getFirst()
                            .decode(chunk, value -> arrived.merge(List.of(channel, partition), value, Long::sum));
                }
            };
            for (int record = 0, partition = 0; record < records; record++) {
                Channel<Long> channel = CHANNELS.get(random.nextInt(2));
                partition = random.nextBoolean() ? partition : random.nextInt(1 << random.nextInt(10));
                long value = random.nextLong(Long.MAX_VALUE);
                sent.merge(List.of(channel.number(), partition), value, Long::sum);
                outbox.add(channel, partition, value, exchange);
            }
            outbox.emptyAll(exchange);

            assertThat(arrived).isEqualTo(sent);
        }
    }
}
