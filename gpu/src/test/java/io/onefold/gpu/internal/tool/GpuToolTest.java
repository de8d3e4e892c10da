package io.onefold.gpu.internal.tool;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.onefold.gpu.internal.driver.FakeDriver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GpuToolTest {
    private static final String BYTES = "1048576";
    private static final GpuTool.DriverSource NO_DRIVER = () -> {
        throw new IOException("no driver");
    };

    private final FakeDriver driver = new FakeDriver(2);
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @AfterEach
    void nothingIsLeftOpen() {
        assertThat(driver.cards).allMatch(card -> card.openContexts.get() == 0);
        assertThat(driver.misuses).isEmpty();
    }

    @Test
    void checkPassesDevicesThatAreRight() {
        assertThat(run(() -> driver, "check", "text")).isZero();
        assertThat(out.toString())
                .containsSubsequence("gpu0: fake", "ok     NIST's vectors (5 chunks)", "gpu1: fake")
                .doesNotContain("FAILED");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void checkNamesADeviceThatErrsAndOneThatCannotStart() throws IOException {
        driver.cards.get(0).hook = call -> {
            throw FakeDriver.outOfMemory();
        };
        driver.cards.get(1).miscomputedLength = 65_536;

        assertThat(run(() -> driver, "check", "json")).isOne();

        assertThat(err.toString())
                .contains("gpu0 cannot be used: out of memory")
                .contains("gpu1 failed at every length around 64 KiB: a chunk of 65536 bytes got a wrong digest");
        assertThat(json().at("/devices/0/name").asText()).isEqualTo("gpu1");
        assertThat(json().findValuesAsText("passed")).contains("true", "false");
    }

    @Test
    void checkSaysWhyThereIsNoDevice() {
        assertThat(run(NO_DRIVER, "check", "text")).isOne();
        assertThat(run(() -> new FakeDriver(0), "check", "text")).isOne();
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString().lines()).containsExactly("no driver", "the NVIDIA driver finds no GPU");
    }

    @Test
    void benchMeasuresEachDeviceAndAPutWithAndWithout() throws IOException {
        assertThat(run(() -> driver, "bench", "json", BYTES, "10"))
                .as("%s", err)
                .isZero();

        assertThat(json().findValuesAsText("work"))
                .containsSubsequence(
                        "copy from pinned memory",
                        "kernel alone, all the data",
                        "with copies, 1 stream",
                        "with copies, 8 streams",
                        "put, new data");
        assertThat(json().findValuesAsText("resource")).contains("cpu", "gpu0", "gpu1", "cpu+gpu");
        assertThat(json().findValues("bytes")).allMatch(bytes -> bytes.asLong() >= 1 << 20);
        assertThat(json().get("putShareOnGpu").doubleValue()).isBetween(0.0, 1.0);
    }

    @Test
    void benchGivesNoFigureForADeviceThatErrs() {
        int length = new Workload(Integer.parseInt(BYTES)).whole.chunks.get(3).remaining();
        driver.cards.forEach(card -> card.miscomputedLength = length);

        assertThat(run(() -> driver, "bench", "text", BYTES, "10")).isOne();

        assertThat(err.toString()).contains("gpu0 was not measured: a chunk of " + length);
        assertThat(out.toString()).contains("put, new data").doesNotContain("kernel");
    }

    @Test
    void benchWithNoDeviceGivesTheCpuAndTheReason() {
        assertThat(run(NO_DRIVER, "bench", "text", BYTES, "10")).isZero();
        assertThat(out.toString())
                .containsSubsequence("SHA-256 on all cores", "put, duplicates", "no rows for a GPU: no driver.");
    }

    private int run(GpuTool.DriverSource source, String... args) {
        return new GpuTool(source).run(new PrintWriter(out), new PrintWriter(err), args);
    }

    private JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out.toString());
    }
}
