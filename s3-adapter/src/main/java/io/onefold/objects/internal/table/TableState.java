package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.tree.MetadataTree;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of the whole table, from its oldest layer to its newest. Its stored form is the root block.
 *
 * @param frozen the log that is being merged
 * @param active the log that takes new batches
 */
public record TableState(@Nullable Address tree, List<Address> runs, MetadataLog frozen, MetadataLog active) {
    public static final TableState EMPTY = new TableState(null, List.of(), MetadataLog.EMPTY, MetadataLog.EMPTY);

    public static TableState of(@Nullable Address tree, List<Address> runs) {
        return new TableState(tree, runs, MetadataLog.EMPTY, MetadataLog.EMPTY);
    }

    public static TableState read(Session session, Address root) throws IOException {
        Decoder in = open(session.read(List.of(root)).getFirst());
        Address tree = readOptional(in);
        List<Address> runs = in.references();
        try {
            MetadataLog frozen = MetadataLog.replay(session, readOptional(in));
            return new TableState(tree, runs, frozen, MetadataLog.replay(session, readOptional(in)));
        } catch (CorruptDataException damage) {
            throw Remains.withRemedy(damage);
        }
    }

    /** A cluster keeps its layout under the same root, so that no single machine takes a part of its table for the whole. */
    static Decoder open(Block root) throws IOException {
        if (Format.LAYOUT.starts(root)) {
            throw new OnefoldException(
                    "these objects belong to a cluster, and only its running nodes may use or repair them");
        }
        return new Decoder(root).expect(Format.ROOT);
    }

    public Block toBlock() {
        return Encoder.of(Format.ROOT)
                .references(optional(tree))
                .references(runs)
                .references(optional(frozen.head()))
                .references(optional(active.head()))
                .toBlock();
    }

    public Layer layers(NodeCache nodes, Session session) {
        Layer layers = logs();
        for (Address root : treesFromNewest()) {
            layers = new Overlay(layers, new MetadataTree(nodes, session, root));
        }
        return layers;
    }

    Layer logs() {
        return frozen.isEmpty() ? active.changes() : new Overlay(active.changes(), frozen.changes());
    }

    List<Address> treesFromNewest() {
        List<Address> trees = new ArrayList<>(runs.reversed());
        trees.addAll(optional(tree));
        return trees;
    }

    /** What the logs hold, oldest first. */
    public List<Changes> logged() {
        return List.of(frozen.changes(), active.changes());
    }

    public boolean isAllInTree() {
        return runs.isEmpty() && frozen.isEmpty() && active.isEmpty();
    }

    public boolean hasRoomForRun(TableSettings settings) {
        return tree != null && runs.size() < settings.maxRuns();
    }

    TableState withActive(MetadataLog log) {
        return new TableState(tree, runs, frozen, log);
    }

    public static List<Address> optional(@Nullable Address address) {
        return address == null ? List.of() : List.of(address);
    }

    public static @Nullable Address readOptional(Decoder in) throws IOException {
        List<Address> addresses = in.references();
        if (addresses.size() > 1) {
            throw Decoder.malformed("the root names two trees or two ends of a log");
        }
        return addresses.isEmpty() ? null : addresses.getFirst();
    }
}
