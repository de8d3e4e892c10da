package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.OnefoldException;
import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class BucketTest extends StoreTestBase {
    @Test
    void namesFollowS3sRules() throws IOException {
        for (String bad :
                List.of("", "ab", "a".repeat(64), "Upper", "a_b", "-ab", "ab.", "a..b", "a-.b", "10.0.0.1", "abc\n")) {
            assertRefused(Reason.INVALID_BUCKET_NAME, () -> objects.createBucket(bad));
        }
        List<String> good = List.of("1.2.3", "a".repeat(63), "my-bucket.example");
        for (String name : good) {
            objects.createBucket(name);
        }
        Page<BucketInfo> page = objects.listBuckets(ListQuery.all().withLimit(2).withDelimiter("."));
        assertThat(page.entries()).map(BucketInfo::name).isEqualTo(good.subList(0, 2));
        assertThat(objects.listBuckets(ListQuery.all().withStartAfter(page.last()))
                        .entries())
                .map(BucketInfo::name)
                .containsExactly(BUCKET, good.get(2));
    }

    @Test
    void aBucketIsMadeOnceAndDeletedOnlyWhenEmpty() throws IOException {
        BucketInfo made = objects.createBucket("other");
        assertRefused(Reason.BUCKET_ALREADY_EXISTS, () -> objects.createBucket("other"));
        reopen();
        assertThat(objects.headBucket("other")).isEqualTo(made);
        objects.put("other", "key", body(""));
        assertRefused(Reason.BUCKET_NOT_EMPTY, () -> objects.deleteBucket("other"));
        objects.delete("other", "key");
        objects.deleteBucket("other");
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.headBucket("other"));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.deleteBucket("other"));
    }

    @Test
    void aBucketMadeAgainHasNoneOfTheOldUploads() throws IOException {
        String id = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        objects.deleteBucket(BUCKET);
        objects.createBucket(BUCKET);
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries()).isEmpty();
        assertRefused(Reason.NO_SUCH_UPLOAD, () -> objects.headUpload(BUCKET, "key", id));
    }

    void assertSecondOpenIsRefused() {
        assertThatThrownBy(() -> ObjectStore.open(spy.store())).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aStoresObjectsAreOpenOnceAndRefuseCallsWhenClosed() throws IOException {
        assertSecondOpenIsRefused();
        objects.close();
        assertThatThrownBy(() -> objects.headBucket(BUCKET))
                .isInstanceOf(OnefoldException.class)
                .hasMessageContaining("closed");
        assertThatThrownBy(() -> objects.put(BUCKET, "key", body(""))).hasMessageContaining("closed");
    }
}
