package io.onefold.server.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileMetadataTest {

    @ParameterizedTest
    @CsvSource({
        "1700000000.123456789, 2023-11-14T22:13:20.123456789Z, 100644",
        "1700000000, 2023-11-14T22:13:20Z, 120777",
        "-1.25, 1969-12-31T23:59:58.750Z, 040700"
    })
    void readsAndWritesRclonesForms(String mtime, Instant time, String mode) {
        Map<String, String> stored = Map.of("mtime", mtime, "mode", mode);

        assertThat(FileMetadata.parse(stored)).isEqualTo(new FileMetadata(time, Integer.parseInt(mode, 8)));
        assertThat(FileMetadata.parse(stored).toMap()).isEqualTo(stored);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "1e999999999", "99999999999999999999"})
    void ignoresWhatMakesNoSense(String value) {
        assertThat(FileMetadata.parse(Map.of("mtime", value, "mode", value))).isEqualTo(new FileMetadata(null, null));
    }
}
