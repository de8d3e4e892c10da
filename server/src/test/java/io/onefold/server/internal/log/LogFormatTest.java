package io.onefold.server.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

class LogFormatTest {
    private static final String HOSTILE = "key\n2030-01-01 ERROR forged \u001b[2J\"";

    private final LogLine line = new LogLine(
            Instant.EPOCH, Level.WARN, "io.onefold.Part", "1D", HOSTILE, LogLine.traceOf(new IOException(HOSTILE)));

    @Test
    void textCannotStartALineOrSteerATerminal() {
        String text = LogFormat.TEXT.render(line);

        assertThat(text)
                .startsWith("1970-01-01T00:00:00Z WARN Part 1D - key\\n2030")
                .doesNotContain("\u001b");
        assertThat(text.lines().skip(1)).isNotEmpty().allMatch(later -> later.startsWith("\t"));
    }

    @Test
    void jsonIsOneLineThatReadsBack() throws IOException {
        String json = LogFormat.JSON.render(line);

        assertThat(json).hasLineCount(1);
        assertThat(Json.<LogLine>read(json, LogLine.class)).isEqualTo(line);
    }
}
