package io.onefold.server.internal.cluster.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.shelf.Put;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Sends fragments to their sites, a piece at a time, coding the next while the last is under way. */
public record Courier(Rpc rpc, Supplier<Id> ids) {
    /** For all the sites together. */
    private static final int STRIPES_IN_A_PIECE = 32;

    /** Where one fragment goes. */
    public record Target(Site site, Fragment fragment) {}

    public static int stripesInAPiece(int sites) {
        return Math.max(1, STRIPES_IN_A_PIECE / Math.max(2, sites));
    }

    /** Returns once all are durable. */
    public void deliver(Layout layout, Shape shape, Runs runs, List<Target> targets, boolean vital) throws IOException {
        Id store = rpc.control().charter().cluster();
        boolean small = targets.getFirst().fragment().form() == Form.SMALL;
        int step = small ? shape.stripes() : stripesInAPiece(targets.size());
        List<Id> uploads = targets.stream().map(target -> ids.get()).toList();
        List<Rpc.Call> underWay = List.of();
        Map<Integer, ByteSink> pieces = new TreeMap<>();
        int firstBytes = (int) (step < shape.stripes() ? shape.cellPosition(step) : shape.fragmentBytes());
        targets.forEach(
                target -> pieces.computeIfAbsent(target.fragment.index(), index -> new ByteSink(new byte[firstBytes])));
        for (int first = 0; first < shape.stripes(); first += step) {
            int end = Math.min(shape.stripes(), first + step);
            boolean last = end == shape.stripes();
            long offset = first == 0 ? 0 : shape.cellPosition(first);
            pieces.replaceAll((index, sent) ->
                    new ByteSink(sent.view().array()).bytes(offset == 0 ? shape.header(store, index) : Bytes.EMPTY));
            runs.append(first, end, pieces);
            pieces.values().forEach(piece -> piece.bytes(last ? shape.footer() : Bytes.EMPTY));
            rpc.awaitAll(underWay);
            underWay = new ArrayList<>();
            for (Target target : targets) {
                Bytes piece =
                        requireNonNull(pieces.get(target.fragment.index())).view();
                Put put = new Put(
                        target.site.disk(), target.fragment, uploads.get(underWay.size()), offset, last, vital, piece);
                underWay.add(rpc.send(layout, target.site.node(), Op.PUT_FRAGMENT, put.head(), piece, Rpc.DEADLINE));
            }
        }
        rpc.awaitAll(underWay);
    }

    List<Rpc.Call> confirm(List<Target> targets) {
        Layout layout = rpc.control().layout();
        return targets.stream()
                .map(target -> rpc.send(
                        layout,
                        target.site.node(),
                        Op.CONFIRM_FRAGMENT,
                        target.fragment.writeTo(new ByteSink().id(target.site.disk()))))
                .toList();
    }

    /** Deletes dead packs from the sites that are up. What the others keep is garbage for a later collection. */
    public void delete(Collection<Id> packs) throws IOException {
        rpc.retrying(layout -> {
            Map<Id, ByteSink> byNode = new TreeMap<>();
            for (Id pack : packs) {
                List<Component> components = layout.groupOf(pack).components();
                for (int index = 0; index < components.size(); index++) {
                    for (Site site : components.get(index).sites()) {
                        if (layout.isUp(site)) {
                            byNode.computeIfAbsent(site.node(), node -> new ByteSink())
                                    .id(site.disk())
                                    .id(pack)
                                    .u8(index);
                        }
                    }
                }
            }
            List<Rpc.Call> calls = new ArrayList<>();
            byNode.forEach((node, body) -> calls.add(rpc.send(layout, node, Op.DELETE_FRAGMENTS, body)));
            return rpc.awaitAll(calls);
        });
    }
}
