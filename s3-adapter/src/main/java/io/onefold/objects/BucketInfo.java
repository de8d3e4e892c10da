package io.onefold.objects;

import java.time.Instant;

/** A bucket at one moment. Only Onefold implements this interface. */
public interface BucketInfo {

    /** The bucket's name. */
    String name();

    /** When it was made, to the millisecond. */
    Instant created();

    /** The user who owns it. */
    String owner();

    /** The exact number of its current objects. */
    long objectCount();

    /** The number of its other versions, delete markers included. */
    long versionCount();

    /** The sum of all its versions' sizes as they were given, before deduplication. */
    long sizeBytes();

    /** The same for the parts of its unfinished uploads. */
    long uploadBytes();
}
