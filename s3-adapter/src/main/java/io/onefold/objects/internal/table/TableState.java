package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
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
record TableState(@Nullable Address tree, List<Address> runs, MetadataLog frozen, MetadataLog active) {
    static final TableState EMPTY = new TableState(null, List.of(), MetadataLog.EMPTY, MetadataLog.EMPTY);

    static TableState read(Session session, Address root) throws IOException {
        Decoder in = new Decoder(session.read(List.of(root)).getFirst()).expect(Format.ROOT);
        Address tree = readOptional(in);
        List<Address> runs = in.references();
        try {
            MetadataLog frozen = MetadataLog.replay(session, readOptional(in));
            return new TableState(tree, runs, frozen, MetadataLog.replay(session, readOptional(in)));
        } catch (CorruptDataException damage) {
            throw Remains.withRemedy(damage);
        }
    }

    Block toBlock() {
        return Encoder.of(Format.ROOT)
                .references(optional(tree))
                .references(runs)
                .references(optional(frozen.head()))
                .references(optional(active.head()))
                .toBlock();
    }

    Layer layers(NodeCache nodes, Session session) {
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

    boolean isAllInTree() {
        return runs.isEmpty() && frozen.isEmpty() && active.isEmpty();
    }

    TableState withActive(MetadataLog log) {
        return new TableState(tree, runs, frozen, log);
    }

    private static List<Address> optional(@Nullable Address address) {
        return address == null ? List.of() : List.of(address);
    }

    private static @Nullable Address readOptional(Decoder in) throws IOException {
        List<Address> addresses = in.references();
        if (addresses.size() > 1) {
            throw Decoder.malformed("the root names two trees or two ends of a log");
        }
        return addresses.isEmpty() ? null : addresses.getFirst();
    }
}
