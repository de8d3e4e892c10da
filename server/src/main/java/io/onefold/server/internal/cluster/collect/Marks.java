package io.onefold.server.internal.cluster.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.server.internal.cluster.control.Sweep;
import io.onefold.server.internal.cluster.index.IndexKeys;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The marks of one collection, wherever they are. */
record Marks(Rpc rpc, long epoch) {
    private static final int IN_A_CALL = 16_384;

    Sweep.Run run() throws StoreUnavailableException {
        Sweep sweep = rpc.control().state().sweep();
        Sweep.Run run = sweep.run();
        if (run == null || sweep.epoch() != epoch) {
            throw Steward.ended();
        }
        return run;
    }

    /** Returns once the stewards have queued them. */
    void offer(List<Mark> marks) throws IOException {
        for (int first = 0; first < marks.size(); first += IN_A_CALL) {
            Sweep.Run run = run();
            Map<Id, ByteSink> byNode = new TreeMap<>();
            for (Mark mark : marks.subList(first, Math.min(marks.size(), first + IN_A_CALL))) {
                mark.writeTo(byNode.computeIfAbsent(
                        run.stewardOf(IndexKeys.firstBits(mark.address())), node -> new ByteSink().varint(epoch)));
            }
            ask(Op.OFFER, byNode);
        }
    }

    /** The reasons for which each block is needed. */
    List<Integer> of(List<BlockInfo> blocks) throws IOException {
        Sweep.Run run = run();
        List<Id> stewards = blocks.stream()
                .map(block -> run.stewardOf(IndexKeys.firstBits(block.address())))
                .toList();
        Map<Id, ByteSink> byNode = new TreeMap<>();
        for (int i = 0; i < blocks.size(); i++) {
            Wire.sized(
                    byNode.computeIfAbsent(stewards.get(i), node -> new ByteSink().varint(epoch)),
                    Bytes.of(blocks.get(i).address().toBytes()));
        }
        Map<Id, ByteSource> replies = ask(Op.ASK_MARKS, byNode);
        List<Integer> reasons = new ArrayList<>();
        for (Id steward : stewards) {
            reasons.add(requireNonNull(replies.get(steward)).u8());
        }
        return reasons;
    }

    /** For a pack whose table cannot be read: whether any steward has met a needed block in it. */
    boolean isNeeded(Id pack) throws IOException {
        Map<Id, ByteSink> byNode = new TreeMap<>();
        run().nodes()
                .forEach(node -> byNode.put(
                        node,
                        Wire.sized(
                                new ByteSink().varint(epoch),
                                new ByteSink().id(pack).view())));
        for (ByteSource reply : ask(Op.ASK_MARKS, byNode).values()) {
            if (reply.u8() != 0) {
                return true;
            }
        }
        return false;
    }

    private Map<Id, ByteSource> ask(Op op, Map<Id, ByteSink> byNode) throws IOException {
        return rpc.retrying(layout -> {
            run();
            List<Rpc.Call> calls = new ArrayList<>();
            byNode.forEach((node, body) -> calls.add(rpc.send(layout, node, op, body)));
            Map<Id, ByteSource> replies = new TreeMap<>();
            for (Rpc.Call call : calls) {
                replies.put(call.node(), rpc.await(call));
            }
            return replies;
        });
    }
}
