package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** A network within one process, on which a node can be switched off or made to answer nothing. */
final class LoopbackNetwork {
    private final Map<String, Map<Network.Service, Network.Handler>> nodes = new ConcurrentHashMap<>();
    private final Set<String> deaf = ConcurrentHashMap.newKeySet();
    private final LongAdder bytes = new LongAdder();
    private final Clockwork clock;

    LoopbackNetwork(Clockwork clock) {
        this.clock = clock;
    }

    void detach(String address) {
        nodes.remove(address);
    }

    /** It still answers the leader's pings, so it is never declared down. */
    void ignoreStorageCalls(String address) {
        deaf.add(address);
    }

    /** Between different nodes, so far. */
    long bytes() {
        return bytes.sum();
    }

    Network attach(String self) {
        Map<Network.Service, Network.Handler> handlers = new ConcurrentHashMap<>();
        nodes.put(self, handlers);
        deaf.remove(self);
        return new Network() {
            @Override
            public CompletableFuture<Bytes> call(String address, Service service, Bytes request, Duration deadline) {
                return clock.submit("call", () -> {
                    Handler handler = nodes.getOrDefault(address, Map.of()).get(service);
                    if (service == Service.STORAGE && deaf.contains(address)) {
                        clock.sleep(deadline);
                        handler = null;
                    }
                    if (handler == null || !handlers.equals(nodes.get(self))) {
                        throw new StoreUnavailableException(address + " cannot be reached");
                    }
                    Bytes reply = handler.answer(request);
                    bytes.add(address.equals(self) ? 0 : request.length() + reply.length());
                    return reply;
                });
            }

            @Override
            public void serve(Service service, Handler handler) {
                handlers.put(service, handler);
            }
        };
    }
}
