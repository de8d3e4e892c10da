package io.onefold.server.internal.cluster.index;

import static java.util.Objects.requireNonNull;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.IndexCopy;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads keys from one current copy of their group, and writes them to every copy that is not stale. */
record ShardCalls(Rpc rpc) {
    private static final int KEYS_IN_A_CALL = 16_384;

    /** The value of each key, empty if it has none. */
    List<Bytes> read(List<byte[]> keys) throws IOException {
        List<Bytes> values = new ArrayList<>(Collections.nCopies(keys.size(), Bytes.EMPTY));
        for (int first = 0; first < keys.size(); first += KEYS_IN_A_CALL) {
            List<Integer> places = IntStream.range(first, Math.min(keys.size(), first + KEYS_IN_A_CALL))
                    .boxed()
                    .toList();
            rpc.retrying(layout -> read(layout, keys, places, values, Set.of()));
        }
        return values;
    }

    /** Keys whose node fails or is slow are asked of another copy, if there is one. */
    private boolean read(Layout layout, List<byte[]> keys, List<Integer> places, List<Bytes> values, Set<Id> tried)
            throws IOException {
        Map<Id, List<Integer>> byNode = new TreeMap<>();
        for (int place : places) {
            Id node = choose(layout, keys.get(place), tried, byNode.keySet())
                    .orElseThrow(() ->
                            new StoreUnavailableException("no node with a current copy of a part of the index is up"));
            byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(place);
        }
        List<Rpc.Call> calls = new ArrayList<>();
        byNode.forEach((node, asked) ->
                calls.add(lookUp(layout, node, asked.stream().map(keys::get).toList())));
        rpc.awaitBriefly(calls);
        for (Rpc.Call call : calls) {
            List<Integer> asked = requireNonNull(byNode.get(call.node()));
            if (call.answer().isEmpty()) {
                Set<Id> others = new HashSet<>(tried);
                others.add(call.node());
                if (asked.stream()
                        .allMatch(place -> choose(layout, keys.get(place), others, Set.of())
                                .isPresent())) {
                    read(layout, keys, asked, values, others);
                    continue;
                }
            }
            ByteSource reply = rpc.await(call);
            for (int place : asked) {
                values.set(place, Wire.sized(reply));
            }
        }
        return true;
    }

    Rpc.Call lookUp(Layout layout, Id node, List<byte[]> keys) {
        return rpc.send(
                layout,
                node,
                Op.LOOK_UP,
                Wire.list(new ByteSink(), keys, (sink, key) -> Wire.sized(sink, Bytes.of(key))));
    }

    /** A node that is asked anyway costs no further message. */
    private Optional<Id> choose(Layout layout, byte[] key, Set<Id> tried, Set<Id> asked) {
        Id self = rpc.control().self();
        return layout.currentIn(IndexKeys.groupOf(layout, key)).stream()
                .filter(node -> !tried.contains(node))
                .min(Comparator.comparingInt(
                        node -> node.equals(self) ? 0 : rpc.isSlow(node) ? 3 : asked.contains(node) ? 1 : 2));
    }

    /** Returns once all are durable. A node refuses if a group has changed, and then all its edits are sent again. */
    void write(List<Edit> edits) throws IOException {
        for (int first = 0; first < edits.size(); first += KEYS_IN_A_CALL) {
            List<Edit> some = edits.subList(first, Math.min(edits.size(), first + KEYS_IN_A_CALL));
            rpc.retrying(layout -> write(layout, some));
        }
    }

    private boolean write(Layout layout, List<Edit> edits) throws IOException {
        Map<Id, List<Edit>> byNode = new TreeMap<>();
        for (Edit edit : edits) {
            List<IndexCopy> copies = IndexKeys.groupOf(layout, edit.key()).index().stream()
                    .filter(copy -> copy.state() != IndexCopy.State.STALE)
                    .toList();
            if (copies.isEmpty() || !copies.stream().allMatch(copy -> layout.isUp(copy.node()))) {
                throw new StoreUnavailableException("no node with a current copy of a part of the index is up");
            }
            copies.forEach(copy -> byNode.computeIfAbsent(copy.node(), node -> new ArrayList<>())
                    .add(edit));
        }
        List<Rpc.Call> calls = new ArrayList<>();
        byNode.forEach((node, some) -> calls.add(rpc.send(
                layout, node, Op.EDIT_INDEX, Wire.list(new ByteSink(), some, (sink, edit) -> edit.writeTo(sink)))));
        rpc.awaitAll(calls);
        return true;
    }
}
