package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteMarkerEntry;
import software.amazon.awssdk.services.s3.model.DeleteObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.GetObjectAttributesResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Versions, their locks and tags, and a bucket's lifecycle and quota, as the SDK sees them. */
@SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
class VersionCallsTest extends SharedServerTestBase {
    private static final Instant LATER = Instant.parse("2999-01-01T00:00:00.123Z");

    @BeforeEach
    void lock() {
        s3.putBucketVersioning(r -> r.bucket(bucket).versioningConfiguration(v -> v.status("Enabled")));
        s3.putObjectLockConfiguration(
                r -> r.bucket(bucket).objectLockConfiguration(c -> c.objectLockEnabled("Enabled")));
    }

    @Test
    void aDeletedObjectIsRestoredByACopyOfItsVersion() throws IOException {
        String version = put(s3, "key", "text");
        DeleteObjectResponse deleted = s3.deleteObject(r -> r.bucket(bucket).key("key"));
        assertThat(deleted.deleteMarker()).isTrue();
        for (String query : List.of("", "?versionId=" + deleted.versionId())) {
            RawConnection.Reply reply = server.send(raw("GET", "/key" + query));
            assertThat(reply.outcome()).isEqualTo(query.isEmpty() ? "404 NoSuchKey" : "405 MethodNotAllowed");
            assertThat(reply.headers())
                    .containsEntry("x-amz-delete-marker", "true")
                    .containsEntry("x-amz-version-id", deleted.versionId());
        }
        CopyObjectResponse copy = s3.copyObject(r -> r.sourceBucket(bucket)
                .sourceKey("key")
                .sourceVersionId(version)
                .destinationBucket(bucket)
                .destinationKey("key"));
        assertThat(copy.copySourceVersionId()).isEqualTo(version);
        ListObjectVersionsResponse listed = s3.listObjectVersions(r -> r.bucket(bucket));
        assertThat(listed.versions())
                .map(each -> each.versionId() + each.isLatest())
                .containsExactly(copy.versionId() + true, version + false);
        assertThat(listed.deleteMarkers()).map(DeleteMarkerEntry::versionId).containsExactly(deleted.versionId());
    }

    @Test
    void bypassingGovernanceIsAPermissionOfItsOwn() {
        String version = s3.putObject(
                        r -> r.bucket(bucket)
                                .key("key")
                                .objectLockMode("GOVERNANCE")
                                .objectLockRetainUntilDate(LATER),
                        RequestBody.empty())
                .versionId();
        assertThat(s3.headObject(r -> r.bucket(bucket).key("key")).objectLockRetainUntilDate())
                .isEqualTo(LATER);
        assertFails(
                DENIED, () -> s3.deleteObject(r -> r.bucket(bucket).key("key").versionId(version)));
        Runnable bypass = () -> guest.deleteObject(
                r -> r.bucket(bucket).key("key").versionId(version).bypassGovernanceRetention(true));
        govern(allowGuest("DeleteObjectVersion GetObject PutObject"));
        assertFails(DENIED, bypass::run);
        assertThat(guest.headObject(r -> r.bucket(bucket).key("key")).objectLockMode())
                .isNull();
        assertFails(
                DENIED,
                () -> guest.putObject(
                        r -> r.bucket(bucket).key("stuck").objectLockLegalHoldStatus("ON"), RequestBody.empty()));
        govern(allowGuest("DeleteObjectVersion BypassGovernanceRetention"));
        bypass.run();
        assertThat(s3.listObjectVersions(r -> r.bucket(bucket)).versions()).isEmpty();
    }

    @Test
    void complianceAndHoldsBindTheOwner() {
        String retained = put(s3, "key", "retained");
        s3.putObjectRetention(r -> r.bucket(bucket)
                .key("key")
                .retention(kept -> kept.mode("COMPLIANCE").retainUntilDate(LATER)));
        assertFails(
                DENIED,
                () -> s3.putObjectRetention(
                        r -> r.bucket(bucket).key("key").retention(kept -> {}).bypassGovernanceRetention(true)));
        String held = put(s3, "key", "held");
        s3.putObjectLegalHold(r -> r.bucket(bucket).key("key").legalHold(hold -> hold.status("ON")));
        DeleteObjectsResponse batch = s3.deleteObjects(r -> r.bucket(bucket)
                .bypassGovernanceRetention(true)
                .delete(d -> d.objects(
                        o -> o.key("key").versionId(retained), o -> o.key("key").versionId(held))));
        assertThat(batch.errors())
                .map(error -> error.versionId() + error.code())
                .containsExactly(retained + "AccessDenied", held + "AccessDenied");
        assertThat(s3.getObjectRetention(r -> r.bucket(bucket).key("key").versionId(retained))
                        .retention()
                        .retainUntilDate())
                .isEqualTo(LATER);
    }

    @Test
    void tagsBelongToAVersionAndChangeNothingElse() {
        String first = s3.putObject(r -> r.bucket(bucket).key("key").tagging("a%20b=%C3%A9&empty"), RequestBody.empty())
                .versionId();
        s3.copyObject(r -> r.sourceBucket(bucket)
                .sourceKey("key")
                .destinationBucket(bucket)
                .destinationKey("copy"));
        put(s3, "key", "second");
        HeadObjectResponse before = s3.headObject(r -> r.bucket(bucket).key("key"));
        s3.putObjectTagging(r -> r.bucket(bucket)
                .key("key")
                .tagging(t -> t.tagSet(tag -> tag.key("<k>").value("&"))));
        assertThat(tags("key", first)).containsExactly("a b=é", "empty=").isEqualTo(tags("copy", null));
        assertThat(tags("key", null)).containsExactly("<k>=&");
        HeadObjectResponse after = s3.headObject(r -> r.bucket(bucket).key("key"));
        assertThat(List.of(after.versionId(), after.eTag(), after.lastModified()))
                .isEqualTo(List.of(before.versionId(), before.eTag(), before.lastModified()));
        assertFails(
                "400 InvalidTag",
                () -> s3.putObject(r -> r.bucket(bucket).key("key").tagging("a=1&a=2"), RequestBody.empty()));
    }

    private List<String> tags(String key, String versionId) {
        return s3.getObjectTagging(r -> r.bucket(bucket).key(key).versionId(versionId)).tagSet().stream()
                .map(tag -> tag.key() + "=" + tag.value())
                .toList();
    }

    @Test
    void lifecycleRulesComeBackAsTheyWereGivenAndAreApplied() throws IOException {
        Instant past = Instant.parse("2020-01-01T00:00:00Z");
        List<LifecycleRule> rules = List.of(
                LifecycleRule.builder()
                        .id("old logs")
                        .status("Enabled")
                        .filter(f -> f.and(and -> and.prefix("log")
                                .tags(tag -> tag.key("a").value("b"))
                                .objectSizeLessThan(9L)))
                        .expiration(e -> e.date(past))
                        .noncurrentVersionExpiration(e -> e.noncurrentDays(3).newerNoncurrentVersions(2))
                        .build(),
                LifecycleRule.builder()
                        .id("uploads")
                        .status("Enabled")
                        .filter(f -> f.prefix(""))
                        .abortIncompleteMultipartUpload(abort -> abort.daysAfterInitiation(7))
                        .build());
        s3.putBucketLifecycleConfiguration(r -> r.bucket(bucket).lifecycleConfiguration(c -> c.rules(rules)));
        assertThat(s3.getBucketLifecycleConfiguration(r -> r.bucket(bucket)).rules())
                .isEqualTo(rules);
        assertThat(s3.putObject(r -> r.bucket(bucket).key("log1").tagging("a=b"), RequestBody.empty())
                        .expiration())
                .isEqualTo("expiry-date=\"Wed, 01 Jan 2020 00:00:00 GMT\", rule-id=\"old%20logs\"");
        put(s3, "log2", "untagged");
        assertThat(s3.createMultipartUpload(r -> r.bucket(bucket).key("key")).abortRuleId())
                .isEqualTo("uploads");
        server.objects.expire();
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents())
                .map(S3Object::key)
                .containsExactly("log2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "<Filter>logs/</Filter>",
                "<Filter><Suffix>.log</Suffix></Filter>",
                "<Filter/><Prefix>a</Prefix>",
                "<Filter><And>logs/</And></Filter>",
                "<Filter><And><Prefix>a</Prefix><Prefix>b</Prefix></And></Filter>"
            })
    void aFilterThatIsNotUnderstoodNeverCoversEverything(String filter) throws IOException {
        String rule = "<Rule><Status>Enabled</Status>" + filter + "<Expiration><Days>1</Days></Expiration></Rule>";
        assertThat(server.send(raw("PUT", "?lifecycle")
                                .body("<LifecycleConfiguration>" + rule + "</LifecycleConfiguration>"))
                        .outcome())
                .isEqualTo("400 MalformedXML");
    }

    @Test
    void aQuotaRefusesTheWriteThatWouldPassIt() throws IOException {
        server.objects.configure(bucket, settings -> settings.withQuota(5));
        put(s3, "key", "123");
        assertFails("403 QuotaExceeded", () -> put(s3, "key", "456"));
    }

    @Test
    void attributesDescribeThePartsInPages() {
        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key("key").checksumAlgorithm("SHA256"))
                .uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        for (int number : List.of(2, 5)) {
            UploadPartResponse part = s3.uploadPart(
                    r -> r.bucket(bucket)
                            .key("key")
                            .uploadId(id)
                            .partNumber(number)
                            .checksumAlgorithm("SHA256"),
                    RequestBody.fromBytes(new byte[number == 2 ? 5 << 20 : 7]));
            parts.add(CompletedPart.builder()
                    .partNumber(number)
                    .eTag(part.eTag())
                    .checksumSHA256(part.checksumSHA256())
                    .build());
        }
        CompleteMultipartUploadResponse done = s3.completeMultipartUpload(
                r -> r.bucket(bucket).key("key").uploadId(id).multipartUpload(u -> u.parts(parts)));
        GetObjectAttributesResponse got = s3.getObjectAttributes(r -> r.bucket(bucket)
                .key("key")
                .partNumberMarker(1)
                .maxParts(1)
                .objectAttributesWithStrings("ETag", "Checksum", "ObjectParts", "ObjectSize"));
        assertThat(List.of('"' + got.eTag() + '"', got.checksum().checksumSHA256(), got.versionId()))
                .containsExactly(done.eTag(), done.checksumSHA256(), done.versionId());
        assertThat(got.objectSize()).isEqualTo((5 << 20) + 7);
        assertThat(got.objectParts().totalPartsCount()).isEqualTo(2);
        assertThat(got.objectParts().parts())
                .map(part -> part.size() + part.checksumSHA256())
                .containsExactly(7 + parts.getLast().checksumSHA256());
    }
}
