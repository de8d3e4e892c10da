package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The build hides any GPU from these tests, with {@code CUDA_VISIBLE_DEVICES}. */
class GpuCommandTest {
    private final Run.Shell shell = new Run.Shell();

    @Test
    void checkFailsWithOneLineThatSaysWhy() throws IOException {
        Run text = shell.run("gpu", "check").exits(1, "onefold: ");
        assertThat(text.err()).hasLineCount(1).containsAnyOf("NVIDIA driver", "only on Linux");
        assertThat(text.out()).isEmpty();

        JsonNode report =
                shell.run("gpu", "check", "--json").exits(1, text.err()).json();
        assertThat(report.get("devices")).isEmpty();
        assertThat(text.err()).contains(report.at("/problems/0").textValue());
    }

    @Test
    void benchStillMeasuresTheCpu() throws IOException {
        JsonNode report = shell.run("gpu", "bench", "--size", "1 MiB", "--time", "10ms", "--json")
                .succeeds()
                .json();
        assertThat(report.get("dataBytes").asInt()).isEqualTo(1 << 20);
        assertThat(report.findValuesAsText("resource")).containsExactly("cpu", "cpu", "cpu");
        assertThat(report.get("whyNoGpu").textValue()).isNotBlank();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu                    | 'check|bench'
            gpu test               | the actions are check and bench
            gpu check --size 1G    | are for bench
            gpu bench --size 1k    | from 1 MiB
            gpu bench --size 2G    | from 1 MiB
            gpu bench --size much  | is not a size
            gpu bench --time off   | more than zero
            gpu bench --time 1h    | at most 10m
            """)
    void wrongUsageIsNamed(String line, String message) {
        shell.run((Object[]) line.split(" ", -1)).exits(2, message);
    }
}
