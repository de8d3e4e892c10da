package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of these requests would do harm if it were taken for the plain call on its path. */
class NotImplementedTest extends RefusalTestBase {
    private static final String NOT_IMPLEMENTED = "501 NotImplemented";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acl",
                "attributes",
                "legal-hold",
                "retention",
                "restore",
                "select",
                "torrent",
                "renameObject",
                "versionId=3",
                "notInventedYet"
            })
    void callsOnAnObject(String query) throws IOException {
        for (String method : List.of("GET", "PUT", "POST", "DELETE")) {
            assertRefused(NOT_IMPLEMENTED, raw(method, "/k?" + query));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acl",
                "cors",
                "encryption",
                "lifecycle",
                "notification",
                "object-lock",
                "policy",
                "replication",
                "tagging",
                "website",
                "notInventedYet"
            })
    void callsOnABucket(String query) throws IOException {
        String empty = server.newBucket();
        for (String method : List.of("GET", "PUT", "POST", "DELETE")) {
            assertRefused(NOT_IMPLEMENTED, new RawRequest(method, "/" + empty + "?" + query));
        }
        assertThat(server.objects.headBucket(empty).name()).isEqualTo(empty);
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, /k?tagging",
        "DELETE, /k?tagging",
        "PUT, ?versioning",
        "DELETE, ?uploads",
        "PUT, /k?uploads",
        "PUT, /k?partNumber=1",
        "POST, ''"
    })
    void callsThatResembleOneThatIsBuilt(String method, String afterBucket) throws IOException {
        assertRefused(NOT_IMPLEMENTED, raw(method, afterBucket));
    }

    @ParameterizedTest
    @CsvSource({
        "x-amz-server-side-encryption, AES256",
        "x-amz-server-side-encryption-customer-algorithm, AES256",
        "x-amz-object-lock-mode, COMPLIANCE",
        "x-amz-acl, public-read",
        "x-amz-grant-read, id=other",
        "x-amz-tagging, a=b",
        "x-amz-storage-class, GLACIER",
        "x-amz-write-offset-bytes, 7",
        "x-amz-checksum-sha512, AAAA",
        "x-amz-copy-source-range, bytes=0-1",
        "content-range, bytes 0-4/10",
        "if-none-match, \"etag\""
    })
    void aPromiseThatCannotBeKeptIsRefused(String header, String value) throws IOException {
        assertRefused(NOT_IMPLEMENTED, raw("PUT", "/k").body("later").header(header, value));
        assertRefused(NOT_IMPLEMENTED, raw("POST", "/k?uploads").header(header, value));
    }

    @Test
    void aNarrowedDeleteIsNeverWidened() throws IOException {
        for (String field : List.of("<VersionId>3</VersionId>", "<ETag>other</ETag>", "<Size>1</Size>")) {
            assertRefused(
                    NOT_IMPLEMENTED,
                    raw("POST", "?delete").bodyWithMd5("<Delete><Object><Key>k</Key>" + field + "</Object></Delete>"));
        }
        assertRefused(NOT_IMPLEMENTED, raw("DELETE", "/k").header("x-amz-if-match-size", "1"));
    }

    @Test
    void theSdkGetsTheError() {
        assertFails(
                NOT_IMPLEMENTED, () -> s3.createBucket(r -> r.bucket("locked").objectLockEnabledForBucket(true)));
        assertFails("404 NoSuchBucket", () -> s3.headBucket(r -> r.bucket("locked")));
        assertFails(
                NOT_IMPLEMENTED,
                () -> s3.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("k")
                        .sourceVersionId("3")
                        .destinationBucket(bucket)
                        .destinationKey("copy")));
    }

    @Test
    void aMethodThatS3LacksIsNotAllowed() throws IOException {
        assertRefused("405 MethodNotAllowed", raw("PATCH", "/k"));
        assertRefused("405 MethodNotAllowed", new RawRequest("DELETE", "/"));
    }
}
