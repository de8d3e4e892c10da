package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.AccessKey;
import io.onefold.objects.Versioning;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A request that was let in cannot be kept open to use a permission, or a key, that has since been taken away. */
class SlowBodyAccessTest extends RawAccessTestBase {
    private static final String CALLS = """
            PUT | /k | newer
            POST | ?delete | <Delete><Object><Key>k</Key></Object></Delete>
            PUT | /k?tagging | <Tagging><TagSet><Tag><Key>a</Key><Value>b</Value></Tag></TagSet></Tagging>
            PUT | ?versioning | <VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>
            """;

    private interface Step {
        void run() throws IOException;
    }

    @BeforeEach
    void allowEverything() throws IOException {
        server.put(bucket, "k", "earlier");
        govern(allowWalker("*"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = CALLS)
    void aKeyIsRevokedForARequestThatIsStillArriving(String method, String target, String body) throws IOException {
        assertThat(interrupted(raw(method, target), body, this::revoke)).isEqualTo("403 InvalidAccessKeyId");
        assertUnchanged();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = CALLS)
    void soIsAPermission(String method, String target, String body) throws IOException {
        assertThat(interrupted(raw(method, target), body, () -> govern(allowWalker("GetObject"))))
                .endsWith(" AccessDenied");
        assertUnchanged();
    }

    @Test
    void aRevokedKeyMakesNoBucket() throws IOException {
        assertThat(interrupted(new RawRequest("PUT", "/late"), "<CreateBucketConfiguration/>", this::revoke))
                .isEqualTo("403 InvalidAccessKeyId");
    }

    @Test
    void aNewSecretUnderTheSameIdRevokesTheOldOne() throws IOException {
        AccessKey changed = new AccessKey("walkers-key", "another secret");
        assertThat(interrupted(
                        raw("PUT", "/k"), "newer", () -> server.objects.users().replaceKeys(WALKER, changed)))
                .isEqualTo("403 InvalidAccessKeyId");
    }

    @Test
    void aChangeThatTakesNothingAwayLetsAnUploadFinish() throws IOException {
        assertThat(interrupted(raw("PUT", "/k"), "newer", () -> {
                    server.objects.users().addKey(WALKER);
                    govern(allowWalker("PutObject"));
                }))
                .isEqualTo("200");
        assertThat(server.stored(bucket, "k")).isEqualTo("newer");
    }

    @Test
    void aCallerWhoCouldWriteNothingIsRefusedBeforeItsBodyTakesRoom() throws IOException {
        govern(
                allowWalker("*"),
                statement("Allow", "*", "GetObject", ""),
                statement("Allow", "*", "*", "{'IpAddress':{'aws:SourceIp':'192.0.2.0/24'}}"));
        for (String target : List.of("?delete", "/k?uploadId=1")) {
            RawRequest large =
                    raw("POST", target).header("content-length", "8000000").header("expect", "100-continue");
            try (RawConnection connection = server.connect()) {
                assertThat(connection.send(asNobody(large.head())).read().outcome())
                        .as(target)
                        .isEqualTo(DENIED);
            }
        }
    }

    private String interrupted(RawRequest request, String body, Step meanwhile) throws IOException {
        try (RawConnection connection = server.connect()) {
            connection.send(asWalker(
                    request.bodyWithMd5(body).header("expect", "100-continue").head()));
            assertThat(connection.readHead().status()).isEqualTo(100);
            meanwhile.run();
            return connection.send(body).read().outcome();
        }
    }

    private void revoke() throws IOException {
        server.objects.users().replaceKeys(WALKER);
    }

    private void assertUnchanged() throws IOException {
        assertThat(server.stored(bucket, "k")).isEqualTo("earlier");
        assertThat(server.objects.head(bucket, "k").settings().tags()).isEmpty();
        assertThat(server.objects.settings(bucket).versioning()).isEqualTo(Versioning.OFF);
    }
}
