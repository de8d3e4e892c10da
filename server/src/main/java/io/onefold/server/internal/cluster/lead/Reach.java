package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.rpc.Rpc;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the nodes that this one cannot call, for the leader to hear. It pings one in each turn, and all that failed last time. */
public final class Reach {
    private final Rpc rpc;
    private final Map<Id, Pings> pings = new TreeMap<>();
    private int turn;
    private volatile List<Id> unreachable = List.of();

    public Reach(Rpc rpc) {
        this.rpc = rpc;
    }

    public List<Id> unreachable() {
        return unreachable;
    }

    public void probe() {
        List<Id> others = rpc.control().layout().members().values().stream()
                .filter(member -> member.fate() != Member.Fate.LOST)
                .map(Member::id)
                .filter(node -> !node.equals(rpc.control().self()))
                .toList();
        pings.keySet().retainAll(others);
        turn = (turn + 1) % Math.max(1, others.size());
        for (Id node : others) {
            Pings its = pings.computeIfAbsent(node, unused -> new Pings(rpc, node));
            its.collect();
            if (its.lastFailed() || node.equals(others.get(turn))) {
                its.send();
            }
        }
        unreachable = pings.entrySet().stream()
                .filter(each -> each.getValue().keepFailing())
                .map(Map.Entry::getKey)
                .toList();
    }
}
