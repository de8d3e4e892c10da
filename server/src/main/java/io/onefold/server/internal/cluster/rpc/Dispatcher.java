package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.work.Barrier;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the calls that reach this node. */
public final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private record Route(Op op, Handler handler) {}

    private final Control control;
    private final Network network;
    private final Map<Integer, Route> routes = new ConcurrentHashMap<>();
    private final ReentrantReadWriteLock open = new ReentrantReadWriteLock();
    private volatile boolean closed;

    /** Every handler must bear a call that is repeated, or that comes after its sender has given up. */
    public interface Handler {
        void answer(Request request, ByteSink reply) throws IOException;
    }

    public Dispatcher(Control control, Network network) {
        this.control = control;
        this.network = network;
    }

    public void serve(Op op, Handler handler) {
        routes.put(op.code, new Route(op, handler));
        network.serve(op.service, this::answer);
    }

    private Bytes answer(Bytes message) {
        // Not by lock(), which would queue behind a close that waits for a handler which has called this node.
        boolean entered = !closed && open.readLock().tryLock();
        try {
            if (!entered || closed) {
                throw new StoreUnavailableException("the node is stopping");
            }
            return route(new ByteSource(message));
        } catch (IOException | RuntimeException e) {
            if (!(e instanceof OnefoldException)) {
                LOG.warn("A call from another node failed", e);
            }
            return Failure.write(new ByteSink(), e).view();
        } finally {
            if (entered) {
                open.readLock().unlock();
            }
        }
    }

    private Bytes route(ByteSource message) throws IOException {
        Route route = routes.get(message.u8());
        if (route == null || !message.id().equals(control.self())) {
            throw new StoreUnavailableException("the node that the call is for is not running at this address");
        }
        long mapVersion = message.varint();
        long version = message.varint();
        control.replica().requireFollowing();
        if ((route.op.needs == Op.Needs.MAP && control.layout().version() < mapVersion)
                || (route.op.needs == Op.Needs.ALL && control.state().version() < version)) {
            control.latest();
        }
        ByteSink reply = new ByteSink().u8(0);
        route.handler.answer(new Request(mapVersion, message), reply);
        return reply.view();
    }

    /** Refuses new calls, and waits for those under way. */
    public void close() {
        closed = true;
        Barrier.pass(open.writeLock());
    }
}
