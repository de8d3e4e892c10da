package io.onefold.objects;

import java.time.Instant;
import java.util.Optional;

/** An unfinished multipart upload. Only Onefold implements this interface. */
public interface UploadInfo {

    /** The key of the object to be. */
    String key();

    /** The upload's id, in hex digits. */
    String uploadId();

    /** When it was started, to the millisecond. */
    Instant initiated();

    /** The algorithm of its parts' checksums, if it was started with one. */
    Optional<ChecksumAlgorithm> checksumAlgorithm();

    /** How the parts' checksums will be joined; present exactly when the algorithm is. */
    Optional<ChecksumType> checksumType();

    /** The user who started it; empty for the bucket's owner. */
    String initiator();

    /** See {@link WriteOptions#withNote}. */
    String note();

    /** What the object will have. */
    ObjectSettings settings();

    /** Whether each part must come with the {@link CustomerKey} that the upload was started with. */
    boolean needsCustomerKey();
}
