package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.DeleteMarkerEntry;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.ObjectLockRetentionMode;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Versions and locks, where S3 servers are apt to hide a backup or to leave one unprotected. */
class PeerVersionFaultsTest extends ServerTestBase {
    @Test
    void aKeyFromBeforeVersioningLeavesTheListingWhenItIsDeleted() {
        put("k");
        setVersioning(BucketVersioningStatus.ENABLED);
        delete("k");

        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents()).isEmpty();
        assertThat(versions().versions())
                .map(ObjectVersion::versionId, ObjectVersion::isLatest)
                .containsExactly(tuple("null", false));
        assertThat(versions().deleteMarkers()).map(DeleteMarkerEntry::isLatest).containsExactly(true);
    }

    @Test
    void aPrefixWithOnlyDeletedKeysIsListedAmongVersionsAlone() {
        setVersioning(BucketVersioningStatus.ENABLED);
        put("monday/deep/k");
        String marker = delete("monday/deep/k");

        assertThat(s3.listObjectsV2(r -> r.bucket(bucket).delimiter("/")).commonPrefixes())
                .isEmpty();
        assertThat(s3.listObjectVersions(r -> r.bucket(bucket).delimiter("/")).commonPrefixes())
                .map(CommonPrefix::prefix)
                .containsExactly("monday/");

        deleteVersion("monday/deep/k", marker);
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket).delimiter("/")).commonPrefixes())
                .map(CommonPrefix::prefix)
                .containsExactly("monday/");
    }

    @Test
    void aRunOfDeletedKeysDoesNotEndAListing() {
        setVersioning(BucketVersioningStatus.ENABLED);
        List.of("a", "b", "z").forEach(this::put);
        for (String key : List.of("b/1", "b/2", "b/3", "c", "d", "zz")) {
            put(key);
            delete(key);
        }
        List<ListObjectsV2Response> pages =
                s3.listObjectsV2Paginator(r -> r.bucket(bucket).startAfter("a").maxKeys(1)).stream()
                        .toList();
        assertThat(pages)
                .hasSize(2)
                .flatMap(ListObjectsV2Response::contents)
                .map(S3Object::key)
                .containsExactly("b", "z");
    }

    @Test
    void theVersionsUnderAPrefixAreNotThoseOfItsParents() {
        setVersioning(BucketVersioningStatus.ENABLED);
        List.of("a", "a/", "a/b", "a/b/", "a/b/c", "a/bc").forEach(this::put);
        delete("a/b");

        ListObjectVersionsResponse page =
                s3.listObjectVersions(r -> r.bucket(bucket).prefix("a/b/").delimiter("/"));
        assertThat(page.versions()).map(ObjectVersion::key).containsExactly("a/b/", "a/b/c");
        assertThat(page.deleteMarkers()).isEmpty();
    }

    /** The next page is then asked for after a version that is gone. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void deletingEachPageOfVersionsAsItIsListedMissesNothing(int pageSize) {
        put("a");
        setVersioning(BucketVersioningStatus.ENABLED);
        List.of("a", "a", "b", "b", "c").forEach(this::put);
        setVersioning(BucketVersioningStatus.SUSPENDED);
        put("b");
        setVersioning(BucketVersioningStatus.ENABLED);
        put("b");
        List<String> listed =
                versions().versions().stream().map(ObjectVersion::versionId).toList();

        List<String> deleted = new ArrayList<>();
        for (ObjectVersion version : s3.listObjectVersionsPaginator(
                        r -> r.bucket(bucket).maxKeys(pageSize))
                .versions()) {
            deleteVersion(version.key(), version.versionId());
            deleted.add(version.versionId());
        }

        assertThat(deleted).hasSize(8).isEqualTo(listed);
        assertThat(versions().versions()).isEmpty();
    }

    @Test
    void whileVersioningIsSuspendedAnUploadReplacesTheOneDeleteMarker() {
        setVersioning(BucketVersioningStatus.ENABLED);
        String kept = put("k");
        setVersioning(BucketVersioningStatus.SUSPENDED);
        delete("k");
        delete("k");
        assertThat(versions().deleteMarkers()).map(DeleteMarkerEntry::versionId).containsExactly("null");

        uploadInParts("k");

        assertThat(get("k")).asString(UTF_8).isEqualTo("part");
        assertThat(versions().versions()).map(ObjectVersion::versionId).containsExactly("null", kept);
        assertThat(versions().deleteMarkers()).isEmpty();
    }

    @Test
    void aRetriedCompletionMakesNoSecondVersion() {
        setVersioning(BucketVersioningStatus.ENABLED);
        Runnable completion = uploadInParts("k");
        completion.run();
        assertThat(versions().versions()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2099-01-02T03:04:05Z",
                "2099-01-02T03:04:05.000Z",
                "2099-01-02T03:04:05.0000000Z",
                "2099-01-02T05:04:05+02:00"
            })
    void retentionIsReadWithNoNamespaceAndInEachFormOfDate(String date) throws IOException {
        enableLock();
        String version = put("k");
        String xml = "<Retention><Mode>COMPLIANCE</Mode><RetainUntilDate>" + date + "</RetainUntilDate></Retention>";

        // The second is a retry, which does not shorten it.
        for (int i = 0; i < 2; i++) {
            assertThat(server.send(raw("PUT", "/k?retention&versionId=" + version)
                                    .bodyWithMd5(xml))
                            .outcome())
                    .isEqualTo("200");
        }
        assertThat(s3.headObject(r -> r.bucket(bucket).key("k")).objectLockRetainUntilDate())
                .isEqualTo(Instant.parse("2099-01-02T03:04:05Z"));
    }

    @Test
    void defaultRetentionLocksCopiesAndUploadsButNothingOlder() {
        enableLock();
        put("older");
        s3.putObjectLockConfiguration(r -> r.bucket(bucket)
                .objectLockConfiguration(lock -> lock.objectLockEnabled("Enabled")
                        .rule(rule -> rule.defaultRetention(retention -> retention
                                .mode(ObjectLockRetentionMode.COMPLIANCE)
                                .days(1)))));
        s3.copyObject(r -> r.sourceBucket(bucket)
                .sourceKey("older")
                .destinationBucket(bucket)
                .destinationKey("copy"));
        uploadInParts("upload");
        List<ObjectIdentifier> all = versions().versions().stream()
                .map(version -> ObjectIdentifier.builder()
                        .key(version.key())
                        .versionId(version.versionId())
                        .build())
                .toList();

        DeleteObjectsResponse result = s3.deleteObjects(
                r -> r.bucket(bucket).bypassGovernanceRetention(true).delete(delete -> delete.objects(all)));

        assertThat(result.deleted()).map(DeletedObject::key).containsExactly("older");
        assertThat(result.errors())
                .map(S3Error::key, S3Error::code)
                .containsExactly(tuple("copy", "AccessDenied"), tuple("upload", "AccessDenied"));
        assertThat(get("copy")).asString(UTF_8).isEqualTo("older");
    }

    @Test
    void aRetriedDeleteOfAVersionTakesNoOther() {
        setVersioning(BucketVersioningStatus.ENABLED);
        List<String> ids = Stream.of("k", "k").map(this::put).toList();

        deleteVersion("k", ids.getLast());
        deleteVersion("k", ids.getLast());

        assertThat(versions().versions()).map(ObjectVersion::versionId).containsExactly(ids.getFirst());
        assertThat(versions().deleteMarkers()).isEmpty();
        assertFails(
                "404 NoSuchVersion",
                () -> s3.getObjectAsBytes(r -> r.bucket(bucket).key("k").versionId(ids.getLast())));
    }

    private void setVersioning(BucketVersioningStatus status) {
        s3.putBucketVersioning(r -> r.bucket(bucket).versioningConfiguration(versioning -> versioning.status(status)));
    }

    private void enableLock() {
        bucket += "-locked";
        s3.createBucket(r -> r.bucket(bucket).objectLockEnabledForBucket(true));
    }

    private String put(String key) {
        return s3.putObject(r -> r.bucket(bucket).key(key), RequestBody.fromString(key))
                .versionId();
    }

    private String delete(String key) {
        return s3.deleteObject(r -> r.bucket(bucket).key(key)).versionId();
    }

    private void deleteVersion(String key, String versionId) {
        s3.deleteObject(r -> r.bucket(bucket).key(key).versionId(versionId));
    }

    private ListObjectVersionsResponse versions() {
        return s3.listObjectVersions(r -> r.bucket(bucket));
    }

    /** Completes an upload, and returns what sends the completion again. */
    private Runnable uploadInParts(String key) {
        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key(key)).uploadId();
        String etag = s3.uploadPart(
                        r -> r.bucket(bucket).key(key).uploadId(id).partNumber(1), RequestBody.fromString("part"))
                .eTag();
        CompletedPart part = CompletedPart.builder().partNumber(1).eTag(etag).build();
        Runnable completion = () -> s3.completeMultipartUpload(
                r -> r.bucket(bucket).key(key).uploadId(id).multipartUpload(upload -> upload.parts(part)));
        completion.run();
        return completion;
    }
}
