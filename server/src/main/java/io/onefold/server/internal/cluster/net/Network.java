package io.onefold.server.internal.cluster.net;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Requests and their replies. One may be lost, late or repeated, and any two may overtake each other. */
public interface Network {
    /** The most that a request or a reply may hold. */
    int MAX_MESSAGE_BYTES = 16 << 20;

    /** What a request is for. The codes are part of the protocol. */
    enum Service {
        RAFT(1),
        MEMBERSHIP(2),
        STORAGE(3),
        OBJECTS(4),
        FINGERPRINTS(5),
        COLLECTIVES(6),
        ENTRANCE(7);

        final int code;

        Service(int code) {
            this.code = code;
        }
    }

    /** Answers a request on a thread of its own, on which it may block and make calls. */
    interface Handler {
        Bytes answer(Bytes request) throws IOException;
    }

    /**
     * Sends a request to the node at {@code address}, which is HOST:PORT, and blocks while too much is waiting to be sent
     * there, but not past the deadline. The bytes must not change afterwards. If there is no reply, because the node cannot
     * be reached, the deadline passes or the handler throws, the result fails with {@link
     * io.onefold.core.StoreUnavailableException}. It may complete on a socket's thread, so what is chained to it must not block.
     */
    CompletableFuture<Bytes> call(String address, Service service, Bytes request, Duration deadline);

    /** Until a service has a handler, calls to it fail. */
    void serve(Service service, Handler handler);
}
