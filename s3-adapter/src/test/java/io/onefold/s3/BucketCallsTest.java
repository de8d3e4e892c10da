package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.Bucket;

class BucketCallsTest extends ServerTestBase {
    @Test
    void aBucketIsMadeFoundAndDeleted() throws IOException {
        s3.createBucket(r -> r.bucket("my.bucket"));
        server.put("my.bucket", "k", "text");
        s3.createBucket(r -> r.bucket("my.bucket"));

        assertThat(s3.headBucket(r -> r.bucket("my.bucket")).bucketRegion()).isEqualTo("us-east-1");
        assertThat(s3.getBucketLocation(r -> r.bucket("my.bucket")).locationConstraintAsString())
                .isEmpty();
        assertThat(s3.getBucketVersioning(r -> r.bucket("my.bucket")).status()).isNull();
        assertThat(s3.listBuckets().buckets())
                .map(Bucket::name)
                .contains("my.bucket", bucket)
                .isSorted();
        assertFails("409 BucketNotEmpty", () -> s3.deleteBucket(r -> r.bucket("my.bucket")));

        s3.deleteObject(r -> r.bucket("my.bucket").key("k"));
        s3.deleteBucket(r -> r.bucket("my.bucket"));
        assertFails("404 NoSuchBucket", () -> s3.headBucket(r -> r.bucket("my.bucket")));
    }

    @Test
    void bucketsAreListedInPages() throws IOException {
        List<String> names = List.of("paged-a", "paged-b", "paged-c", "paged-d", "paged-e");
        for (String name : names) {
            server.objects.createBucket(name);
        }
        assertThat(s3.listBucketsPaginator(r -> r.prefix("paged-").maxBuckets(2)).buckets().stream())
                .map(Bucket::name)
                .isEqualTo(names);
        assertThat(s3.listBuckets(r -> r.prefix("paged-")).buckets())
                .extracting(Bucket::bucketRegion)
                .containsOnly("us-east-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ab", "Upper", "under_score", "192.168.1.1", "..", "a%0D%0Ab"})
    void aBadNameIsRefused(String name) throws IOException {
        assertThat(server.send(new RawRequest("PUT", "/" + name)).outcome()).isEqualTo("400 InvalidBucketName");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, ''",
        "GET, ?list-type=2",
        "GET, ?location",
        "GET, ?uploads",
        "GET, ?versions",
        "GET, ?versioning",
        "DELETE, ''",
        "POST, ?delete",
        "GET, /k",
        "PUT, /k",
        "DELETE, /k",
        "POST, /k?uploads",
        "GET, /k?uploadId=1",
        "PUT, /k?partNumber=1&uploadId=1",
        "DELETE, /k?uploadId=1"
    })
    void everyCallNamesAMissingBucket(String method, String afterBucket) throws IOException {
        assertThat(server.send(new RawRequest(method, "/missing" + afterBucket)).outcome())
                .isEqualTo("404 NoSuchBucket");
    }
}
