package io.onefold.server.internal.cluster.net;

import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the services' handlers, each request on a platform thread, within its lane's budget. */
final class Handlers {
    private static final Logger LOG = LoggerFactory.getLogger(Handlers.class);
    private static final ThreadLocal<Lane> SERVING = new ThreadLocal<>();

    private final Limits limits;
    private final Map<Service, Network.Handler> handlers = new ConcurrentHashMap<>();
    private final Map<Lane, Budget> budgets = new ConcurrentHashMap<>();
    private final Complaints complaints = new Complaints();
    private final ExecutorService threads;

    Handlers(Limits limits, ExecutorService threads) {
        this.limits = limits;
        this.threads = threads;
    }

    /** The lane for a call that this thread makes. */
    static Lane laneFor(Service service) {
        Lane serving = SERVING.get();
        return serving == null ? new Lane(service, 0) : serving.nested(service);
    }

    void serve(Service service, Network.Handler handler) {
        handlers.put(service, handler);
    }

    Budget budget(Lane lane) {
        return budgets.computeIfAbsent(lane, any -> new Budget(limits.handlers(), limits.handledBytes()));
    }

    /** Answers a request for which there is room in the lane's budget, and releases that room. */
    void start(Lane lane, Frame request, Consumer<Frame> answered) {
        Consumer<Frame> finish = reply -> {
            budget(lane).release(request.payload().length());
            answered.accept(reply);
        };
        try {
            threads.execute(() -> finish.accept(answer(lane, request)));
        } catch (RejectedExecutionException e) {
            finish.accept(Frame.failure(request.id(), "it is stopping"));
        }
    }

    private Frame answer(Lane lane, Frame request) {
        Network.Handler handler = handlers.get(lane.service());
        if (handler == null) {
            return Frame.failure(request.id(), "it does not serve " + lane.service() + " yet");
        }
        SERVING.set(lane);
        try {
            Bytes reply = handler.answer(request.payload());
            if (reply.length() > Network.MAX_MESSAGE_BYTES) {
                throw new IllegalStateException("a reply of " + reply.length() + " bytes is too long");
            }
            return new Frame(Frame.REPLY, request.id(), reply);
        } catch (IOException e) {
            return Frame.failure(request.id(), Objects.requireNonNullElse(e.getMessage(), e.toString()));
        } catch (RuntimeException | Error e) {
            if (complaints.isDue(lane.service())) {
                LOG.error("A {} request from another node failed", lane.service(), e);
            }
            return Frame.failure(request.id(), e.toString());
        } finally {
            SERVING.remove();
        }
    }
}
