package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.randomBytes;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectResult;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The retries and the tidying of multipart uploads, where S3 servers are apt to lose a finished object. */
class PeerUploadFaultsTest extends ServerTestBase {
    private byte[] part = {};
    private String upload = "";

    @BeforeEach
    void startUpload() {
        // New bytes for each test, so that no other test's object keeps them from being collected.
        part = randomBytes(bucket.hashCode(), 300_000);
        upload = newUpload();
    }

    @Test
    void abortingUploadsFreesNothingThatAFinishedObjectUses() throws IOException {
        String stale = newUpload();
        send(stale, part);
        complete(send(upload, part));

        s3.abortMultipartUpload(r -> r.bucket(bucket).key("k").uploadId(stale));
        assertThat(server.send(raw("DELETE", "/k?uploadId=" + upload)).outcome())
                .isEqualTo("404 NoSuchUpload");
        collect();

        assertThat(get("k")).isEqualTo(part);
    }

    @Test
    void aPartThatEndsAfterTheCompletionChangesNothing() throws IOException {
        CompletedPart sent = send(upload, part);
        String other = TestServer.randomText(1, part.length);
        RawRequest slowTry =
                raw("PUT", "/k?partNumber=1&uploadId=" + upload).body(other).header("expect", "100-continue");
        try (RawConnection slow = server.connect()) {
            assertThat(slow.send(slowTry.head()).read().status()).isEqualTo(100);
            complete(sent);
            assertThat(slow.send(other).read().outcome()).isEqualTo("404 NoSuchUpload");
        }
        collect();

        assertThat(get("k")).isEqualTo(part);
        assertThat(s3.listMultipartUploads(r -> r.bucket(bucket)).uploads()).isEmpty();
    }

    @Test
    void aResendThatBreaksOffLeavesTheEarlierPart() throws IOException {
        CompletedPart sent = send(upload, part);
        String resend = raw("PUT", "/k?partNumber=1&uploadId=" + upload)
                .body(new String(part, ISO_8859_1))
                .whole();
        assertThat(server.send(resend.substring(0, resend.length() / 2)).outcome())
                .isEqualTo("400 IncompleteBody");
        collect();

        complete(sent);
        assertThat(get("k")).isEqualTo(part);
    }

    @Test
    void aLateRetryOfACompletionUndoesNoLaterWrite() throws IOException {
        CompletedPart sent = send(upload, part);
        complete(sent);
        server.put(bucket, "k", "later");

        assertFails("404 NoSuchUpload", () -> complete(sent));

        assertThat(server.stored(bucket, "k")).isEqualTo("later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"", "&quot;", "&#34;"})
    void aCompletionIsReadWithNoNamespaceAndWithAnyQuotes(String quote) throws IOException {
        String etag = quote + send(upload, part).eTag().replace("\"", "") + quote;
        String xml = "<CompleteMultipartUpload><Part><ETag>" + etag
                + "</ETag><PartNumber>1</PartNumber></Part></CompleteMultipartUpload>";

        assertThat(server.send(raw("POST", "/k?uploadId=" + upload).body(xml)).outcome())
                .isEqualTo("200");
        assertThat(get("k")).isEqualTo(part);
    }

    @Test
    void aJoinedObjectAndItsCopyEachHaveOneEtagAndTimeInEveryReply() {
        String etag = complete(send(upload, part));
        CopyObjectResult copy = s3.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("k")
                        .copySourceIfMatch(etag)
                        .destinationBucket(bucket)
                        .destinationKey("copy"))
                .copyObjectResult();

        assertEveryReplyHas("k", etag);
        assertThat(assertEveryReplyHas("copy", copy.eTag()).lastModified()).isEqualTo(copy.lastModified());
    }

    private HeadObjectResponse assertEveryReplyHas(String key, String etag) {
        HeadObjectResponse head = s3.headObject(r -> r.bucket(bucket).key(key));
        GetObjectResponse range = s3.getObjectAsBytes(
                        r -> r.bucket(bucket).key(key).range("bytes=1-2").ifMatch(etag))
                .response();
        S3Object listed =
                s3.listObjects(r -> r.bucket(bucket).prefix(key)).contents().getFirst();
        assertThat(List.of(head.eTag(), range.eTag(), listed.eTag())).containsOnly(etag);
        assertThat(List.of(range.lastModified(), listed.lastModified())).containsOnly(head.lastModified());
        return head;
    }

    private void collect() throws IOException {
        server.objects.merge();
        server.store.maintenance().collect();
    }

    private String newUpload() {
        return s3.createMultipartUpload(r -> r.bucket(bucket).key("k")).uploadId();
    }

    private CompletedPart send(String id, byte[] bytes) {
        String etag = s3.uploadPart(
                        r -> r.bucket(bucket).key("k").uploadId(id).partNumber(1), RequestBody.fromBytes(bytes))
                .eTag();
        return CompletedPart.builder().partNumber(1).eTag(etag).build();
    }

    private String complete(CompletedPart sent) {
        return s3.completeMultipartUpload(
                        r -> r.bucket(bucket).key("k").uploadId(upload).multipartUpload(parts -> parts.parts(sent)))
                .eTag();
    }
}
