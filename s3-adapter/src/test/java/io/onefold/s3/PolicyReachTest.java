package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

/** A Deny holds however a request is spelt, and an Allow gives no more than it says. */
class PolicyReachTest extends RawAccessTestBase {
    private static final String ALL_USERS = "http://acs.amazonaws.com/groups/global/AllUsers";

    @BeforeEach
    void putEarlierObject() throws IOException {
        server.put(bucket, "k", "earlier");
    }

    @ParameterizedTest
    @ValueSource(strings = {"?acl", "/k?acl"})
    void grantsInABodyAreJudgedAsThoseInHeaders(String target) throws IOException {
        govern(statement(
                "Deny", "*", "PutBucketAcl PutObjectAcl", "{'StringLike':{'s3:x-amz-grant-read':'*/AllUsers*'}}"));
        String acl = "<AccessControlPolicy><AccessControlList><Grant><Grantee>%s</Grantee>"
                + "<Permission>READ</Permission></Grant></AccessControlList></AccessControlPolicy>";

        assertThat(server.send(raw("PUT", target).header("x-amz-grant-read", "uri=" + ALL_USERS))
                        .outcome())
                .isEqualTo(DENIED);
        assertThat(server.send(raw("PUT", target).body(acl.replace("%s", "<URI>" + ALL_USERS + "</URI>")))
                        .outcome())
                .isEqualTo(DENIED);
        assertThat(server.send(raw("PUT", target).body(acl.replace("%s", "<ID>guest</ID>")))
                        .outcome())
                .isEqualTo("200");
    }

    @Test
    void aPolicyThatDemandsIfNoneMatchLetsNothingBeReplaced() throws IOException {
        govern(
                allowWalker("GetObject"),
                statement("Allow", WALKER, "PutObject", "{'Null':{'s3:if-none-match':'false'}}"));

        assertThat(walker(raw("PUT", "/k").header("if-none-match", "\"other\"").body("newer")))
                .isEqualTo(DENIED);
        assertThat(walker(raw("PUT", "/k").header("if-none-match", "*").body("newer")))
                .isEqualTo("412 PreconditionFailed");
        assertThat(walker(raw("PUT", "/new").header("if-none-match", "*").body("newer")))
                .isEqualTo("200");
        assertThat(server.stored(bucket, "k")).isEqualTo("earlier");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-amz-acl", "x-amz-grant-full-control"})
    void anEmptyHeaderIsAbsentForThePolicyAsForTheCall(String header) throws IOException {
        govern(statement("Allow", WALKER, "PutObject", "{'Null':{'s3:" + header + "':'false'}}"));

        assertThat(walker(raw("PUT", "/k").header(header, ""))).isEqualTo(DENIED);
        assertThat(walker(raw("PUT", "/k?" + header + "="))).isEqualTo(DENIED);
    }

    @Test
    void soIsAnEmptyPageSize() throws IOException {
        govern(
                allowWalker("ListBucket"),
                statement("Deny", WALKER, "ListBucket", "{'NumericGreaterThanIfExists':{'s3:max-keys':10}}"));

        assertThat(walker(raw("GET", "?max-keys=10"))).isEqualTo("200");
        assertThat(walker(raw("GET", "?max-keys="))).isEqualTo(DENIED);
    }

    @Test
    void thePolicyItselfIsTheOwnersAlone() throws IOException {
        govern(statement("Allow", "*", "*", ""));
        String policy = s3.getBucketPolicy(r -> r.bucket(bucket)).policy();

        for (S3Client client : List.of(guest, nobody)) {
            assertFails(DENIED, () -> client.getBucketPolicy(r -> r.bucket(bucket)));
            assertFails(
                    DENIED, () -> client.putBucketPolicy(r -> r.bucket(bucket).policy(policy)));
            assertFails(DENIED, () -> client.deleteBucketPolicy(r -> r.bucket(bucket)));
        }
    }

    @Test
    void aDropBoxForAnyonePublishesNothing() throws IOException {
        String publish = asNobody(raw("PUT", "/page")
                .header("x-amz-acl", "public-read")
                .body("text")
                .whole());
        govern(statement("Allow", "*", "PutObject", ""));
        assertThat(server.send(publish).outcome()).isEqualTo(DENIED);
        assertThat(server.send(publish.replace("public-read", "bucket-owner-full-control"))
                        .outcome())
                .isEqualTo("200");

        govern(statement("Allow", "*", "PutObject PutObjectAcl", ""));
        assertThat(server.send(publish).outcome()).isEqualTo("200");
    }

    @Test
    void aCompletionOfNoUploadDoesNotTellWhetherItsKeyExists() throws IOException {
        govern(allowWalker("PutObject").replace("/*", "/inbox/*"));
        String parts =
                "<CompleteMultipartUpload><Part><PartNumber>1</PartNumber><ETag>a</ETag></Part></CompleteMultipartUpload>";

        for (String key : List.of("/k", "/missing")) {
            assertThat(walker(raw("POST", key + "?uploadId=1")
                            .header("if-match", "a")
                            .body(parts)))
                    .as(key)
                    .isEqualTo("404 NoSuchUpload");
        }
    }

    @Test
    void noPolicyIsMatchedAgainstANameThatIsTooLong() throws IOException {
        govern(allowWalker("DeleteObject").replace("/*", "/inbox/*"));
        String delete = "<Delete><Object><Key>" + "k".repeat(100_000) + "</Key></Object></Delete>";

        assertThat(walker(raw("POST", "?delete").bodyWithMd5(delete))).isEqualTo("400 KeyTooLongError");
    }

    @ParameterizedTest
    @CsvSource({
        "x-amz-server-side-encryption-customer-algorithm, AES256",
        "x-amz-server-side-encryption, AES256",
        "If-None-Match, *"
    })
    void aFormIsRefusedIfAHeaderAsksWhatOnlyAFieldCan(String header, String value) throws IOException {
        String form = new HtmlForm()
                .allowing("{'bucket': '" + bucket + "'}, {'key': 'k'}")
                .field("key", "k")
                .file("name", "newer")
                .postTo("/" + bucket);

        assertThat(server.send(form.replaceFirst("Host:", header + ": " + value + "\r\nHost:"))
                        .outcome())
                .isEqualTo("501 NotImplemented");
        assertThat(server.stored(bucket, "k")).isEqualTo("earlier");
    }
}
