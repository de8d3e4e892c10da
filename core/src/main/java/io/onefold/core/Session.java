package io.onefold.core;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A unit of work on blobs, blocks and roots, for building structures of one's own on a store.
 *
 * <p>A root is a name for a block. What the roots reach, through references, is kept; the rest is garbage. A session
 * keeps alive whatever it wrote or reached through a root until it is closed, so keep it open while using any
 * {@link Blob} or {@link Address} that came from it, and no longer than that. A session that keeps a
 * collection waiting {@linkplain #renew expires}.
 *
 * <p>What a session writes can be read at once, and is durable after {@link #commit}. One thread at a time may write;
 * any number may read. Only Onefold implements this interface.
 */
public interface Session extends AutoCloseable {

    /** Starts a blob. */
    BlobOutput newBlob();

    /** Joins blobs, without reading or storing their data. */
    Blob concat(List<Blob> blobs) throws IOException;

    /** A range of a blob as a blob. Only the two blocks at its edges are read and stored again. */
    Blob slice(Blob blob, long offset, long length) throws IOException;

    /**
     * Reads a range of a blob. Close the result before the session.
     *
     * @throws IndexOutOfBoundsException if the range is not inside the blob
     */
    BlobInput read(Blob blob, long offset, long length) throws IOException;

    /**
     * Checks that a blob can be read, as far as damage is known. It reads only the blob's tree, and blocks in damaged packs.
     *
     * @throws CorruptDataException if it cannot
     */
    void check(Blob blob) throws IOException;

    /** Like {@link #check}, but reads every block and checks its fingerprint. */
    void verify(Blob blob) throws IOException;

    /**
     * Writes a block of metadata. These are packed apart from blobs, since they die sooner. Each of its references must
     * be durable already, or come from a session that takes part in the commit.
     */
    Address write(Block block) throws IOException;

    /** Reads blocks that {@link #write} wrote, in one batch, and returns them in the order asked for. */
    List<Block> read(List<Address> addresses) throws IOException;

    /** The block that a root names now. */
    Optional<Address> root(String name) throws IOException;

    /**
     * Does the slow part of a commit ahead of it: afterwards under 1 MiB of this session's data is left to sync. Call it
     * before handing the session to a thread that commits for many.
     */
    void prepare() throws IOException;

    /**
     * Lets go of what this session has only looked at, and keeps what it wrote and the blobs that it read, sliced or joined.
     *
     * <p>A collection waits a while for the sessions that are older than it, and then they expire. Their streams go on, but
     * until they are renewed, committing or using anything else fails with {@link SessionExpiredException}. So call this
     * after a slow stream, and then look up again whatever the commit depends on.
     */
    void renew();

    /** Like {@link #commit(List, Collection)}, for this session alone. */
    default boolean commit(List<RootChange> changes) throws IOException {
        return commit(changes, List.of());
    }

    /**
     * Makes all that this session and {@code others} wrote durable, and then changes the roots, all or none. Concurrent
     * commits share one sync, and the sessions stay usable.
     *
     * <p>If this throws, the roots are unchanged for now, though a crash before the next commit may still reveal the
     * change, whole. Write the data again in new sessions.
     *
     * @return false, with no root changed, if any did not have its expected value
     */
    boolean commit(List<RootChange> changes, Collection<Session> others) throws IOException;

    /** Ends the session, and drops what it did not commit. */
    @Override
    void close();
}
