package io.onefold.s3;

import java.net.InetAddress;
import java.util.Optional;

/** What one request changed, or tried to, for an {@linkplain S3ServerBuilder#audit audit log}. Only Onefold implements this interface. */
public interface AuditEvent {
    /** As in the response's {@code x-amz-request-id}. */
    String requestId();

    /** Who signed the request; empty for an anonymous one. */
    String user();

    /** The other end of the connection, which may be a proxy. */
    InetAddress address();

    /** S3's name for the call, such as {@code DeleteObject}. */
    String call();

    /** The bucket that it names. */
    String bucket();

    /** Empty for a call on a bucket. */
    String key();

    /** The version that the request names, or empty. */
    String versionId();

    /** What a copy reads, as {@code BUCKET/KEY} and perhaps {@code ?versionId=ID}; empty for other calls. */
    String source();

    /** S3's code for why it failed, if it did. */
    Optional<String> errorCode();
}
