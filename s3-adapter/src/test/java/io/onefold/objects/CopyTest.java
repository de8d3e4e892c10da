package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.checksum;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CopyTest extends StoreTestBase {
    private static final int PART_BYTES = (int) Limits.MIN_PART_BYTES;
    private static final byte[] DATA = randomBytes(1, PART_BYTES + 500_000);
    private static final ObjectMetadata METADATA = ObjectMetadata.none().withUser(Map.of("a", "b"));
    private static final WriteOptions WITH_SHA1 = PLAIN.withChecksum(ChecksumAlgorithm.SHA1);

    @BeforeEach
    void putSource() throws IOException {
        objects.put(BUCKET, "source", body(DATA), WITH_SHA1.withMetadata(METADATA));
        spy.resetCounts();
    }

    @Test
    void aCopyIsOfTheBytesThatWereOpenedAndReadsNoneOfThem() throws IOException {
        long storedBytes = spy.store().stats().storedBytes();
        try (OpenObject source = objects.get(BUCKET, "source")) {
            objects.put(BUCKET, "source", body("newer"));
            ObjectInfo kept = objects.copy(source, BUCKET, "kept", PLAIN);
            assertThat(kept.metadata()).isEqualTo(METADATA);
            assertThat(kept.etag()).isEqualTo(etag(DATA));
            assertThat(kept.checksum()).contains(checksum(ChecksumAlgorithm.SHA1, DATA));
            WriteOptions replacing = PLAIN.withMetadata(ObjectMetadata.none());
            assertThat(objects.copy(source, BUCKET, "bare", replacing).metadata())
                    .isEqualTo(ObjectMetadata.none());
            WriteOptions ifAbsent = PLAIN.withPrecondition(Precondition.ifAbsent());
            assertRefused(Reason.PRECONDITION_FAILED, () -> objects.copy(source, BUCKET, "kept", ifAbsent));
        }
        assertThat(spy.blobBytesRead).hasValue(0);
        assertThat(spy.store().stats().storedBytes() - storedBytes).isLessThan(10_000);
        assertThat(etag(read("kept"))).isEqualTo(etag(DATA));
    }

    @Test
    void aNewChecksumIsComputedFromTheSource() throws IOException {
        try (OpenObject source = objects.get(BUCKET, "source")) {
            assertThat(objects.copy(source, BUCKET, "copy", PLAIN.withChecksum(ChecksumAlgorithm.CRC32))
                            .checksum())
                    .contains(checksum(ChecksumAlgorithm.CRC32, DATA));
        }
    }

    @Test
    void rangesBecomePartsAndAMultipartObjectsCopyHasPlainDigests() throws IOException {
        long storedBytes = spy.store().stats().storedBytes();
        ObjectInfo joined = copyInTwoParts("source", "joined");
        assertThat(joined.etag()).endsWith("-2");
        assertThat(spy.store().stats().storedBytes() - storedBytes).isLessThan(400_000);

        spy.resetCounts();
        assertThat(copyInTwoParts("joined", "again").etag()).isEqualTo(joined.etag());
        assertThat(spy.blobBytesRead.get())
                .as("only the table of parts is read")
                .isLessThan(1000);

        try (OpenObject source = objects.get(BUCKET, "again")) {
            ObjectInfo copy = objects.copy(source, BUCKET, "plain", PLAIN);
            assertThat(copy.etag()).isEqualTo(etag(DATA));
            assertThat(copy.checksum()).contains(checksum(ChecksumAlgorithm.SHA1, DATA));
        }
        assertThat(etag(read("plain"))).isEqualTo(etag(DATA));
    }

    @Test
    void aSourceMustBeOpenAndOfTheSameStore() throws IOException {
        OpenObject source = objects.get(BUCKET, "source");
        try (source;
                Onefold otherStore = Onefold.builder(directory.resolve("other")).open();
                ObjectStore other = ObjectStore.open(otherStore)) {
            other.createBucket(BUCKET);
            assertThatThrownBy(() -> other.copy(source, BUCKET, "copy", PLAIN))
                    .isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> objects.copy(source, BUCKET, "copy", PLAIN)).isInstanceOf(IllegalStateException.class);
    }

    private ObjectInfo copyInTwoParts(String from, String key) throws IOException {
        String id = objects.createUpload(BUCKET, key, WITH_SHA1).uploadId();
        try (OpenObject source = objects.get(BUCKET, from)) {
            assertRefused(Reason.INVALID_RANGE, () -> objects.copyPart(source, 1, DATA.length, BUCKET, key, id, 1));
            PartInfo one = objects.copyPart(source, 0, PART_BYTES, BUCKET, key, id, 1);
            PartInfo two = objects.copyPart(source, PART_BYTES, DATA.length - PART_BYTES, BUCKET, key, id, 2);
            byte[] tail = Arrays.copyOfRange(DATA, PART_BYTES, DATA.length);
            assertThat(two.etag()).isEqualTo(etag(tail));
            assertThat(two.checksum()).contains(checksum(ChecksumAlgorithm.SHA1, tail));
            return objects.completeUpload(
                    BUCKET, key, id, List.of(CompletedPart.of(one), CompletedPart.of(two)), PLAIN);
        }
    }
}
