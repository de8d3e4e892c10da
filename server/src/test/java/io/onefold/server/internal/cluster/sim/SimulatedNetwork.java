package io.onefold.server.internal.cluster.sim;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** A network on which messages are lost, late, repeated and reordered, and links are cut. */
final class SimulatedNetwork {
    private static final int JOB = 40;
    private static final long USUAL_NANOS = 1_000_000;

    private record Port(Timeline.Life life, Map<Network.Service, Network.Handler> handlers, Set<Exchange> open) {}

    private final World world;
    private final Map<String, Port> ports = new HashMap<>();
    private final List<BiPredicate<String, String>> cuts = new ArrayList<>();
    private final Set<String> powerless = new HashSet<>();

    SimulatedNetwork(World world) {
        this.world = world;
    }

    /** Cuts the links for which the test holds in either direction, for a while. */
    void cut(BiPredicate<String, String> test, Duration length) {
        cuts.add(test);
        world.sleep(length);
        cuts.remove(test);
    }

    /** Its port no longer even refuses. */
    void switchOff(String address) {
        powerless.add(address);
    }

    boolean joins(String one, String other) {
        return one.equals(other) || cuts.stream().noneMatch(cut -> cut.test(one, other) || cut.test(other, one));
    }

    Network attach(String self, Timeline.Life life) {
        Port own = new Port(life, new EnumMap<>(Network.Service.class), new LinkedHashSet<>());
        Port before = ports.put(self, own);
        if (before != null) {
            before.open.forEach(exchange -> exchange.answer(() -> exchange.fail("has reset the connection")));
        }
        powerless.remove(self);
        return new Network() {
            @Override
            public CompletableFuture<Bytes> call(String address, Service service, Bytes request, Duration deadline) {
                Exchange exchange = new Exchange(self, life, address, service, request);
                exchange.send(deadline);
                return exchange.reply;
            }

            @Override
            public void serve(Service service, Handler handler) {
                own.handlers.put(service, handler);
            }
        };
    }

    private final class Exchange {
        final CompletableFuture<Bytes> reply = new CompletableFuture<>();
        private final String from;
        private final Timeline.Life caller;
        private final String to;
        private final Network.Service service;
        private final Bytes request;
        private final String kind;

        Exchange(String from, Timeline.Life caller, String to, Network.Service service, Bytes request) {
            this.from = from;
            this.caller = caller;
            this.to = to;
            this.service = service;
            this.request = request;
            int code = request.array()[request.offset()];
            kind = "call " + code;
            if (code == JOB) {
                world.landmark();
            }
        }

        void send(Duration deadline) {
            // In two steps, so that the many calls which are answered at once are not kept until their deadline.
            caller.after(USUAL_NANOS, () -> {
                if (!reply.isDone()) {
                    caller.after(Math.max(0, deadline.toNanos() - USUAL_NANOS), () -> fail("did not answer in time"));
                }
            });
            long latency = world.weather.latency(kind);
            if (world.weather.strays()) {
                world.journal.count("message repeated");
                world.time.outside.after(world.weather.lateness(), this::arrive);
            }
            if (!isLost()) {
                world.time.outside.after(latency, this::arrive);
            }
        }

        /** Mostly the connection breaks, which its caller hears of. */
        private boolean isLost() {
            if (!world.weather.strays()) {
                return !joins(from, to);
            }
            world.journal.count("message lost");
            if (!world.oneIn(4)) {
                caller.after(world.weather.latency(kind), () -> fail("closed the connection"));
            }
            return true;
        }

        private void arrive() {
            Port port = ports.get(to);
            if (powerless.contains(to) || !joins(from, to)) {
                return;
            }
            Network.Handler handler = port.handlers.get(service);
            if (port.life.ended.isDone() || handler == null) {
                answer(() -> fail("refuses"));
                return;
            }
            port.open.add(this);
            port.life.start(kind, () -> {
                try {
                    Bytes answer = handler.answer(request);
                    answer(() -> reply.complete(answer));
                } catch (IOException e) {
                    answer(() -> fail("failed: " + e));
                }
                port.open.remove(this);
            });
        }

        private void answer(Runnable arrival) {
            if (!isLost()) {
                caller.after(world.weather.latency("reply to " + kind), arrival);
            }
        }

        private void fail(String how) {
            if (!reply.isDone()) {
                reply.completeExceptionally(new StoreUnavailableException(to + " " + how));
            }
        }
    }
}
