package io.onefold.objects;

import java.time.Instant;
import java.util.Optional;

/** One part of a multipart upload. Only Onefold implements this interface. */
public interface PartInfo {

    /** The part's number, from 1 to {@link Limits#MAX_PARTS}. */
    int number();

    /** Its length. */
    long sizeBytes();

    /** Its MD5 in hex, without quotes. */
    String etag();

    /** When it was written, to the millisecond. */
    Instant lastModified();

    /** Its checksum, if it or its upload asked for one. */
    Optional<Checksum> checksum();
}
