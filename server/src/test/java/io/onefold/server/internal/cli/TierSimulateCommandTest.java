package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.tiering.internal.cost.Prices;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class TierSimulateCommandTest {
    @Test
    void billsDataThatNeverChangesAndIsNeverRead() throws IOException {
        Run run = simulate("--retention", "daily-only", "--reads", "0", "--change", "0%");

        // 1,024 GB for 59.96 months at 0.023 and 0.004, and 65,536 PUTs.
        assertThat(run.out()).startsWith("Amazon S3").endsWith("""
                retention  reads  strategy    hot  cold  mixed  saving
                dailyOnly  0      empty     1,412   247    247    0.0%
                dailyOnly  0      payback   1,412   247    247    0.0%
                dailyOnly  0      expiry    1,412   247    247    0.0%
                """);
    }

    @Test
    void reportsInJsonWithTheUsersPrices(@TempDir Path temp) throws IOException {
        Path file = Files.writeString(
                temp.resolve("mine.json"), Prices.load("aws").toJson().replace("0.023", "0.046"));

        JsonNode report = simulate(
                        "--prices=" + file,
                        "--json",
                        "--retention=dailyExcluded",
                        "--reads=0",
                        "--change=0",
                        "--gc-interval=13w",
                        "--no-expiry")
                .json();

        assertThat(report.findValuesAsText("strategy")).containsExactly("empty", "payback", "expiry");
        // The first weekly backup is on the seventh day, so 1,819 days are billed.
        assertThat(report.at("/rows/0/hot/total").asDouble()).isCloseTo(2815.35, withinPercentage(0.01));
        assertThat(report.at("/rows/0/hot/parts/puts").asDouble()).isCloseTo(0.32768, withinPercentage(0.01));
        assertThat(report.get("gcIntervalDays").asInt()).isEqualTo(91);
        assertThat(report.get("givesExpiry").asBoolean(true)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "--retention, weekly, keepAll",
        "--reads, -1, from 0 to 1000",
        "--reads, NaN, from 0 to 1000",
        "--change, 51, from 0 to 50",
        "--change, much, from 0 to 50",
        "--gc-interval, 36h, whole days",
        "--gc-interval, off, whole days"
    })
    void refusesWhatItCannotSimulate(String option, String value, String advice) {
        assertThatThrownBy(() -> simulate(option + "=" + value))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(advice);
    }

    private static Run simulate(String... args) throws IOException {
        TierSimulateCommand command = new TierSimulateCommand();
        new CommandLine(command)
                .registerConverter(Duration.class, Intervals::parse)
                .parseArgs(args);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = command.run(new Terminal(
                InputStream.nullInputStream(),
                out,
                new PrintStream(err, true, UTF_8),
                Map.of(),
                false,
                Terminal.Prompt.NOBODY,
                new StopSignal()));
        return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8)).succeeds();
    }
}
