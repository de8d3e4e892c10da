package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.inParallel;
import static io.onefold.objects.Fixtures.unread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

class QuotaTest extends ClockTestBase {
    private void limit(long bytes) throws IOException {
        objects.configure(BUCKET, settings -> settings.withQuota(bytes));
    }

    @Test
    void racingWritersNeverOvershoot() throws Exception {
        limit(10_500);
        CyclicBarrier admitted = new CyclicBarrier(24);
        List<Boolean> stored = inParallel(24, i -> {
            // The checksum is asked for between the body and the commit, so all have passed the early check.
            WriteOptions together = PLAIN.withChecksum(ChecksumAlgorithm.CRC32, () -> {
                assertThatCode(admitted::await).doesNotThrowAnyException();
                return Optional.empty();
            });
            try {
                return objects.put(BUCKET, "key" + i, body(new byte[1000]), together) != null;
            } catch (ObjectStoreException e) {
                assertThat(e.reason()).isEqualTo(Reason.QUOTA_EXCEEDED);
                return false;
            }
        });
        assertThat(stored).filteredOn(ok -> ok).hasSize(10);
        assertThat(objects.headBucket(BUCKET).sizeBytes()).isEqualTo(10_000);
    }

    @Test
    void versionsPartsAndCopiesAllCount() throws IOException {
        limit(10);
        ObjectInfo first = put("key", "123");
        put("key", "456");
        String id = objects.createUpload(BUCKET, "upload", PLAIN).uploadId();
        objects.putPart(BUCKET, "upload", id, 1, body("xxxx"), PLAIN);
        PartInfo again = objects.putPart(BUCKET, "upload", id, 1, body("7890"), PLAIN);
        collectAndReopen();
        assertRefused(Reason.QUOTA_EXCEEDED, () -> put("more", "x"));
        assertRefused(Reason.QUOTA_EXCEEDED, () -> objects.putPart(BUCKET, "upload", id, 2, body("x"), PLAIN));
        objects.completeUpload(BUCKET, "upload", id, List.of(CompletedPart.of(again)), PLAIN);
        try (OpenObject source = objects.get(BUCKET, "key")) {
            assertRefused(Reason.QUOTA_EXCEEDED, () -> objects.copy(source, BUCKET, "copy", PLAIN));
            objects.delete(BUCKET, Deletion.of("key", first.versionId()));
            objects.copy(source, BUCKET, "copy", PLAIN);
        }
        assertThat(objects.headBucket(BUCKET).sizeBytes()).isEqualTo(10);
    }

    @Test
    void aBodyThatCannotFitIsNotReadToItsEnd() throws IOException {
        limit(1 << 20);
        assertRefused(
                Reason.QUOTA_EXCEEDED, () -> objects.put(BUCKET, "key", unread(), PLAIN.withExpectedSize(2 << 20)));
        assertRefused(
                Reason.QUOTA_EXCEEDED,
                () -> objects.put(BUCKET, "key", new SequenceInputStream(body(new byte[2 << 20]), unread())));
    }

    @Test
    void aBucketPastItsQuotaCanShrink() throws IOException {
        objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.SUSPENDED));
        put("key", "123456");
        limit(2);
        put("key", "1234");
        assertRefused(Reason.QUOTA_EXCEEDED, () -> put("key", "12345"));
        assertThat(objects.delete(BUCKET, "key")).isTrue();
    }
}
