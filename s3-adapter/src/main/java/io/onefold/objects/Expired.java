package io.onefold.objects;

/**
 * One deletion that a lifecycle rule has made.
 *
 * @param versionId the version or delete marker that is gone for good; empty if the current object was deleted, which in a bucket
 *     with versioning adds a marker
 * @param uploadId the upload that was aborted, or empty
 */
public record Expired(String bucket, String key, String versionId, String uploadId) {}
