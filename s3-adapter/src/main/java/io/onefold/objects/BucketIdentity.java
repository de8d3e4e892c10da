package io.onefold.objects;

import java.time.Instant;

/** What never changes about a bucket. Only Onefold implements this interface. */
public interface BucketIdentity {
    /** The bucket's name. */
    String name();

    /** When it was made, to the millisecond. */
    Instant created();

    /** The user who owns it. */
    String owner();
}
