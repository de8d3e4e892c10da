package io.onefold.objects;

/** A bucket at one moment. Only Onefold implements this interface. */
public interface BucketInfo extends BucketIdentity {

    /** The exact number of its current objects. */
    long objectCount();

    /** The number of its other versions, delete markers included. */
    long versionCount();

    /** The sum of all its versions' sizes as they were given, before deduplication. */
    long sizeBytes();

    /** The same for the parts of its unfinished uploads. */
    long uploadBytes();
}
