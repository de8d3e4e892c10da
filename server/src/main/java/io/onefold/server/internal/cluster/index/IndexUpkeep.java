package io.onefold.server.internal.cluster.index;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.server.internal.cluster.control.IndexCopy;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Brings this node's copies of the index up to date, and holds the index against the packs. */
public record IndexUpkeep(Rpc rpc, IndexShard shard) {
    /** Fetches what a joining copy lacks from a current one. */
    public void fetch(Span span, IndexCopy copy, Jobs.Pause pause) throws IOException {
        for (Bytes start = Bytes.of(IndexKeys.startOf(span)); start.length() > 0; pause.rest()) {
            ByteSink body = Wire.sized(
                    new ByteSink().varint(span.group()).varint(span.groups()).varint(copy.lacksFrom()), start);
            IndexShard.Page page = rpc.retrying(layout -> {
                Id source = layout.currentIn(layout.groups().get(span.group())).stream()
                        .min(Comparator.comparing(rpc::isSlow))
                        .orElseThrow(() -> Hopeless.because("no current copy is up"));
                return IndexShard.Page.readFrom(rpc.call(layout, source, Op.COPY_INDEX, body));
            });
            if (!page.merges().isEmpty()) {
                shard.merge(page.merges(), copy.since());
            }
            start = page.next();
        }
    }

    /** Gives joining copies, by their spans, the entries that a pack has for them. */
    public void restore(Id pack, List<BlockInfo> blocks, Map<Span, IndexCopy> copies, int groups) throws IOException {
        Map<Long, List<Edit>> bySince = new TreeMap<>();
        for (Edit edit : Edits.adding(pack, blocks, true)) {
            IndexCopy copy = copies.get(new Span(Span.groupOf(IndexKeys.firstBits(edit.key()), groups), groups));
            if (copy != null) {
                bySince.computeIfAbsent(copy.since(), since -> new ArrayList<>())
                        .add(edit);
            }
        }
        for (Map.Entry<Long, List<Edit>> some : bySince.entrySet()) {
            shard.merge(some.getValue(), some.getKey());
        }
    }

    /** How many of a pack's entries are missing, counted over all the current copies. */
    public int missingEntries(Id pack, List<BlockInfo> blocks) throws IOException {
        return rpc.retrying(layout -> {
            Map<Id, List<Integer>> byNode = new TreeMap<>();
            for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
                for (Id node : layout.currentIn(
                        IndexKeys.groupOf(layout, blocks.get(ordinal).address().toBytes()))) {
                    byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(ordinal);
                }
            }
            int missing = 0;
            for (Map.Entry<Id, List<Integer>> asked : byNode.entrySet()) {
                List<byte[]> keys = asked.getValue().stream()
                        .map(ordinal -> blocks.get(ordinal).address().toBytes())
                        .toList();
                ByteSource reply = rpc.await(new ShardCalls(rpc).lookUp(layout, asked.getKey(), keys));
                for (int ordinal : asked.getValue()) {
                    IndexEntry wanted = IndexEntry.of(new Place(pack, ordinal), blocks.get(ordinal));
                    missing += Edit.decode(Wire.sized(reply)).entries().contains(wanted) ? 0 : 1;
                }
            }
            return missing;
        });
    }

    /** Says whether a pack is certainly and finally gone. */
    public interface Graves {
        boolean holds(Id pack) throws IOException;
    }

    /** Removes the entries of this node's copy of a span that outlived their packs while it was away. */
    public void dropDangling(Span span, Graves graves, Jobs.Pause pause) throws IOException {
        for (Bytes start = Bytes.of(IndexKeys.startOf(span)); start.length() > 0; pause.rest()) {
            IndexShard.Page page = shard.page(span, start.toArray());
            List<Edit> removals = new ArrayList<>();
            for (Edit value : page.merges()) {
                for (IndexEntry entry : IndexKeys.isAddress(value.key())
                        ? Edit.decode(value.argument()).entries()
                        : List.<IndexEntry>of()) {
                    if (graves.holds(entry.place().pack())) {
                        removals.add(Edits.removing(value.key(), entry.place().pack()));
                    }
                }
            }
            new ShardCalls(rpc).write(removals);
            start = page.next();
        }
    }
}
