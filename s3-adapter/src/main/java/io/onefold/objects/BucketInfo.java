package io.onefold.objects;

import java.time.Instant;

/** A bucket at one moment. Only Onefold implements this interface. */
public interface BucketInfo {

    /** The bucket's name. */
    String name();

    /** When it was made, to the millisecond. */
    Instant created();

    /** The exact number of its objects. */
    long objectCount();

    /** The sum of its objects' sizes as they were given, before deduplication. Unfinished uploads do not count. */
    long sizeBytes();
}
