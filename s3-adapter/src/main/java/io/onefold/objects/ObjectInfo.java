package io.onefold.objects;

import java.time.Instant;
import java.util.Optional;

/** What is known of an object, apart from its bytes. Only Onefold implements this interface. */
public interface ObjectInfo {

    /** The id of the one version of a key that was written while versioning was not enabled. */
    String NULL_VERSION = "null";

    /** The storage class of a version whose data has not moved. */
    String STANDARD = "STANDARD";

    /** The object's key. */
    String key();

    /** The id of this version. */
    String versionId();

    /** Whether this only says that the key was deleted. A marker has no bytes, and its ETag is empty. */
    boolean isDeleteMarker();

    /** Its owner, tags and lock. */
    ObjectSettings settings();

    /** Whether it is encrypted with a {@link CustomerKey}. Its ETag is then not its MD5. */
    boolean needsCustomerKey();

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

    /** {@code STANDARD}, or the class of the {@link Transition} that has moved its data to the cloud tier. */
    String storageClass();

    /** Whether its data is in this store, as is that of a moved version once it has been restored. It can be read either way. */
    boolean isLocal();

    /** Until when a {@linkplain ObjectStore#restore restore} keeps it local, or will once it has finished. */
    Optional<Instant> restoredUntil();
}
