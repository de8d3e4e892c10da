package io.onefold.server.internal.cluster.share;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.fingerprint.ScheduledFingerprints;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.core.spi.FingerprintDevice;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.store.MemberEngine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;

/** Offers this node's spare capacity to the others, and theirs to its scheduler, which uses them only where that pays. */
public final class Neighbourhood {
    /** Each costs reports and probes, and one node's link could not feed more. */
    private static final int MAX_NEIGHBOURS = 8;

    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration DEADLINE = Duration.ofSeconds(1);

    private final Rpc rpc;
    private final ScheduledFingerprints fingerprints;
    private final Predicate<String> isElsewhere;
    private final Map<String, Boolean> elsewhere = new HashMap<>();
    private final Map<Id, Neighbour> neighbours = new HashMap<>();

    private Neighbourhood(Rpc rpc, ScheduledFingerprints fingerprints, Predicate<String> isElsewhere) {
        this.rpc = rpc;
        this.fingerprints = fingerprints;
        this.isElsewhere = isElsewhere;
    }

    /** Runs until the engine stops. Only nodes whose addresses pass the test are asked for help. */
    public static void start(MemberEngine engine, ScheduledFingerprints fingerprints, Predicate<String> isElsewhere) {
        Neighbourhood all = new Neighbourhood(engine.parts().rpc(), fingerprints, isElsewhere);
        engine.dispatcher().serve(Op.LOAD, (request, reply) -> all.report(reply));
        engine.dispatcher().serve(Op.FINGERPRINT, (request, reply) -> all.serve(request.body(), reply));
        all.rpc.chores().repeat("neighbours", PAUSE, all::listen);
    }

    /** Whether an address is another machine's. A node on this one has no other processor to offer. */
    public static boolean isOnAnotherMachine(String address) {
        try {
            InetAddress host = InetAddress.getByName(PeerAddress.parse(address).host());
            return !host.isLoopbackAddress() && NetworkInterface.getByInetAddress(host) == null;
        } catch (IOException unknown) {
            return true;
        }
    }

    private void report(ByteSink reply) {
        fingerprints.searchNow();
        new Load(fingerprints.freeShare(), fingerprints.concurrentBatches(), fingerprints.hasGpu()).writeTo(reply);
    }

    private void serve(ByteSource body, ByteSink reply) throws IOException {
        byte[] prefix = body.bytes(FingerprintDevice.PREFIX_BYTES).toArray();
        List<ByteBuffer> chunks = new ArrayList<>();
        while (body.remaining() > 0) {
            chunks.add(Wire.sized(body).buffer());
        }
        try {
            FingerprintDevice.Answer answer = Task.await(fingerprints.serve(prefix, chunks));
            Wire.flag(reply, true).varint(answer.serviceTime().toNanos()).bytes(Bytes.of(answer.digests()));
        } catch (RejectedExecutionException busy) {
            Wire.flag(reply, false);
        }
    }

    /** Each node listens to those that follow it in the order of ids, so that all are asked equally. */
    private void listen() throws IOException {
        Layout layout = rpc.control().layout();
        Id self = rpc.control().self();
        List<Rpc.Call> calls = layout.upNodes().stream()
                .filter(node -> !node.equals(self) && elsewhere.computeIfAbsent(layout.nameOf(node), isElsewhere::test))
                .sorted(Comparator.comparing(node -> node.compareTo(self) < 0))
                .limit(MAX_NEIGHBOURS)
                .map(node -> rpc.send(layout, node, Op.LOAD, new ByteSink(), DEADLINE))
                .toList();
        rpc.awaitEnough(calls, () -> false);
        Map<Id, Load> reports = new TreeMap<>();
        for (Rpc.Call call : calls) {
            if (call.answer().isPresent()) {
                reports.put(call.node(), Load.readFrom(rpc.await(call)));
            }
        }
        for (Id node : List.copyOf(neighbours.keySet())) {
            // One that missed a report stays, or a node that was set aside for wrong answers would come back as new.
            Load report = reports.get(node);
            if (!layout.isUp(node)
                    || (report != null && !requireNonNull(neighbours.get(node)).take(report))) {
                fingerprints.remove(requireNonNull(neighbours.remove(node)));
            }
        }
        reports.forEach((node, report) -> {
            if (!neighbours.containsKey(node) && neighbours.size() < MAX_NEIGHBOURS) {
                Neighbour neighbour = new Neighbour(rpc, layout.member(node), report);
                neighbours.put(node, neighbour);
                fingerprints.add(neighbour);
            }
        });
    }
}
