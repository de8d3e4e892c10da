package io.onefold.s3.internal.body;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.auth.Hashes;
import io.onefold.s3.internal.wire.S3Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class PayloadTest {
    @Test
    void aBodyUnderTheHashOfAnEmptyOneFailsHoweverOftenItIsRead() throws IOException {
        HttpRequest head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.PUT, "/bucket/key");
        head.headers()
                .set(
                        "x-amz-content-sha256",
                        HexFormat.of().formatHex(Hashes.sha256().digest()));
        Payload payload =
                new Payload(new S3Request(head), new Caller.Anonymous(), new ByteArrayInputStream(new byte[3]), 3);
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(payload::readAllBytes).hasMessageContaining("XAmzContentSHA256Mismatch");
        }
    }
}
