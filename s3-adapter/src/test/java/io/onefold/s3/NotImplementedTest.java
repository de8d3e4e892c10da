package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of these requests would do harm if it were taken for the plain call on its path. */
class NotImplementedTest extends RefusalTestBase {
    private static final String NOT_IMPLEMENTED = "501 NotImplemented";

    @ParameterizedTest
    @ValueSource(strings = {"select", "torrent", "renameObject", "notInventedYet"})
    void callsOnAnObject(String query) throws IOException {
        for (String method : List.of("GET", "PUT", "POST", "DELETE")) {
            assertRefused(NOT_IMPLEMENTED, raw(method, "/k?" + query));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"logging", "notification", "replication", "website", "notInventedYet"})
    void callsOnABucket(String query) throws IOException {
        String empty = server.newBucket();
        for (String method : List.of("GET", "PUT", "POST", "DELETE")) {
            assertRefused(NOT_IMPLEMENTED, new RawRequest(method, "/" + empty + "?" + query));
        }
        assertThat(server.objects.headBucket(empty).name()).isEqualTo(empty);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /k?tagging",
        "DELETE, /k?acl",
        "DELETE, /k?retention",
        "DELETE, ?versioning",
        "DELETE, ?object-lock",
        "DELETE, ?uploads",
        "PUT, /k?uploads",
        "PUT, /k?partNumber=1",
        "PUT, /k?versionId=null"
    })
    void callsThatResembleOneThatIsBuilt(String method, String afterBucket) throws IOException {
        assertRefused(NOT_IMPLEMENTED, raw(method, afterBucket));
    }

    @ParameterizedTest
    @CsvSource({
        "x-amz-server-side-encryption, AES256",
        "x-amz-server-side-encryption, aws:kms",
        "x-amz-object-lock-event-hold, ON",
        "x-amz-grant-delete, id=other",
        "x-amz-storage-class, GLACIER",
        "x-amz-write-offset-bytes, 7",
        "x-amz-checksum-sha512, AAAA",
        "x-amz-copy-source-range, bytes=0-1",
        "content-range, bytes 0-4/10"
    })
    void aPromiseThatCannotBeKeptIsRefused(String header, String value) throws IOException {
        assertRefused(NOT_IMPLEMENTED, raw("PUT", "/k").body("later").header(header, value));
        assertRefused(NOT_IMPLEMENTED, raw("POST", "/k?uploads").header(header, value));
    }

    @Test
    void aNarrowedDeleteIsNeverWidened() throws IOException {
        Map<String, String> outcomes = Map.of(
                "<VersionId>3</VersionId>", "200 InvalidArgument",
                "<ETag>other</ETag>", "200 PreconditionFailed",
                "<Size>1</Size>", "200 PreconditionFailed",
                "<LastModifiedTime>2020-01-01T00:00:00Z</LastModifiedTime>", "200 PreconditionFailed",
                "<NotInventedYet/>", "400 MalformedXML");
        for (Map.Entry<String, String> field : outcomes.entrySet()) {
            assertRefused(
                    field.getValue(),
                    raw("POST", "?delete")
                            .bodyWithMd5("<Delete><Object><Key>k</Key>" + field.getKey() + "</Object></Delete>"));
        }
        assertRefused("412 PreconditionFailed", raw("DELETE", "/k").header("x-amz-if-match-size", "1"));
        assertRefused("400 InvalidArgument", raw("DELETE", "/k?versionId="));
        assertRefused(NOT_IMPLEMENTED, raw("DELETE", "/k").header("x-amz-if-not-invented-yet", "1"));
    }

    @Test
    void aReadIgnoresTheParametersOfALink() throws IOException {
        assertThat(server.send(raw("GET", "/k?v=3")).body()).isEqualTo(EARLIER);
        assertRefused(NOT_IMPLEMENTED, raw("DELETE", "/k?v=3"));
    }

    @Test
    void theSdkGetsTheError() {
        assertFails(NOT_IMPLEMENTED, () -> s3.getBucketWebsite(r -> r.bucket(bucket)));
    }

    @Test
    void aMethodThatS3LacksIsNotAllowed() throws IOException {
        assertRefused("405 MethodNotAllowed", raw("PATCH", "/k"));
        assertRefused("405 MethodNotAllowed", new RawRequest("DELETE", "/"));
    }
}
