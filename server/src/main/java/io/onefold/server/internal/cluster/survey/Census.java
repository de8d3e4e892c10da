package io.onefold.server.internal.cluster.survey;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The packs of one group whose ids start with one byte. No site that was asked takes a write under an older map afterwards,
 * so whatever is written later goes by the map of the census, or a newer one.
 */
public record Census(SortedMap<Id, List<Listed>> packs, Layout layout, Group group) {
    /** A fragment at a site, which is {@code whole} if it has taken every write to its component. */
    public record Listed(Site site, boolean settled, boolean whole, Fragment fragment) {}

    /** The reply is a list of fragments. */
    public static Rpc.Call ask(Rpc rpc, Layout layout, Site site, int index, Span span, int firstByte) {
        ByteSink body = new ByteSink()
                .id(site.disk())
                .u8(index)
                .varint(span.group())
                .varint(span.groups())
                .u8(firstByte);
        return rpc.send(layout, site.node(), Op.LIST_FRAGMENTS, body);
    }

    public static Census take(Rpc rpc, Layout layout, int group, int firstByte) throws IOException {
        List<Component> components = layout.groups().get(group).components();
        record Asked(Component component, Site site, Rpc.Call call) {}
        List<Asked> asked = new ArrayList<>();
        for (int index = 0; index < components.size(); index++) {
            for (Site site : components.get(index).sites()) {
                if (layout.isUp(site)) {
                    asked.add(new Asked(
                            components.get(index), site, ask(rpc, layout, site, index, layout.span(group), firstByte)));
                }
            }
        }
        SortedMap<Id, List<Listed>> packs = new TreeMap<>();
        for (Asked each : asked) {
            boolean settled = each.site.equals(each.component.site());
            for (Fragment fragment : Wire.list(rpc.await(each.call), Fragment::readFrom)) {
                packs.computeIfAbsent(fragment.pack(), pack -> new ArrayList<>())
                        .add(new Listed(each.site, settled, settled && each.component.whole(), fragment));
            }
        }
        return new Census(packs, layout, layout.groups().get(group));
    }

    /** How many components the fragments belong to. A site may have one under two names. */
    public static int componentsOf(List<Listed> listed, Predicate<Listed> test) {
        return (int) listed.stream()
                .filter(test)
                .map(each -> each.fragment.index())
                .distinct()
                .count();
    }

    /**
     * Whether a pack cannot be read without the sites that are down, and is not worth waiting for: it was left half written or half
     * deleted, or they will not be back. One that was acknowledged is in K+1 components at least, and in every whole one.
     */
    public boolean isBeyondHope(List<Listed> listed, Erasure code) {
        int found = componentsOf(listed, each -> true);
        int down = layout.downIn(group);
        return down > 0
                && found < code.data()
                && listed.stream().allMatch(each -> each.fragment.form() == Form.CODED)
                && (componentsOf(listed, Listed::whole) < Layout.wholeIn(group)
                        || found + down < code.data() + code.leastMargin()
                        || found + down - layout.lostIn(group) < code.data());
    }

    /** Whether a census of this group would show every pack that was ever acknowledged, and is neither deleted nor lost for good. */
    public static boolean isComplete(Layout layout, Group group, Erasure code) {
        int down = layout.downIn(group);
        // A write that met an outage is on two components at least, and on every one that is still whole.
        return down == layout.lostIn(group) || (down <= code.parity() && (down <= 1 || Layout.wholeIn(group) > 0));
    }

    /** Hears of a pack. */
    public interface Visitor {
        void visit(Id pack) throws IOException;
    }

    /** Visits the packs of a span, under whatever map is the latest at each step. */
    public static void forEachPack(Rpc rpc, Span span, boolean completely, Visitor visitor) throws IOException {
        Layout start = rpc.control().layout();
        for (int part = span.group(); part < start.groups().size(); part += span.groups()) {
            Span each = start.span(part);
            for (int firstByte : each.firstBytes()) {
                for (Id pack : rpc.retrying(layout -> packsOf(rpc, layout, each, firstByte, completely))) {
                    visitor.visit(pack);
                }
            }
        }
    }

    private static SortedSet<Id> packsOf(Rpc rpc, Layout layout, Span span, int firstByte, boolean completely)
            throws IOException {
        SortedSet<Id> packs = new TreeSet<>();
        for (int group = span.group(); group < layout.groups().size(); group += span.groups()) {
            if (completely
                    && !isComplete(
                            layout, layout.groups().get(group), rpc.control().erasure())) {
                throw Hopeless.because("too many nodes are down to list all packs");
            }
            Census census = take(rpc, layout, group, firstByte);
            census.packs.forEach((pack, listed) -> {
                if (!census.isBeyondHope(listed, rpc.control().erasure())) {
                    packs.add(pack);
                }
            });
            if (completely
                    && rpc.control().latest().layout().groups().get(group).changedAt() > layout.version()) {
                throw new StoreUnavailableException("a group keeps changing while it is listed");
            }
        }
        return packs;
    }
}
