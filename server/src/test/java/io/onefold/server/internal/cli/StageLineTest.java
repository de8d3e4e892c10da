package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Maintenance;
import org.junit.jupiter.api.Test;

class StageLineTest {
    @Test
    void aStageShowsAsMuchAsIsKnown() {
        assertThat(StageLine.line(Maintenance.Progress.of("waiting"), 0)).isEqualTo("waiting ...");
        assertThat(StageLine.line(new Maintenance.Progress("marking", 12_000, 0, "blocks"), 0))
                .isEqualTo("marking: 12,000 blocks");
        assertThat(StageLine.line(new Maintenance.Progress("checking", 1 << 30, 4L << 30, "bytes"), 32 << 20))
                .isEqualTo("checking: 1.0 GiB of 4.0 GiB (25%), 32.0 MiB/s, 1:36 left");
    }
}
