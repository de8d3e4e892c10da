package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.calls.RangeFuzzer;
import io.onefold.s3.internal.policy.PolicyFuzzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each Jazzer target on the inputs that fuzzing starts from, which include all that it has found. */
class FuzzInputsTest {
    private static final Path INPUTS = Path.of("src/test/resources/fuzz");

    private interface Target {
        void run(byte[] input) throws IOException;
    }

    private static final Map<String, Target> TARGETS = Map.of(
            "ChunkedBodyFuzzer", ChunkedBodyFuzzer::fuzzerTestOneInput,
            "CorsFuzzer", CorsFuzzer::fuzzerTestOneInput,
            "FormFuzzer", FormFuzzer::fuzzerTestOneInput,
            "PolicyFuzzer", PolicyFuzzer::fuzzerTestOneInput,
            "RangeFuzzer", RangeFuzzer::fuzzerTestOneInput,
            "SignatureFuzzer", SignatureFuzzer::fuzzerTestOneInput);

    static List<Path> inputs() throws IOException {
        try (Stream<Path> files = Files.walk(INPUTS)) {
            return files.filter(Files::isRegularFile)
                    .map(INPUTS::relativize)
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void eachInputPasses(Path input) throws IOException {
        TARGETS.get(input.getName(0).toString()).run(read(input.toString()));
    }

    /** These were signed by botocore. Fuzzing would show little if it started from signatures that fail anyway. */
    @ParameterizedTest
    @ValueSource(strings = {"header-2", "header-4", "url-2", "url-4"})
    void theHeadsThatFuzzingStartsFromAreSigned(String name) throws IOException {
        assertThat(SignatureFuzzer.isSigned(read("SignatureFuzzer/" + name))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"anonymous, 201 a/b.txt", "signed-2, 303 up/b.txt", "signed-4, 204 up/b.txt"})
    void theFormsThatFuzzingStartsFromAreAccepted(String name, String outcome) throws IOException {
        assertThat(FormFuzzer.outcome(read("FormFuzzer/" + name), 1))
                .startsWith(outcome)
                .endsWith("content");
    }

    private static byte[] read(String name) throws IOException {
        return Files.readAllBytes(INPUTS.resolve(name));
    }
}
