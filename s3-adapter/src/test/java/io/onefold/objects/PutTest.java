package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.checksum;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.md5;
import static io.onefold.objects.Fixtures.randomBytes;
import static io.onefold.objects.Fixtures.unread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PutTest extends StoreTestBase {
    private static final byte[] DATA = randomBytes(1, 700_000);

    @Test
    void everythingAboutAnObjectComesBack() throws IOException {
        ObjectMetadata metadata = ObjectMetadata.none().withUser(Map.of("Größe", "<b>\r\n", "empty", ""));
        for (ContentHeader header : ContentHeader.values()) {
            metadata = metadata.withHeader(header, "value of " + header);
        }
        for (ChecksumAlgorithm algorithm : ChecksumAlgorithm.values()) {
            WriteOptions options =
                    PLAIN.withMetadata(metadata).withChecksum(algorithm).withExpectedMd5(md5(DATA));
            ObjectInfo put = objects.put(BUCKET, "key", body(DATA), options);
            reopen();
            ObjectInfo info = objects.head(BUCKET, "key");
            assertThat(info).isEqualTo(put);
            assertThat(info.etag()).isEqualTo(etag(DATA));
            assertThat(info.metadata()).isEqualTo(metadata);
            assertThat(info.checksum()).contains(checksum(algorithm, DATA));
        }
    }

    @Test
    void anOpenObjectKeepsItsBytesAndReadsRanges() throws IOException {
        objects.put(BUCKET, "key", body(DATA));
        try (OpenObject object = objects.get(BUCKET, "key")) {
            objects.put(BUCKET, "key", body("newer"));
            try (InputStream in = object.read(123_456, 200_000)) {
                assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(DATA, 123_456, 323_456));
            }
            assertRefused(Reason.INVALID_RANGE, () -> object.read(DATA.length, 1));
            assertRefused(Reason.INVALID_RANGE, () -> object.read(1, Long.MAX_VALUE));
            assertRefused(Reason.INVALID_RANGE, () -> object.read(-1, 1));
        }
        assertRefused(Reason.NO_SUCH_KEY, () -> objects.get(BUCKET, "other"));
    }

    @Test
    void aBadBodyLeavesTheEarlierObject() throws IOException {
        ObjectInfo earlier = objects.put(BUCKET, "key", body("earlier"));
        IOException cut = new IOException("cut");
        InputStream failing = atEnd(DATA, () -> {
            throw cut;
        });
        assertThatThrownBy(() -> objects.put(BUCKET, "key", failing)).isSameAs(cut);
        assertRefused(Reason.BAD_DIGEST, () -> put(PLAIN.withExpectedMd5(new byte[16])));
        assertRefused(
                Reason.BAD_DIGEST, () -> put(PLAIN.withChecksum(Checksum.of(ChecksumAlgorithm.CRC32, new byte[4]))));
        assertRefused(Reason.INCOMPLETE_BODY, () -> put(PLAIN.withExpectedSize(DATA.length + 1)));
        assertThat(objects.head(BUCKET, "key")).isEqualTo(earlier);
        assertThat(objects.headBucket(BUCKET).sizeBytes()).isEqualTo(earlier.sizeBytes());
    }

    @Test
    void aTrailingChecksumIsAskedForAfterTheBody() throws IOException {
        List<byte[]> trailer = new ArrayList<>();
        WriteOptions options = PLAIN.withChecksum(ChecksumAlgorithm.CRC32C, () -> Optional.of(trailer.removeFirst()));
        assertRefused(
                Reason.BAD_DIGEST,
                () -> objects.put(BUCKET, "key", atEnd(DATA, () -> trailer.add(new byte[4])), options));
        byte[] right = checksum(ChecksumAlgorithm.CRC32C, DATA).toBytes();
        objects.put(BUCKET, "key", atEnd(DATA, () -> trailer.add(right)), options);
        assertThat(read("key")).isEqualTo(DATA);
    }

    @Test
    void whatCannotBeStoredIsRefusedBeforeTheBodyIsRead() throws IOException {
        objects.put(BUCKET, "key", body(""));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.put("missing", "key", unread()));
        assertRefused(Reason.KEY_TOO_LONG, () -> objects.put(BUCKET, "é".repeat(512) + "a", unread()));
        assertRefused(Reason.INVALID_ARGUMENT, () -> objects.put(BUCKET, "", unread()));
        assertRefused(Reason.INVALID_ARGUMENT, () -> objects.put(BUCKET, "a\ud800", unread()));
        assertUnread(Reason.PRECONDITION_FAILED, PLAIN.withPrecondition(Precondition.ifAbsent()));
        ObjectMetadata none = ObjectMetadata.none();
        assertUnread(Reason.METADATA_TOO_LARGE, PLAIN.withMetadata(none.withUser(Map.of("a", "é".repeat(1024)))));
        assertUnread(
                Reason.METADATA_TOO_LARGE,
                PLAIN.withMetadata(none.withHeader(ContentHeader.EXPIRES, "x".repeat(8193))));
        assertUnread(Reason.INVALID_ARGUMENT, PLAIN.withMetadata(none.withUser(Map.of("a", "\udc00"))));
    }

    @Test
    void theLargestRequestsAreAccepted() throws Exception {
        ObjectMetadata metadata = ObjectMetadata.none()
                .withUser(Map.of("a", "x".repeat(Limits.MAX_USER_METADATA_BYTES - 1)))
                .withHeader(ContentHeader.CONTENT_TYPE, "x".repeat(Limits.MAX_CONTENT_HEADER_BYTES));
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < Limits.MAX_DELETE_KEYS; i++) {
            keys.add((1000 + i) + "é".repeat(510));
        }
        Fixtures.inParallel(
                keys.size(), i -> objects.put(BUCKET, keys.get(i), body(new byte[256]), PLAIN.withMetadata(metadata)));
        spy.resetCounts();
        assertThat(objects.deleteAll(BUCKET, keys)).isEqualTo(keys.size());
        assertThat(spy.commits).hasValue(1);
        assertRefused(Reason.INVALID_ARGUMENT, () -> objects.deleteAll(BUCKET, Collections.nCopies(1001, "key")));
    }

    @Test
    void preconditionsFollowS3() throws IOException {
        WriteOptions ifMatch = PLAIN.withPrecondition(Precondition.ifMatch("0", etag(DATA)));
        assertRefused(Reason.NO_SUCH_KEY, () -> put(ifMatch));
        Deletion deletion = Deletion.of("key").withPrecondition(ifMatch.precondition());
        assertRefused(Reason.NO_SUCH_KEY, () -> objects.delete(BUCKET, deletion));
        put(PLAIN.withPrecondition(Precondition.ifAbsent()));
        objects.put(BUCKET, "key", body("second"), ifMatch);
        assertRefused(Reason.PRECONDITION_FAILED, () -> put(ifMatch));
        assertRefused(Reason.PRECONDITION_FAILED, () -> objects.delete(BUCKET, deletion));
        assertThat(objects.delete(BUCKET, deletion.withPrecondition(Precondition.ifPresent()))
                        .found())
                .isPresent();
    }

    @Test
    void whatChangesDuringTheBodyIsCheckedAgain() throws IOException {
        InputStream overtaken = atEnd(DATA, () -> objects.put(BUCKET, "key", body("first")));
        WriteOptions ifAbsent = PLAIN.withPrecondition(Precondition.ifAbsent());
        assertRefused(Reason.PRECONDITION_FAILED, () -> objects.put(BUCKET, "key", overtaken, ifAbsent));
        objects.createBucket("other");
        InputStream orphaned = atEnd(DATA, () -> {
            objects.deleteBucket("other");
            objects.createBucket("other");
        });
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.put("other", "key", orphaned));
    }

    @Test
    void puttingTheSameDataAgainAddsLittleMetadata() throws IOException {
        put(PLAIN);
        spy.resetCounts();
        for (int i = 0; i < 100; i++) {
            objects.put(BUCKET, "copy/" + i, body(DATA));
        }
        reopen();
        assertThat(spy.blockBytesWritten.get()).isLessThan(100 * 500);
    }

    private void put(WriteOptions options) throws IOException {
        objects.put(BUCKET, "key", body(DATA), options);
    }

    private void assertUnread(Reason reason, WriteOptions options) {
        assertRefused(reason, () -> objects.put(BUCKET, "key", unread(), options));
    }

    private static InputStream atEnd(byte[] data, SpyStore.Hook action) {
        return new SequenceInputStream(body(data), new InputStream() {
            @Override
            public int read() throws IOException {
                action.run();
                return -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        });
    }
}
