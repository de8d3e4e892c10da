package io.onefold.core.internal.storage;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The names from which blocks are reached. */
public interface Roots {

    Optional<Address> get(String name) throws IOException;

    /** Up to {@code limit} names that start with {@code prefix} and come after {@code after}, in UTF-8 order. */
    List<String> list(String prefix, String after, int limit) throws IOException;

    /**
     * Stores {@code carried} as {@link Packs#append} does and then, if every root is as expected, changes them all. The
     * blocks come along so that a small commit costs one sync.
     */
    boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried) throws IOException;

    /** The same, for a storage that must look at the sessions again at the last moment, since it collects elsewhere too. */
    default boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried, Writers writers)
            throws IOException {
        return compareAndSet(changes, carried);
    }

    /** The sessions that a commit speaks for. */
    interface Writers {
        void requireEpoch() throws SessionExpiredException;
    }
}
