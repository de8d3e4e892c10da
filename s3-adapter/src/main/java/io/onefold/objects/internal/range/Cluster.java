package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * What a table needs of the node that it runs on, beyond the store. A method that cannot reach enough nodes throws {@link
 * io.onefold.core.StoreUnavailableException}.
 */
public interface Cluster {
    /** How a commit ended. Only the first changed anything. */
    enum Outcome {
        COMMITTED,
        ROOTS_CHANGED,
        STALE_TICKET
    }

    /** Answers another node on a thread of its own. It may block. */
    interface Handler {
        byte[] answer(byte[] request) throws IOException;
    }

    /** This run of this node. A restart gives it another name. */
    String self();

    /** The nodes that are up and not leaving, sorted, as far as this node has heard. */
    List<String> nodes();

    /** A hint for who does the chores. Two nodes may believe it at once. */
    boolean isLeader();

    /**
     * All the roots at one moment, as far as this node has heard, which never goes back. This does not block. A session that was
     * opened or renewed before the call keeps what they reach, until it expires.
     */
    Map<String, Address> roots();

    /** Returns once {@link #roots} shows every commit that ended anywhere before the call. Concurrent calls share the cost. */
    void catchUp() throws IOException;

    /**
     * Makes what a session wrote durable, and returns proof that collection has heard of all that it pins. With that, any node
     * may commit references to those blocks until the next collection begins, even after the session is closed.
     *
     * @throws io.onefold.core.SessionExpiredException as {@link Session#commit} does
     */
    byte[] ticket(Session session) throws IOException;

    /** Whether a commit with this ticket could still succeed, as far as this node has heard. If not, its session can take another. */
    boolean isFresh(byte[] ticket);

    /**
     * As {@link Session#commit}, and only if all the tickets are still good. A change from a value to the same one only guards.
     * Whatever the outcome, {@link #roots} afterwards shows the state that decided it, or a later one.
     */
    Outcome commit(Session session, List<RootChange> changes, List<byte[]> tickets) throws IOException;

    /**
     * Sends a request, of up to 8 MiB, to a node that may be this one. It is answered only once that node has heard all that this
     * one has, and the reverse holds when this returns. It may be lost, repeated, or arrive after this has thrown, which it does at
     * the deadline, as soon as the node is marked down or has restarted, and if the handler throws.
     */
    byte[] call(String node, byte[] request, Duration deadline) throws IOException;

    void serve(Handler handler);

    /** Time for deadlines. A simulation decides it, so use no other, and wait only in {@link #await} and for locks and futures. */
    long nanos();

    /** Waits until an event has come, and returns true, or until the time is over. */
    boolean await(CompletableFuture<?> event, Duration limit) throws IOException;

    /** Runs work on a thread of its own. */
    void start(String name, Runnable work);
}
