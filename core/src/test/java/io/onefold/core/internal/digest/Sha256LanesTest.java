package io.onefold.core.internal.digest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.onefold.core.internal.scan.Vectors;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Sha256LanesTest {
    private final Random random = new Random(1);

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    /** In the middle of an array, and with a position. */
    private ByteBuffer message(int length) {
        return ByteBuffer.wrap(bytes(length + 9)).slice(3, length + 2).position(2);
    }

    private void assertAgrees(List<ByteBuffer> messages) {
        byte[] prefix = bytes(64);
        byte[] digests = Sha256Lanes.ofEach(prefix, messages);
        assertThat(digests).isEqualTo(Sha256.oneByOne(prefix, messages));
        assertThat(messages).allMatch(message -> message.position() == 2);
    }

    @Test
    void everyLengthAroundThePaddingGivesTheDigestOfTheJdk() {
        assertAgrees(IntStream.range(0, 200).mapToObj(this::message).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 8, 9, 16, 17, 40})
    void anyNumberOfUnequalMessagesGivesTheDigestsOfTheJdk(int count) {
        assertAgrees(random.ints(count, 0, 3000).mapToObj(this::message).toList());
    }

    @Test
    void theCompiledKernelAgreesToo() {
        assumeTrue(Vectors.areFast());
        for (int batch = 0; batch < 40; batch++) {
            assertAgrees(
                    random.ints(16, 32 << 10, 96 << 10).mapToObj(this::message).toList());
        }
    }
}
