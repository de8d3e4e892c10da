package io.onefold.s3;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** Gives a test class a server, and each test a bucket. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerTestBase {
    TestServer server;
    S3Client s3;
    String bucket;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        server = new TestServer(directory);
        s3 = server.s3;
    }

    @BeforeEach
    void makeBucket() throws IOException {
        bucket = server.newBucket();
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    byte[] get(String key) {
        return s3.getObjectAsBytes(r -> r.bucket(bucket).key(key)).asByteArray();
    }

    RawRequest raw(String method, String afterBucket) {
        return new RawRequest(method, "/" + bucket + afterBucket);
    }
}
