package io.onefold.objects;

/** An entry in a listing of versions. Only Onefold implements this interface. */
public interface Version {
    /** The version or delete marker. */
    ObjectInfo info();

    /** Whether it is the newest of its key. */
    boolean isLatest();
}
