package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.md5;
import static io.onefold.objects.Fixtures.randomBytes;
import static io.onefold.objects.Fixtures.unread;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomerKeyTest extends ClockTestBase {
    private static final CustomerKey KEY = CustomerKey.of(randomBytes(1, 32));
    private static final CustomerKey OTHER = CustomerKey.of(randomBytes(2, 32));
    private static final WriteOptions ENCRYPTED = PLAIN.withCustomerKey(KEY);

    private byte[] read(String key, CustomerKey customerKey, long offset, long length) throws IOException {
        try (OpenObject object = objects.get(BUCKET, key)) {
            object.unlock(customerKey);
            try (InputStream in = object.read(offset, length)) {
                return in.readAllBytes();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_535, 65_536, 65_537, 131_072, 300_001})
    void onlyTheRightKeyReads(int size) throws IOException {
        byte[] data = randomBytes(size, size);
        ObjectInfo info = objects.put(BUCKET, "key", body(data), ENCRYPTED.withExpectedMd5(md5(data)));
        collectAndReopen();
        assertThat(info.sizeBytes()).isEqualTo(size);
        assertThat(info.etag()).hasSize(32).isNotEqualTo(etag(data));
        assertThat(read("key", KEY, 0, size)).isEqualTo(data);
        assertRefused(Reason.INVALID_ARGUMENT, () -> read("key", OTHER, 0, size));
        assertRefused(Reason.INVALID_REQUEST, () -> read("key", ""));
        assertThat(objects.verify("", "", damage -> fail(damage.describe()))).isEqualTo(1);
    }

    @Test
    void rangesCrossSegmentsAndParts() throws IOException {
        int cut = (5 << 20) + 12_345;
        byte[] data = randomBytes(3, cut + 200_000);
        String id = objects.createUpload(BUCKET, "key", ENCRYPTED).uploadId();
        assertRefused(Reason.INVALID_REQUEST, () -> objects.putPart(BUCKET, "key", id, 1, unread(), PLAIN));
        assertRefused(
                Reason.INVALID_ARGUMENT,
                () -> objects.putPart(BUCKET, "key", id, 1, unread(), PLAIN.withCustomerKey(OTHER)));
        objects.put(BUCKET, "plain", body(data));
        PartInfo first;
        try (OpenObject source = objects.get(BUCKET, "plain")) {
            first = objects.copyPart(source, 0, cut, BUCKET, "key", id, 1, ENCRYPTED);
        }
        byte[] rest = Arrays.copyOfRange(data, cut, data.length);
        PartInfo second = objects.putPart(BUCKET, "key", id, 7, body(rest), ENCRYPTED);
        objects.putPart(BUCKET, "key", id, 7, body(rest), ENCRYPTED);
        objects.completeUpload(BUCKET, "key", id, List.of(CompletedPart.of(first), CompletedPart.of(second)), PLAIN);
        assertThat(read("key", KEY, 0, data.length)).isEqualTo(data);
        Random random = new Random(4);
        for (int i = 0; i < 60; i++) {
            int from = i < 3 ? cut - 1 + i : cut - 150_000 + random.nextInt(350_000);
            int to = from + random.nextInt(data.length - from + 1);
            assertThat(read("key", KEY, from, to - from)).isEqualTo(Arrays.copyOfRange(data, from, to));
        }
    }

    @Test
    void nothingIsSharedAndNeitherKeyNorTextIsStored() throws IOException {
        byte[] data = "a secret line\n".repeat(20_000).getBytes(UTF_8);
        objects.put(BUCKET, "one", body(data), ENCRYPTED);
        objects.put(BUCKET, "two", body(data), ENCRYPTED);
        try (OpenObject source = objects.get(BUCKET, "one")) {
            assertRefused(Reason.INVALID_REQUEST, () -> objects.copy(source, BUCKET, "copy", PLAIN));
            source.unlock(KEY);
            objects.copy(source, BUCKET, "same key", ENCRYPTED);
            objects.copy(source, BUCKET, "other key", PLAIN.withCustomerKey(OTHER));
        }
        assertThat(read("other key", OTHER, 0, data.length)).isEqualTo(data);
        StringBuilder files = new StringBuilder();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.append(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(files.length()).isGreaterThan(4 * data.length);
        assertThat(files.indexOf("a secret line")).isNegative();
        assertThat(files.indexOf(new String(KEY.toBytes(), ISO_8859_1))).isNegative();
    }
}
