package io.onefold.core;

import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A blob's MD5 is the JDK's, whatever earlier blobs had in common with it. */
class Md5Test {
    @TempDir
    Path directory;

    private static void assertDigests(Session session, byte[] bytes) throws Exception {
        BlobOutput output = session.newBlob();
        Supplier<byte[]> md5 = output.computeMd5();
        output.transferFrom(new ByteArrayInputStream(bytes));
        output.finish();
        assertThat(md5.get()).isEqualTo(MessageDigest.getInstance("MD5").digest(bytes));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void blobsThatStartAlikeAndThenDiffer(int seed) throws Exception {
        Random random = new Random(seed);
        byte[] first = mixed(seed, 5 * MIB);
        try (Onefold store = Onefold.builder(directory)
                        .memoryBytes(8L * MIB * seed * seed)
                        .open();
                Session session = store.session()) {
            assertDigests(session, new byte[0]);
            assertDigests(session, first);
            assertDigests(session, first);
            for (int step = 0; step < 8; step++) {
                byte[] changed = first.clone();
                changed[random.nextInt(changed.length)]++;
                assertDigests(session, changed);
                assertDigests(session, Arrays.copyOf(first, random.nextInt(6 * MIB)));
            }
        }
    }

    @Test
    void zerosOfAnotherLengthAreAnotherBeginning() throws Exception {
        try (Onefold store = Stores.open(directory);
                Session session = store.session()) {
            for (int length : new int[] {2 * MIB, 2 * MIB + 1, 2 * MIB - 1, 2 * MIB}) {
                assertDigests(session, new byte[length]);
            }
        }
    }

    @Test
    void anAbandonedBlobLeavesNoWrongStateBehind() throws Exception {
        try (Onefold store = Stores.open(directory);
                Session session = store.session()) {
            for (int round = 0; round < 8; round++) {
                byte[] abandoned = random(round, 4 * MIB);
                byte[] next = random(100 + round, 4 * MIB);
                Supplier<byte[]> md5;
                try (BlobOutput output = session.newBlob()) {
                    md5 = output.computeMd5();
                    output.write(abandoned);
                }
                assertDigests(session, next);
                assertDigests(session, abandoned);
                assertThatIllegalStateException().isThrownBy(md5::get);
            }
        }
    }
}
