package io.onefold.objects.internal.table;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;

/** A durable sorted table with snapshots and serializable transactions. It is safe for many threads. */
public interface Table extends AutoCloseable {
    /** The name of the root that holds the table. */
    String ROOT = "objects";

    interface Work<A, T> {
        T apply(A argument) throws IOException;
    }

    /** Opens the table of one machine, and replays its log. Nothing is written to a store before the first change. */
    static Table open(Onefold store, TableSettings settings) throws IOException {
        return LocalTable.open(store, settings);
    }

    static OnefoldException closedException() {
        return new OnefoldException("the object store is closed");
    }

    /** A session on the table's store, for {@link #view} and {@link #write}. */
    Session session() throws IOException;

    /** The table as it is now. Taking the session makes sure that it is older than the snapshot, which it protects. */
    View view(Session session) throws IOException;

    /** Runs {@code work} in a session of its own, and again in another if that one expires. */
    default <T> T withSession(Work<Session, T> work) throws IOException {
        return Sessions.retrying(() -> {
            try (Session session = session()) {
                return work.apply(session);
            }
        });
    }

    /** Runs {@code work} on a snapshot. Its result must name no block, since nothing keeps that afterwards. */
    default <T> T read(Work<View, T> work) throws IOException {
        return withSession(session -> work.apply(view(session)));
    }

    /** Like {@link #read}, for a check that a write will repeat: unless it throws, its snapshot may be a little old. */
    default <T> T glance(Work<View, T> work) throws IOException {
        return read(work);
    }

    /** The table as it is now, from {@code from} to some key after it that is not past {@code limit}. */
    Slice slice(Session session, NodeCache cache, byte[] from, byte[] limit) throws IOException;

    /** Refuses a write to a store that has lost too many folders, so that no body is read in vain. */
    void requireWritable() throws ObjectStoreException;

    boolean isEncrypted();

    /** Like {@link #write(Operation)}, but an operation that changes nothing in a snapshot only counts as a read. */
    <T> T writeIfChanged(Operation<T> operation) throws IOException;

    /** Like {@link #write(Session, Operation)}, for an operation that brings no data. */
    default <T> T write(Operation<T> operation) throws IOException {
        try (Session session = session()) {
            return write(session, operation);
        }
    }

    /**
     * Runs an operation as if nothing else ran, and returns once its changes are durable.
     *
     * @param session it may have expired, and is renewed, so it must have written or pinned each block that the changes
     *     refer to, unless they take that from their transaction
     */
    <T> T write(Session session, Operation<T> operation) throws IOException;

    /** Merges all that is committed into the tree, so that what was deleted or replaced is no longer referred to. */
    void mergeAll() throws IOException;

    @Override
    void close();
}
