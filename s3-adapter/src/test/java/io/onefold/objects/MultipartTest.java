package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.checksum;
import static io.onefold.objects.Fixtures.concat;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.md5;
import static io.onefold.objects.Fixtures.randomBytes;
import static io.onefold.objects.Fixtures.unread;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultipartTest extends StoreTestBase {
    private static final byte[] FIRST = randomBytes(1, (int) Limits.MIN_PART_BYTES);
    private static final byte[] LAST = randomBytes(2, 1000);

    private String id;

    @Test
    void theListedPartsBecomeTheObjectWithoutBeingRead() throws IOException {
        ObjectMetadata metadata = ObjectMetadata.none().withUser(Map.of("a", "b"));
        start(PLAIN.withMetadata(metadata));
        part(7, new byte[10]);
        part(300, new byte[10]);
        List<CompletedPart> parts = List.of(part(7, FIRST), part(10_000, LAST));
        reopen();
        assertThat(objects.list(BUCKET, ListQuery.all()).entries()).isEmpty();
        spy.resetCounts();
        ObjectInfo info = complete(parts, PLAIN);

        assertThat(spy.blobBytesRead).hasValue(0);
        assertThat(info.etag()).isEqualTo(etag(concat(md5(FIRST), md5(LAST))) + "-2");
        assertThat(info.metadata()).isEqualTo(metadata);
        assertThat(etag(read("key"))).isEqualTo(etag(concat(FIRST, LAST)));
        assertThat(objects.headBucket(BUCKET).sizeBytes()).isEqualTo(FIRST.length + LAST.length);
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries()).isEmpty();
        try (OpenObject object = objects.get(BUCKET, "key")) {
            assertThat(object.parts())
                    .map(part -> part.number() + ":" + part.sizeBytes() + ":" + part.etag())
                    .containsExactly("7:5242880:" + etag(FIRST), "10000:1000:" + etag(LAST));
        }
    }

    @Test
    void aCompletionCanBeRepeatedWhileItsObjectIsThere() throws IOException {
        start(PLAIN);
        List<CompletedPart> parts = List.of(part(1, LAST));
        WriteOptions ifAbsent = PLAIN.withPrecondition(Precondition.ifAbsent());
        ObjectInfo info = complete(parts, ifAbsent);
        reopen();
        assertThat(complete(parts, ifAbsent)).isEqualTo(info);
        assertRefused(Reason.NO_SUCH_UPLOAD, () -> complete(List.of(CompletedPart.of(1, etag(FIRST))), PLAIN));
        assertRefused(Reason.NO_SUCH_UPLOAD, () -> objects.abortUpload(BUCKET, "key", id));
        assertThat(read("key")).isEqualTo(LAST);
        objects.put(BUCKET, "key", body("newer"));
        assertRefused(Reason.NO_SUCH_UPLOAD, () -> complete(parts, PLAIN));
    }

    @Test
    void aRefusedCompletionLeavesTheUploadOpen() throws IOException {
        objects.put(BUCKET, "key", body("earlier"));
        start(PLAIN);
        CompletedPart one = part(1, LAST);
        CompletedPart two = part(2, LAST);
        assertRefused(Reason.INVALID_REQUEST, () -> complete(List.of(), PLAIN));
        assertRefused(Reason.INVALID_PART_ORDER, () -> complete(List.of(two, one), PLAIN));
        assertRefused(Reason.INVALID_PART_ORDER, () -> complete(List.of(one, one), PLAIN));
        assertRefused(Reason.ENTITY_TOO_SMALL, () -> complete(List.of(one, two), PLAIN));
        assertRefused(Reason.INVALID_PART, () -> complete(List.of(CompletedPart.of(1, etag(FIRST))), PLAIN));
        for (int missing : new int[] {0, 3, 65_537}) {
            assertRefused(Reason.INVALID_PART, () -> complete(List.of(CompletedPart.of(missing, one.etag())), PLAIN));
        }
        assertRefused(Reason.INVALID_REQUEST, () -> complete(List.of(one), PLAIN.withExpectedSize(1)));
        assertRefused(
                Reason.PRECONDITION_FAILED,
                () -> complete(List.of(one), PLAIN.withPrecondition(Precondition.ifAbsent())));
        assertThat(complete(List.of(two), PLAIN).partCount()).isEqualTo(1);
    }

    @Test
    void aPartThatCannotBeStoredIsRefusedBeforeItIsRead() throws IOException {
        start(PLAIN.withChecksum(ChecksumAlgorithm.SHA1));
        assertUnread(Reason.INVALID_ARGUMENT, 0, PLAIN);
        assertUnread(Reason.INVALID_ARGUMENT, 10_001, PLAIN);
        assertUnread(Reason.ENTITY_TOO_LARGE, 1, PLAIN.withExpectedSize(Limits.MAX_PART_BYTES + 1));
        assertUnread(Reason.INVALID_REQUEST, 1, PLAIN.withChecksum(ChecksumAlgorithm.CRC32));
        assertRefused(Reason.NO_SUCH_UPLOAD, () -> objects.putPart(BUCKET, "other", id, 1, unread(), PLAIN));
        objects.abortUpload(BUCKET, "key", id);
        assertUnread(Reason.NO_SUCH_UPLOAD, 1, PLAIN);
    }

    @ParameterizedTest
    @CsvSource({"CRC32,FULL_OBJECT", "CRC64NVME,FULL_OBJECT", "CRC32C,COMPOSITE", "SHA256,COMPOSITE"})
    void thePartsChecksumsAreJoined(ChecksumAlgorithm algorithm, ChecksumType type) throws IOException {
        start(PLAIN.withChecksum(algorithm).withChecksumType(type));
        List<CompletedPart> parts = List.of(part(1, FIRST), part(2, LAST));
        byte[] sums = concat(
                checksum(algorithm, FIRST).toBytes(), checksum(algorithm, LAST).toBytes());
        Checksum expected = type == ChecksumType.FULL_OBJECT
                ? checksum(algorithm, concat(FIRST, LAST))
                : Checksum.composite(algorithm, checksum(algorithm, sums).toBytes(), 2);
        Checksum wrong = checksum(algorithm, new byte[1]);
        assertRefused(Reason.BAD_DIGEST, () -> complete(parts, PLAIN.withChecksum(wrong)));
        assertRefused(Reason.INVALID_PART, () -> complete(List.of(CompletedPart.of(2, etag(LAST), wrong)), PLAIN));
        complete(parts, PLAIN.withChecksum(expected));
        assertThat(objects.head(BUCKET, "key").checksum()).contains(expected);
    }

    @Test
    void impossibleChecksumsAreRefused() throws IOException {
        WriteOptions fullObject = PLAIN.withChecksumType(ChecksumType.FULL_OBJECT);
        WriteOptions composite = PLAIN.withChecksumType(ChecksumType.COMPOSITE);
        assertRefused(Reason.INVALID_REQUEST, () -> start(fullObject));
        assertRefused(Reason.INVALID_REQUEST, () -> start(fullObject.withChecksum(ChecksumAlgorithm.SHA256)));
        assertRefused(Reason.INVALID_REQUEST, () -> start(composite.withChecksum(ChecksumAlgorithm.CRC64NVME)));
        start(PLAIN.withChecksum(ChecksumAlgorithm.CRC32));
        CompletedPart part = part(1, LAST);
        assertRefused(Reason.INVALID_REQUEST, () -> complete(List.of(CompletedPart.of(1, part.etag())), PLAIN));
        assertRefused(Reason.INVALID_REQUEST, () -> complete(List.of(part), fullObject));
    }

    @Test
    void partsAreListedInPages() throws IOException {
        start(PLAIN);
        for (int number : new int[] {256, 1, 10_000, 255}) {
            part(number, LAST);
        }
        Page<PartInfo> first = objects.listParts(BUCKET, "key", id, 0, 2);
        assertThat(first.entries()).map(PartInfo::number).containsExactly(1, 255);
        assertThat(first.truncated()).isTrue();
        Page<PartInfo> second = objects.listParts(BUCKET, "key", id, Integer.parseInt(first.last()), 2);
        assertThat(second.entries()).map(PartInfo::number).containsExactly(256, 10_000);
        assertThat(second.truncated()).isFalse();
        assertThat(objects.listParts(BUCKET, "key", id, Integer.MAX_VALUE, 2).entries())
                .isEmpty();
    }

    @Test
    void uploadsAreListedByKeyAndAgeAcrossPages() throws IOException {
        List<UploadInfo> made = new ArrayList<>();
        for (String key : List.of("a", "a", "a", "a\0", "dir/1", "dir/2", "z")) {
            made.add(objects.createUpload(BUCKET, key, PLAIN));
        }
        List<Object> seen = new ArrayList<>();
        ListQuery query = ListQuery.all().withDelimiter("/").withLimit(1);
        String afterId = "";
        for (Page<UploadInfo> page = null;
                page == null || page.truncated();
                query = query.withStartAfter(page.last())) {
            page = objects.listUploads(BUCKET, query, afterId);
            seen.addAll(page.entries());
            seen.addAll(page.commonPrefixes());
            afterId = page.entries().isEmpty() ? "" : page.entries().getLast().uploadId();
        }
        assertThat(seen).containsExactly(made.get(0), made.get(1), made.get(2), made.get(3), "dir/", made.get(6));
        assertThat(objects.listUploads(BUCKET, ListQuery.all().withStartAfter("a"), "")
                        .entries())
                .isEqualTo(made.subList(3, 7));
    }

    @Test
    void tenThousandPartsMakeAnObjectWithASmallEntry() throws Exception {
        objects.put(BUCKET, "source", body(FIRST));
        start(PLAIN);
        List<CompletedPart> parts = new ArrayList<>();
        try (OpenObject source = objects.get(BUCKET, "source")) {
            for (int done = 0; done < Limits.MAX_PARTS; done += 500) {
                int first = done + 1;
                parts.addAll(Fixtures.inParallel(
                        500,
                        i -> CompletedPart.of(
                                objects.copyPart(source, 0, FIRST.length, BUCKET, "key", id, first + i))));
            }
        }
        spy.resetCounts();
        assertThat(complete(parts, PLAIN).sizeBytes()).isEqualTo(10_000L * FIRST.length);
        assertThat(spy.blockBytesWritten.get()).isLessThan(4096);
        reopen();
        try (OpenObject object = objects.get(BUCKET, "key");
                InputStream tail = object.read(9_999L * FIRST.length, FIRST.length)) {
            assertThat(object.parts()).hasSize(10_000);
            assertThat(etag(tail.readAllBytes())).isEqualTo(etag(FIRST));
        }
    }

    private void start(WriteOptions options) throws IOException {
        id = objects.createUpload(BUCKET, "key", options).uploadId();
    }

    private CompletedPart part(int number, byte[] bytes) throws IOException {
        return CompletedPart.of(objects.putPart(BUCKET, "key", id, number, body(bytes), PLAIN));
    }

    private ObjectInfo complete(List<CompletedPart> parts, WriteOptions options) throws IOException {
        return objects.completeUpload(BUCKET, "key", id, parts, options);
    }

    private void assertUnread(Reason reason, int number, WriteOptions options) {
        assertRefused(reason, () -> objects.putPart(BUCKET, "key", id, number, unread(), options));
    }
}
