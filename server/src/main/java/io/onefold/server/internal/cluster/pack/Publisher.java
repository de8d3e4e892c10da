package io.onefold.server.internal.cluster.pack;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.index.ClusterIndex;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Described;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.survey.Surveyor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Makes a pack part of the store: durable in its components, then in every copy of the index, and only then confirmed. */
public final class Publisher {
    private final Rpc rpc;
    private final Courier courier;
    private final Surveyor surveyor;
    private final ClusterIndex index;
    private final int cellBytes;
    private final Set<Id> underWay = ConcurrentHashMap.newKeySet();

    /** Why a pack is written. */
    public enum Purpose {
        DATA,
        METADATA,
        SMALL_COMMIT,
        /** Its blocks are in other packs already. */
        COPY
    }

    private record Placed(List<Courier.Target> targets, Survey survey, ClusterState before) {}

    public Publisher(Courier courier, Surveyor surveyor, ClusterIndex index, int cellBytes) {
        this.rpc = courier.rpc();
        this.courier = courier;
        this.surveyor = surveyor;
        this.index = index;
        this.cellBytes = cellBytes;
    }

    /** The packs that this node is writing. A collection must spare them, though they may look like debris. */
    public List<Id> underWay() {
        return List.copyOf(underWay);
    }

    /** Returns the size of all its fragments. */
    public long publish(PackSource source, List<BlockInfo> blocks, Purpose purpose) throws IOException {
        Id pack = source.id();
        underWay.add(pack);
        try {
            Placed placed = rpc.retrying(layout -> place(source, purpose));
            index.add(pack, blocks, purpose != Purpose.COPY);
            if (purpose != Purpose.SMALL_COMMIT
                    || blocks.stream().anyMatch(block -> block.kind() != BlockKind.METADATA)) {
                List<Rpc.Call> calls = courier.confirm(placed.targets);
                // One site's word is enough, and without any the pack only deduplicates less until it is collected.
                if (purpose != Purpose.SMALL_COMMIT) {
                    rpc.awaitEnough(
                            calls,
                            () -> calls.stream().anyMatch(call -> call.answer().isPresent()));
                }
                surveyor.remember(pack, placed.survey, placed.before);
            }
            return placed.survey.diskBytes();
        } finally {
            underWay.remove(pack);
        }
    }

    private Placed place(PackSource source, Purpose purpose) throws IOException {
        ClusterState before = rpc.control().state();
        Layout layout = before.layout();
        Erasure code = rpc.control().erasure();
        List<Component> components = layout.groupOf(source.id()).components();
        List<Integer> up = IntStream.range(0, components.size())
                .filter(each -> layout.isUp(components.get(each).site()))
                .boxed()
                .toList();
        if (up.size() <= code.leastMargin()) {
            throw Hopeless.because("too many nodes are down for a write to survive another failure");
        }
        Form form = purpose == Purpose.SMALL_COMMIT
                ? Form.SMALL
                : up.size() >= code.data() + code.leastMargin() ? Form.CODED : Form.MIRRORED;
        // A component that is being rebuilt must get what it would otherwise have been given in its rebuild.
        List<Integer> chosen = form != Form.CODED && up.size() > code.parity()
                ? up.subList(0, code.parity() + 1)
                : IntStream.range(0, components.size()).boxed().toList();
        Shape shape = new Shape(source.id(), false, form.erasureIn(code), cellBytes, source.size());
        List<Courier.Target> targets = new ArrayList<>();
        List<Survey.Held> held = new ArrayList<>();
        for (int each : chosen) {
            Component component = components.get(each);
            Fragment fragment = new Fragment(source.id(), each, form, false);
            for (Site site : component.sites().stream().filter(layout::isUp).toList()) {
                targets.add(new Courier.Target(site, fragment));
                held.add(new Survey.Held(
                        site,
                        site.equals(component.site()),
                        new Described(fragment.with(true), cellBytes, source.size())));
            }
        }
        courier.deliver(layout, shape, Runs.coding(source, shape), targets, purpose != Purpose.DATA);
        return new Placed(targets, new Survey(code, held, components.size() - up.size()), before);
    }
}
