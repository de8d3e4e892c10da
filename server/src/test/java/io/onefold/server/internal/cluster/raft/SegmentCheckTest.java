package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentCheckTest {
    private static final int SECOND = 8 + 1006;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1015, 8192", "1536, 8192", "2018, 8192", "1024, 1536", "1014, 1024"})
    void aWriteThatPartlyMissedTheDiskIsCutOff(int blankFrom, int blankTo) throws IOException {
        byte[] bytes = segment();
        Arrays.fill(bytes, blankFrom, blankTo, (byte) 0);
        Path file = Files.write(folder.resolve("segment"), bytes);
        assertThatThrownBy(() -> SegmentCheck.mend(file, false)).isInstanceOf(CorruptDataException.class);
        SegmentCheck.mend(file, true);
        assertThat(file).hasSize(SECOND);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 9, 500, SECOND, 1500, 2019, 2021, 3000})
    void aFlippedBitIsDamage(int position) throws IOException {
        byte[] bytes = segment();
        Path file = Files.write(folder.resolve("segment"), bytes);
        SegmentCheck.mend(file, true);
        bytes[position] ^= 0x20;
        Files.write(file, bytes);
        assertThatThrownBy(() -> SegmentCheck.mend(file, true)).isInstanceOf(CorruptDataException.class);
        assertThat(file).hasBinaryContent(bytes);
    }

    private static byte[] segment() {
        Bytes entry = new ByteSink()
                .varint(1000)
                .bytes(Journal.bytes("\b\1\20" + "x".repeat(997)))
                .checksum()
                .view();
        return Arrays.copyOf(
                new ByteSink()
                        .bytes(Journal.bytes("RaftLog1"))
                        .bytes(entry)
                        .bytes(entry)
                        .bytes(entry)
                        .toArray(),
                8192);
    }
}
