package io.onefold.s3.internal.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.onefold.s3.internal.wire.Domains;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Worked examples of Signature Version 2 in Amazon's S3 guide, with the signatures printed there. */
class PublishedVersion2ExamplesTest {
    private static final Authenticator.Key KEY =
            new Authenticator.Key("example", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY");

    @ParameterizedTest
    @CsvSource({
        "GET, /photos/puppy.jpg, '', 19:36:42, bWq2s1WEIj+Ydj0vQ697zp+IXMU=",
        "PUT, /photos/puppy.jpg, image/jpeg, 21:15:45, MyyxeRY7whkBe+bq8fHCL/2kKUg=",
        "GET, /?prefix=photos&max-keys=50&marker=puppy, '', 19:42:41, htDYFYduRNen8P9ZfE/s9SuKy0U=",
        "GET, /?acl, '', 19:44:46, c2WLPFtWHVgbEmeEG93a4cG37dM="
    })
    void eachIsAccepted(String method, String target, String type, String time, String signature) throws IOException {
        HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.valueOf(method), target);
        request.headers()
                .set("Host", "johnsmith.s3.amazonaws.com")
                .set("Content-Type", type)
                .set("Date", "Tue, 27 Mar 2007 " + time + " +0000")
                .set("Authorization", "AWS AKIAIOSFODNN7EXAMPLE:" + signature);
        Instant then = Instant.parse("2007-03-27T" + time + "Z");
        assertThat(new Authenticator(key -> Optional.of(KEY), null, InstantSource.fixed(then))
                        .authenticate(new S3Request(request, new Domains(List.of("s3.amazonaws.com")))))
                .isEqualTo(new Caller.Signed("AKIAIOSFODNN7EXAMPLE", KEY, "AWS", "REST-HEADER", then, null));
    }
}
