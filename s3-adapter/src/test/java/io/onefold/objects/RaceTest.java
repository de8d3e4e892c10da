package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.inParallel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.OnefoldException;
import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RaceTest extends StoreTestBase {
    @Test
    void exactlyOneOfManyCreatesAKey() throws Exception {
        WriteOptions ifAbsent = PLAIN.withPrecondition(Precondition.ifAbsent());
        for (int round = 0; round < 10; round++) {
            String key = "lock" + round;
            List<Boolean> won = inParallel(
                    16,
                    i -> succeeds(Reason.PRECONDITION_FAILED, () -> objects.put(BUCKET, key, body("" + i), ifAbsent)));
            assertThat(won).containsOnlyOnce(true);
            assertThat(read(key)).asString(UTF_8).isEqualTo("" + won.indexOf(true));
        }
        assertThat(objects.headBucket(BUCKET).objectCount()).isEqualTo(10);
    }

    @Test
    void aCounterKeptWithIfMatchLosesNoIncrement() throws Exception {
        objects.put(BUCKET, "counter", body("0"));
        AtomicInteger increments = new AtomicInteger();
        inParallel(8, thread -> {
            for (int attempt = 0; attempt < 40; attempt++) {
                byte[] seen = read("counter");
                String next = "" + (Integer.parseInt(new String(seen, UTF_8)) + 1);
                WriteOptions options = PLAIN.withPrecondition(Precondition.ifMatch(etag(seen)));
                if (succeeds(Reason.PRECONDITION_FAILED, () -> objects.put(BUCKET, "counter", body(next), options))) {
                    increments.incrementAndGet();
                }
            }
            return thread;
        });
        assertThat(increments.get()).isGreaterThanOrEqualTo(40);
        assertThat(read("counter")).asString(UTF_8).isEqualTo(increments.toString());
    }

    @Test
    void aPutAndItsBucketsDeletionNeverBothSucceed() throws Exception {
        for (int round = 0; round < 30; round++) {
            String bucket = objects.createBucket("round-" + round).name();
            assertThat(inParallel(
                            2,
                            i -> i == 0
                                    ? succeeds(Reason.NO_SUCH_BUCKET, () -> objects.put(bucket, "key", body("data")))
                                    : succeeds(Reason.BUCKET_NOT_EMPTY, () -> objects.deleteBucket(bucket))))
                    .containsOnlyOnce(true);
        }
    }

    @Test
    void racingCompletionsAgreeAndExcludeAnAbort() throws Exception {
        for (int round = 0; round < 20; round++) {
            String key = "key" + round;
            String id = objects.createUpload(BUCKET, key, PLAIN).uploadId();
            List<CompletedPart> parts =
                    List.of(CompletedPart.of(objects.putPart(BUCKET, key, id, 1, body("part"), PLAIN)));
            int aborter = round % 4;
            List<Boolean> won = new ArrayList<>(inParallel(
                    4,
                    i -> i == aborter
                            ? succeeds(Reason.NO_SUCH_UPLOAD, () -> objects.abortUpload(BUCKET, key, id))
                            : succeeds(
                                    Reason.NO_SUCH_UPLOAD,
                                    () -> objects.completeUpload(BUCKET, key, id, parts, PLAIN))));
            boolean aborted = won.remove(aborter);
            assertThat(won).containsOnly(!aborted);
            assertThat(succeeds(Reason.NO_SUCH_KEY, () -> read(key))).isEqualTo(!aborted);
        }
    }

    @Test
    void closingUnderLoadKeepsExactlyTheAcknowledgedWrites() throws Exception {
        AtomicInteger acknowledged = new AtomicInteger();
        inParallel(16, thread -> {
            try {
                for (int i = 0; i < 1000; i++) {
                    objects.put(BUCKET, thread + "/" + i, body("data"));
                    if (acknowledged.incrementAndGet() == 300) {
                        objects.close();
                    }
                }
            } catch (OnefoldException e) {
                assertThat(e).hasMessageContaining("closed");
            }
            return thread;
        });
        reopen();
        assertThat(objects.headBucket(BUCKET).objectCount()).isEqualTo(acknowledged.get());
    }

    private static boolean succeeds(Reason otherwise, SpyStore.Hook call) throws IOException {
        try {
            call.run();
            return true;
        } catch (ObjectStoreException e) {
            assertThat(e.reason()).isEqualTo(otherwise);
            return false;
        }
    }
}
