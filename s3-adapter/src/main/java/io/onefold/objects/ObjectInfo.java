package io.onefold.objects;

import java.time.Instant;
import java.util.Optional;

/** What is known of an object, apart from its bytes. Only Onefold implements this interface. */
public interface ObjectInfo {

    /** The object's key. */
    String key();

    /** Its length. */
    long sizeBytes();

    /** S3's ETag, without quotes: the MD5 in hex, or for a multipart object that of its parts' MD5s and {@code -N}. */
    String etag();

    /** When it was written, to the millisecond. */
    Instant lastModified();

    /** Its content headers and user metadata. */
    ObjectMetadata metadata();

    /** Its checksum, if it was written with one. */
    Optional<Checksum> checksum();

    /** The number of parts it was uploaded in, or 0 if it was not a multipart upload. */
    int partCount();
}
