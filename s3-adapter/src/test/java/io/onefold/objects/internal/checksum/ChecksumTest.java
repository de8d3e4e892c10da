package io.onefold.objects.internal.checksum;

import static io.onefold.objects.Fixtures.checksum;
import static io.onefold.objects.Fixtures.randomBytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ChecksumAlgorithm;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ChecksumTest {
    @ParameterizedTest
    @CsvSource({
        "CRC32, cbf43926",
        "CRC32C, e3069283",
        "CRC64NVME, ae8b14860a799888",
        "SHA1, f7c3bc1d808e04732adf679965ccc34ca7ae3441",
        "SHA256, 15e2b0d3c33891ebb0f1ef609ec419420c20e320ce94c65fbc8c3312448eb225"
    })
    void givesTheStandardCheckValue(ChecksumAlgorithm algorithm, String expected) {
        assertThat(hex(algorithm, "123456789".getBytes(US_ASCII))).isEqualTo(expected);
    }

    @Test
    void crc64GivesTheNvmeSpecificationsValues() {
        byte[] page = new byte[4096];
        assertThat(hex(ChecksumAlgorithm.CRC64NVME, page)).isEqualTo("6482d367eb22b64e");
        Arrays.fill(page, (byte) 0xFF);
        assertThat(hex(ChecksumAlgorithm.CRC64NVME, page)).isEqualTo("c0ddba7302eca3ac");
    }

    @Test
    void crc64DoesNotDependOnHowTheBytesArrive() {
        byte[] bytes = randomBytes(1, 1000);
        for (int step = 1; step < 70; step++) {
            Digest digest = Digest.of(ChecksumAlgorithm.CRC64NVME);
            for (int at = 0; at < bytes.length; at += step) {
                digest.update(ByteBuffer.wrap(bytes, at, Math.min(step, bytes.length - at))
                        .asReadOnlyBuffer());
            }
            assertThat(digest.finish())
                    .isEqualTo(checksum(ChecksumAlgorithm.CRC64NVME, bytes).toBytes());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CRC32", "CRC32C", "CRC64NVME"})
    void joinedCrcsEqualTheCrcOfTheWhole(ChecksumAlgorithm algorithm) {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            byte[] whole = randomBytes(seed, random.nextInt(100_000));
            CrcJoin join = new CrcJoin(algorithm);
            for (int at = 0, length; at < whole.length; at += length) {
                length = Math.min(whole.length - at, random.nextInt(1 << random.nextInt(17)));
                join.append(
                        checksum(algorithm, Arrays.copyOfRange(whole, at, at + length))
                                .toBytes(),
                        length);
            }
            assertThat(join.value())
                    .as("seed %d", seed)
                    .isEqualTo(checksum(algorithm, whole).toBytes());
        }
    }

    private static String hex(ChecksumAlgorithm algorithm, byte[] bytes) {
        return HexFormat.of().formatHex(checksum(algorithm, bytes).toBytes());
    }
}
