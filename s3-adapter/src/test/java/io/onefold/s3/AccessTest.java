package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.AccessKey;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Users;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.calls.RouteSamples;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Bucket;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;

@SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
class AccessTest extends SharedServerTestBase {
    private static final Map<String, String> BODIES = Map.of(
            "tagging", "<Tagging><TagSet/></Tagging>",
            "retention", "<Retention/>",
            "legal-hold", "<LegalHold><Status>OFF</Status></LegalHold>");

    @ParameterizedTest
    @MethodSource("io.onefold.s3.internal.calls.RouteSamples#onABucket")
    void everyCallOnAnothersBucketIsDenied(RouteSamples.Sample call) throws IOException {
        String theirs = server.objects
                .createBucket("their-" + bucket, "other", BucketSettings.defaults())
                .name();
        server.put(theirs, "key", "secret");
        server.put(bucket, "mine", "text");
        String uploadId = server.objects
                .createUpload(theirs, "key", WriteOptions.defaults())
                .uploadId();
        for (String key : call.isOnObject() ? List.of("/key", "/missing") : List.of("")) {
            String query = call.selectors().stream()
                    .filter(selector -> !selector.startsWith("x-amz-"))
                    .map(selector -> selector.equals("uploadId")
                            ? "uploadId=" + uploadId + (call.method().equals("PUT") ? "&partNumber=1" : "")
                            : selector)
                    .collect(Collectors.joining());
            RawRequest request =
                    new RawRequest(call.method(), "/" + theirs + key + (query.isEmpty() ? "" : "?" + query));
            if (call.selectors().contains("x-amz-copy-source")) {
                request.header("x-amz-copy-source", bucket + "/mine");
            } else if (call.method().equals("PUT")) {
                request.body(BODIES.getOrDefault(query, ""));
            }
            assertThat(server.send(request).status()).as(key).isEqualTo(403);
        }
        assertThat(server.stored(theirs, "key")).isEqualTo("secret");
    }

    @Test
    void sharedBlocksAreNoWayToAnothersData() {
        put(s3, "secret", "the same bytes");
        guest.createBucket(r -> r.bucket("guests"));
        assertFails(
                DENIED,
                () -> guest.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("secret")
                        .destinationBucket("guests")
                        .destinationKey("k")));
        String id =
                guest.createMultipartUpload(r -> r.bucket("guests").key("k")).uploadId();
        assertFails(
                DENIED,
                () -> guest.uploadPartCopy(r -> r.sourceBucket(bucket)
                        .sourceKey("secret")
                        .destinationBucket("guests")
                        .destinationKey("k")
                        .uploadId(id)
                        .partNumber(1)));
        assertThat(guest.listBuckets().buckets()).map(Bucket::name).containsExactly("guests");
        assertFails("409 BucketAlreadyExists", () -> guest.createBucket(r -> r.bucket(bucket)));
        assertFails(DENIED, nobody::listBuckets);
        assertFails(DENIED, () -> nobody.createBucket(r -> r.bucket("nobodys")));
    }

    @Test
    void aRevokedKeyFailsAtOnce() throws IOException {
        AccessKey old = server.objects.users().add("rotating");
        try (S3Client before = clientOf(old)) {
            before.listBuckets();
            try (S3Client after = clientOf(server.objects.users().replaceKeys("rotating"))) {
                assertFails("403 InvalidAccessKeyId", before::listBuckets);
                assertThat(after.listBuckets().owner().id()).isEqualTo("rotating");
            }
        }
    }

    @Test
    void onlyAListerLearnsThatAKeyIsMissing() {
        govern(allowGuest("GetObject"));
        assertFails(DENIED, () -> read(guest, "missing"));
        govern(allowGuest("GetObject ListBucket"));
        assertFails("404 NoSuchKey", () -> read(guest, "missing"));
    }

    @Test
    void aBackupUserCanAddButNotDestroy() throws IOException {
        s3.putBucketVersioning(r -> r.bucket(bucket).versioningConfiguration(v -> v.status("Enabled")));
        govern(allowGuest("PutObject GetObject DeleteObject"));
        String version = put(guest, "key", "first");
        guest.deleteObject(r -> r.bucket(bucket).key("key"));
        assertFails(
                DENIED,
                () -> guest.deleteObject(r -> r.bucket(bucket).key("key").versionId(version)));
        DeleteObjectsResponse batch = guest.deleteObjects(r ->
                r.bucket(bucket).delete(d -> d.objects(o -> o.key("key").versionId(version), o -> o.key("another"))));
        assertThat(batch.errors())
                .map(error -> error.key() + " " + error.code())
                .containsExactly("key AccessDenied");
        assertThat(batch.deleted()).map(DeletedObject::key).containsExactly("another");
        assertFails(
                DENIED,
                () -> guest.putBucketVersioning(
                        r -> r.bucket(bucket).versioningConfiguration(v -> v.status("Suspended"))));
        assertThat(server.objects.head(bucket, "key", version).sizeBytes()).isEqualTo(5);
    }

    @Test
    void aDenialBindsTheOwnerButCannotLockItOut() {
        put(s3, "key", "text");
        s3.putObjectAcl(r -> r.bucket(bucket).key("key").acl("public-read"));
        govern(statement("Deny", "*", "*", "{'Bool':{'aws:SecureTransport':'false'}}"));
        assertFails(DENIED, () -> read(s3, "key"));
        assertFails(DENIED, () -> read(nobody, "key"));
        s3.deleteBucketPolicy(r -> r.bucket(bucket));
        assertThat(read(nobody, "key")).isEqualTo("text");
    }

    @Test
    void aPolicyThatCannotBeKeptLeavesTheOldOne() {
        put(s3, "key", "text");
        govern(allowGuest("GetObject"));
        assertFails(
                "400 MalformedPolicy",
                () -> govern(statement("Deny", "guest", "GetObject", "{'Bool':{'aws:NotInventedYet':'true'}}")));
        assertFails("400 MalformedPolicy", () -> govern(statement("Deny", "geust", "GetObject", "")));
        assertThat(read(guest, "key")).isEqualTo("text");
    }

    @Test
    void anUploadIsJudgedByHowItStarted() {
        govern(statement(
                "Allow", "guest", "PutObject", "{'StringEquals':{'s3:x-amz-acl':'bucket-owner-full-control'}}"));
        assertFails(
                DENIED, () -> guest.createMultipartUpload(r -> r.bucket(bucket).key("key")));
        String id = guest.createMultipartUpload(r -> r.bucket(bucket).key("key").acl("bucket-owner-full-control"))
                .uploadId();
        String etag = guest.uploadPart(
                        r -> r.bucket(bucket).key("key").uploadId(id).partNumber(1), RequestBody.fromString("text"))
                .eTag();
        assertFails(
                DENIED,
                () -> other.abortMultipartUpload(
                        r -> r.bucket(bucket).key("key").uploadId(id)));
        for (int attempt = 0; attempt < 2; attempt++) {
            guest.completeMultipartUpload(r -> r.bucket(bucket)
                    .key("key")
                    .uploadId(id)
                    .multipartUpload(u -> u.parts(p -> p.partNumber(1).eTag(etag))));
        }
        assertThat(read(s3, "key")).isEqualTo("text");
    }

    @Test
    void ownershipDecidesWhoReadsWhatAGuestWrote() {
        govern(allowGuest("PutObject"));
        put(guest, "key", "text");
        assertFails(DENIED, () -> read(s3, "key"));
        assertThat(read(guest, "key")).isEqualTo("text");
        s3.putBucketOwnershipControls(r ->
                r.bucket(bucket).ownershipControls(c -> c.rules(rule -> rule.objectOwnership("BucketOwnerEnforced"))));
        assertThat(read(s3, "key")).isEqualTo("text");
        assertFails(DENIED, () -> read(guest, "key"));
        assertFails(
                "400 AccessControlListNotSupported",
                () -> s3.putObjectAcl(r -> r.bucket(bucket).key("key").acl("public-read")));
        s3.putObject(r -> r.bucket(bucket).key("key").acl("private"), RequestBody.empty());
    }

    @Test
    void aGrantReachesItsGranteeAndItsVersionAlone() {
        s3.putObject(r -> r.bucket(bucket).key("key").grantRead("id=\"guest\""), RequestBody.fromString("text"));
        assertThat(read(guest, "key")).isEqualTo("text");
        assertFails(DENIED, () -> read(other, "key"));
        assertFails(DENIED, () -> guest.getObjectAcl(r -> r.bucket(bucket).key("key")));
        assertThat(s3.getObjectAcl(r -> r.bucket(bucket).key("key")).grants())
                .map(grant -> grant.grantee().type() + " " + grant.grantee().id() + " " + grant.permission())
                .containsExactly("CanonicalUser guest READ");
        put(s3, "key", "newer");
        assertFails(DENIED, () -> read(guest, "key"));
    }

    @Test
    void thePublicAccessBlockUndoesAndForbidsWhatIsPublic() {
        s3.putObject(r -> r.bucket(bucket).key("by-acl").acl("public-read"), RequestBody.fromString("text"));
        String everyone = statement("Allow", "*", "ListBucket", "");
        govern(everyone);
        assertThat(nobody.listObjectsV2(r -> r.bucket(bucket)).keyCount()).isEqualTo(1);
        assertThat(read(nobody, "by-acl")).isEqualTo("text");
        assertFails(
                "400 InvalidRequest",
                () -> nobody.getObject(r -> r.bucket(bucket).key("by-acl").responseContentType("text/html")));
        s3.putPublicAccessBlock(r -> r.bucket(bucket)
                .publicAccessBlockConfiguration(c -> c.blockPublicAcls(true)
                        .ignorePublicAcls(true)
                        .blockPublicPolicy(true)
                        .restrictPublicBuckets(true)));
        assertFails(DENIED, () -> nobody.listObjectsV2(r -> r.bucket(bucket)));
        assertFails(DENIED, () -> read(nobody, "by-acl"));
        assertFails(DENIED, () -> s3.putBucketAcl(r -> r.bucket(bucket).acl("authenticated-read")));
        assertFails(DENIED, () -> govern(everyone));
    }

    @Test
    void theExpectedOwnerIsChecked() {
        s3.listObjectsV2(r -> r.bucket(bucket).expectedBucketOwner(Users.FIRST));
        assertFails(DENIED, () -> s3.listObjectsV2(r -> r.bucket(bucket).expectedBucketOwner("guest")));
    }
}
