package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.internal.session.Sessions;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Holds the table's current state, and changes it one commit at a time. Readers see a state only once it is durable. */
final class TableRoot {
    static final String NAME = Table.ROOT;

    /** Fair, so that a busy sequencer cannot keep the merger out. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private @Nullable Address address;
    private volatile TableState state;
    private volatile boolean inDoubt;

    interface Update {
        /** The next state, or null to commit nothing. */
        @Nullable
        TableState apply(TableState current) throws IOException;
    }

    TableRoot(Session session) throws IOException {
        address = session.root(NAME).orElse(null);
        state = address == null ? TableState.EMPTY : TableState.read(session, address);
    }

    /** Open the session that will read this state first: the session is what keeps its blocks from collection. */
    TableState state() {
        return state;
    }

    /** Whether the last commit failed, so that a crash could still reveal it. */
    boolean isInDoubt() {
        return inDoubt;
    }

    /**
     * Commits an update together with {@code others}, which the update may still add to. A failure changes nothing.
     *
     * <p>The sessions are renewed, so all that the next state refers to must be pinned by one of them or belong to the
     * current state, which the root keeps while the lock is held. Keep {@code session} open until this returns: it pins the
     * old state for the readers who take that after the stored root has changed.
     */
    void commit(Session session, Collection<Session> others, Update update) throws IOException {
        lock.lock();
        try {
            TableState next = update.apply(state);
            if (next == null) {
                return;
            }
            Address target = Sessions.writeOverKept(session, next.toBlock());
            inDoubt = true;
            boolean applied = Sessions.retrying(() -> {
                session.renew();
                others.forEach(Session::renew);
                return session.commit(List.of(new RootChange(NAME, address, target)), others);
            });
            inDoubt = false;
            if (!applied) {
                throw new OnefoldException(
                        "something else changed the root '" + NAME + "'; open the object store again");
            }
            address = target;
            state = next;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Sets the active log aside for a merge and starts a new one, unless one is set aside already. The table holds the
     * same entries either way, so the stored root can wait for the next commit.
     */
    void freeze() {
        lock.lock();
        try {
            TableState current = state;
            if (current.frozen().isEmpty()) {
                state = new TableState(current.tree(), current.runs(), current.active(), MetadataLog.EMPTY);
            }
        } finally {
            lock.unlock();
        }
    }
}
