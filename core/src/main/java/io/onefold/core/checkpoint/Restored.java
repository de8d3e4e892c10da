package io.onefold.core.checkpoint;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** One rank's state, as it was dumped. Only Onefold implements this interface. */
public interface Restored {
    /** The buffers, each ready to be read. There are none if the state went to a file. */
    List<ByteBuffer> buffers();

    /** The size of the state. */
    long sizeBytes();

    /** How many copies of chunks and manifests the ranks found missing, each counting those of its own state. */
    long missingCopies();

    /** Why the missing copies could not be made again, if so. The state is whole all the same, but the collectives are aborted. */
    Optional<String> healingFailure();
}
