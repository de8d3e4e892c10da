package io.onefold.objects.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class MetadataLogTest extends TableTestBase {
    @Test
    void aReplayedLogOfAnyLengthGoesOnAsTheOriginalWould() throws IOException {
        try (Session session = spy.store().session()) {
            MetadataLog log = MetadataLog.EMPTY;
            for (int i = 0; i < 135; i++) {
                log = log.append(session, Changes.NONE.with(entry("key" + i % 100, "value" + i)));
                MetadataLog replayed = MetadataLog.replay(session, log.head());
                assertThat(replayed.recent()).isEqualTo(log.recent());
                assertThat(replayed.weightBytes()).isEqualTo(log.weightBytes());
                assertThat(scan(new View(replayed.changes()), "", "")).isEqualTo(scan(new View(log.changes()), "", ""));
            }
        }
    }

    @Test
    void aLongChainOfTinyBatchesIsReplayedInFewReads() throws IOException {
        try (Session session = spy.store().session()) {
            MetadataLog log = MetadataLog.EMPTY;
            for (int i = 0; i < 10_000; i++) {
                log = log.append(session, Changes.NONE.with(entry("key" + i, "")));
            }
            spy.resetCounts();
            assertThat(scan(new View(MetadataLog.replay(session, log.head()).changes()), "", ""))
                    .hasSize(10_000);
            assertThat(spy.readCalls.get()).isLessThan(400);
        }
    }
}
