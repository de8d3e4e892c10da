package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.ObjectStore;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

class AuditTest {
    @TempDir
    Path directory;

    private final List<String> told = new CopyOnWriteArrayList<>();

    private S3Server audited(ObjectStore objects) throws IOException {
        return TestServer.builder(objects)
                .audit(changes -> changes.forEach(change -> told.add(String.join(
                        "|",
                        change.call(),
                        change.key(),
                        change.source(),
                        change.errorCode().orElse("OK")))))
                .start();
    }

    @Test
    void changesAreToldWithTheSourcesOfCopies() throws IOException {
        String bucket;
        try (TestServer server = new TestServer(directory, this::audited)) {
            bucket = server.newBucket();
            server.put(bucket, "a b", "text");
            server.s3.getObjectAsBytes(r -> r.bucket(bucket).key("a b"));
            server.s3.copyObject(r -> r.sourceBucket(bucket)
                    .sourceKey("a b")
                    .sourceVersionId("null")
                    .destinationBucket(bucket)
                    .destinationKey("copy"));
            String upload = server.s3
                    .createMultipartUpload(r -> r.bucket(bucket).key("parts"))
                    .uploadId();
            server.s3.uploadPart(
                    r -> r.bucket(bucket).key("parts").uploadId(upload).partNumber(1), RequestBody.fromString("part"));
            server.s3.uploadPartCopy(r -> r.sourceBucket(bucket)
                    .sourceKey("a b")
                    .destinationBucket(bucket)
                    .destinationKey("parts")
                    .uploadId(upload)
                    .partNumber(2));
            server.send(deleting(bucket));
            server.send("DELETE /" + bucket + "/stranger HTTP/1.1\r\n\r\n");
        }
        assertThat(told)
                .containsExactlyInAnyOrder(
                        "CopyObject|copy|" + bucket + "/a b?versionId=null|OK",
                        "CreateMultipartUpload|parts||OK",
                        "UploadPartCopy|parts|" + bucket + "/a b|OK",
                        "DeleteObjects|one||OK",
                        "DeleteObjects|two||OK");
    }

    @Test
    void aBatchThatFailsHasItsKeysTold() throws IOException {
        try (TestServer server = new TestServer(directory, objects -> audited(failingToDelete(objects)))) {
            assertThat(server.send(deleting(server.newBucket())).status()).isEqualTo(503);
        }
        assertThat(told)
                .containsExactly("DeleteObjects|one||ServiceUnavailable", "DeleteObjects|two||ServiceUnavailable");
    }

    private static RawRequest deleting(String bucket) {
        return new RawRequest("POST", "/" + bucket + "?delete")
                .bodyWithMd5("<Delete><Object><Key>one</Key></Object><Object><Key>two</Key></Object></Delete>");
    }

    private static ObjectStore failingToDelete(ObjectStore objects) {
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("deleteEach")) {
                        throw new StoreUnavailableException("no majority");
                    }
                    Object result = method.invoke(objects, arguments);
                    return result instanceof ObjectStore view ? failingToDelete(view) : result;
                });
    }
}
