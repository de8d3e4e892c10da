package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreStats;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.storage.Figures;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.heal.Filler;
import io.onefold.server.internal.cluster.index.ShardHome;
import io.onefold.server.internal.cluster.index.Tally;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums up what the nodes hold. */
public final class Gauges {
    /** What one node holds, and how much it has fetched in moves and rebuilds since it started. */
    public record OfNode(Tally index, long storedBytes, long freeBytes, long fetchedBytes) {}

    private final Rpc rpc;

    Gauges(Rpc rpc, Dispatcher dispatcher, List<NodeDisk> disks, ShardHome index, Filler filler) {
        this.rpc = rpc;
        dispatcher.serve(Op.FIGURES, (request, reply) -> {
            long stored = index.sizeBytes();
            long free = 0;
            for (NodeDisk disk : disks) {
                stored += disk.storedBytes();
                free += disk.hasFailed() ? 0 : disk.device().freeBytes();
            }
            index.tally()
                    .writeTo(reply)
                    .varint(stored)
                    .varint(free)
                    .varint(filler.fetchedBytes().sum());
        });
    }

    /** Of the nodes that answer. */
    public Map<Id, OfNode> byNode() throws IOException {
        Layout layout = rpc.control().layout();
        List<Rpc.Call> calls = layout.upNodes().stream()
                .map(node -> rpc.send(layout, node, Op.FIGURES, new ByteSink()))
                .toList();
        rpc.awaitEnough(calls, () -> false);
        Map<Id, OfNode> all = new TreeMap<>();
        for (Rpc.Call call : calls) {
            if (call.answer().isPresent()) {
                ByteSource reply = rpc.await(call);
                all.put(call.node(), new OfNode(Tally.readFrom(reply), reply.varint(), reply.varint(), reply.varint()));
            }
        }
        return all;
    }

    /** The counts of blocks are estimates while a node is down or the index moves. */
    StoreStats stats() throws IOException {
        Map<Id, OfNode> all = byNode();
        Layout layout = rpc.control().layout();
        Tally sum = all.values().stream().map(OfNode::index).reduce(Tally.NONE, (one, other) -> one.plus(1, other));
        long copies = layout.groups().stream()
                .flatMap(group -> group.index().stream())
                .filter(copy -> all.containsKey(copy.node()))
                .count();
        double share = (double) layout.groups().size() / (double) Math.max(1, copies);
        return new Figures(
                Math.round(share * (double) sum.blocks()),
                Math.round(share * (double) sum.uniqueBytes()),
                Math.round(share * (double) sum.deltaSavedBytes()),
                all.values().stream().mapToLong(OfNode::storedBytes).sum(),
                all.values().stream().mapToLong(OfNode::freeBytes).sum());
    }
}
