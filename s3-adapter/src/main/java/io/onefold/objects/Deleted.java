package io.onefold.objects;

import java.util.Optional;

/** What came of a {@link Deletion}. Only Onefold implements this interface. */
public interface Deleted {
    /** The version or marker that was named, or else the object that was current; empty if there was none. */
    Optional<ObjectInfo> found();

    /** The delete marker that was added. */
    Optional<ObjectInfo> marker();

    /** Why nothing was done. */
    Optional<ObjectStoreException> refusal();
}
