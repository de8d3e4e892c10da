package io.onefold.server.internal.cluster.heal;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.GroupEdit;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.pack.Courier;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Runs;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.survey.Census;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.work.Throttle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches the fragments of the components that are moving to this node, or that it has missed writes of. */
public final class Filler {
    private static final Logger LOG = LoggerFactory.getLogger(Filler.class);

    /** The share of the time that it works, which leaves the rest to requests. */
    private static final double SHARE = 0.5;

    /** A small fragment costs several round trips and a sync, which these share. */
    private static final int AT_ONCE = 8;

    private static final int MAX_REPORTED = 100;

    private record Owed(int group, int index, Component component, Site target, int whole) {}

    private final PackParts parts;
    private final Control control;
    private final Erasure code;
    private final LongAdder fetchedBytes = new LongAdder();
    private final Set<Id> awaited = ConcurrentHashMap.newKeySet();

    public Filler(PackParts parts) {
        this.parts = parts;
        control = parts.control();
        code = control.erasure();
    }

    public LongAdder fetchedBytes() {
        return fetchedBytes;
    }

    /** Fills all that it can, the least protected group first. */
    public void fillAll() throws IOException {
        Set<List<Integer>> tried = new HashSet<>();
        while (true) {
            Layout layout = control.layout();
            List<Owed> next = owed(layout).stream()
                    .filter(owed -> !tried.contains(List.of(owed.group, owed.index)))
                    .sorted(Comparator.comparingInt(Owed::whole))
                    .limit(AT_ONCE)
                    .toList();
            if (next.isEmpty()) {
                return;
            }
            next.forEach(owed -> tried.add(List.of(owed.group, owed.index)));
            fillTogether(next, layout);
        }
    }

    private void fillTogether(List<Owed> all, Layout layout) throws IOException {
        List<CompletableFuture<Optional<GroupEdit>>> fills = all.stream()
                .map(owed -> parts.rpc().clock().submit("fill", () -> tryToFill(owed, layout.span(owed.group))))
                .toList();
        CompletableFuture<Void> ended = CompletableFuture.allOf(fills.toArray(CompletableFuture<?>[]::new));
        // None may outlast this turn, even if another fails, since tidying comes next.
        Task.await(ended.handle((unused, failure) -> true));
        List<GroupEdit> filled = fills.stream()
                .filter(fill -> !fill.isCompletedExceptionally())
                .flatMap(fill -> fill.resultNow().stream())
                .toList();
        if (filled.isEmpty()) {
            control.latest();
        } else {
            control.submit(new MapCommand.Edit(filled));
        }
        Task.await(ended);
        parts.rpc().chores().requireRunning();
    }

    private Optional<GroupEdit> tryToFill(Owed owed, Span span) throws IOException {
        try {
            fill(owed, span, new Throttle(parts.rpc().clock(), parts.rpc().chores(), SHARE));
            return Optional.of(new GroupEdit.Filled(owed.group, owed.index, owed.component.since()));
        } catch (StoreUnavailableException | StoreFullException e) {
            LOG.debug("Component {} of group {} must wait: {}", owed.index, owed.group, e.getMessage());
            return Optional.empty();
        }
    }

    private List<Owed> owed(Layout layout) {
        List<Owed> all = new ArrayList<>();
        for (int number = 0; number < layout.groups().size(); number++) {
            Group group = layout.groups().get(number);
            for (int index = 0; index < group.components().size(); index++) {
                Site target = group.components().get(index).toFill();
                if (target != null && target.node().equals(control.self()) && layout.isUp(target)) {
                    all.add(new Owed(number, index, group.components().get(index), target, Layout.wholeIn(group)));
                }
            }
        }
        return all;
    }

    /** The map now, if it still wants what is owed, and shows all packs. */
    private Layout requireWanted(Owed owed, Span span) throws StoreUnavailableException {
        Layout layout = control.layout();
        Group group = layout.groups().get(owed.group);
        if (layout.groups().size() != span.groups()
                || group.components().get(owed.index).since() != owed.component.since()) {
            throw Hopeless.because("the map has changed");
        }
        if (!Census.isComplete(layout, group, code)) {
            throw Hopeless.because("too many of its group's nodes are down");
        }
        return layout;
    }

    /** A pack that must wait for an absent node does not hold up the others. */
    private void fill(Owed owed, Span span, Throttle throttle) throws IOException {
        StoreUnavailableException waiting = null;
        for (int firstByte : span.firstBytes()) {
            Census census = censusFor(owed, span, firstByte);
            for (Id pack : census.packs().keySet()) {
                try {
                    fill(owed, span, pack, census, throttle);
                } catch (StoreUnavailableException e) {
                    if (!Hopeless.is(e)) {
                        throw e;
                    }
                    requireWanted(owed, span);
                    waiting = e;
                    if (awaited.size() < MAX_REPORTED && awaited.add(pack)) {
                        LOG.warn(
                                "The rebuild of pack {} waits for a node that is down. If that is gone for good, use `cluster replace`: {}",
                                pack,
                                e.getMessage());
                    }
                }
            }
        }
        if (waiting != null) {
            throw waiting;
        }
    }

    private Census censusFor(Owed owed, Span span, int firstByte) throws IOException {
        return parts.rpc().retrying(unused -> {
            Layout layout = requireWanted(owed, span);
            Census taken = Census.take(parts.rpc(), layout, owed.group, firstByte);
            // A site that has handed its component on deletes it, and would seem never to have had it.
            if (control.latest().layout().groups().get(owed.group).changedAt() > layout.version()) {
                throw new StoreUnavailableException("the group keeps changing");
            }
            return taken;
        });
    }

    private void fill(Owed owed, Span span, Id pack, Census census, Throttle throttle) throws IOException {
        List<Census.Listed> all = requireNonNull(census.packs().get(pack));
        if (Census.componentsOf(all, Census.Listed::settled) <= code.parity()) {
            parts.reindexIfScarce(pack, parts.surveyor().certain(pack));
        }
        for (Form form : Form.values()) {
            List<Census.Listed> listed =
                    all.stream().filter(each -> each.fragment().form() == form).toList();
            if (lacks(owed, form, listed, census)) {
                parts.rpc().retrying(unused -> fetch(requireWanted(owed, span), owed, pack, form));
                throttle.rest();
            }
        }
    }

    private boolean lacks(Owed owed, Form form, List<Census.Listed> listed, Census census) {
        List<Site> holders = listed.stream()
                .filter(each -> each.fragment().index() == owed.index)
                .map(Census.Listed::site)
                .toList();
        if (listed.isEmpty() || holders.contains(owed.target)) {
            return false;
        }
        if (form != Form.CODED) {
            return !holders.isEmpty() || Census.componentsOf(listed, Census.Listed::settled) <= code.parity();
        }
        // What only a site that was away has, was deleted meanwhile.
        return (!holders.isEmpty() || !census.isBeyondHope(listed, code))
                && (Layout.wholeIn(census.group()) == 0
                        || listed.stream().anyMatch(Census.Listed::whole)
                        || listed.size() >= code.data() + code.leastMargin());
    }

    private boolean fetch(Layout layout, Owed owed, Id pack, Form form) throws IOException {
        if (control.state().sweep().dead().contains(pack)) {
            return false;
        }
        Survey survey = parts.surveyor().certain(pack);
        List<Survey.Held> held = survey.held().stream()
                .filter(each -> each.fragment().form() == form)
                .toList();
        if (held.isEmpty()) {
            return false;
        }
        Shape shape = held.getFirst().described().shapeIn(code);
        Optional<Survey.Held> same = held.stream()
                .filter(each -> each.fragment().index() == owed.index)
                .findFirst();
        List<Runs> ways = new ArrayList<>();
        same.ifPresent(source -> ways.add(Runs.copying(parts.rpc(), source, shape, true)));
        ways.add(Runs.coding(parts.reader().open(pack, survey), shape));
        // The sound cells of a fragment that cannot be rebuilt may still serve some blocks.
        same.ifPresent(source -> ways.add(Runs.copying(parts.rpc(), source, shape, false)));
        Courier.Target target =
                new Courier.Target(owed.target, new Fragment(pack, owed.index, form, survey.isConfirmed()));
        for (Runs way : ways) {
            try {
                parts.courier().deliver(layout, shape, way, List.of(target), false);
                fetchedBytes.add(shape.fragmentBytes());
                return true;
            } catch (CorruptDataException e) {
                LOG.debug("{}", e.getMessage());
            }
        }
        if (survey.isConfirmed()) {
            parts.index().markDamaged(pack, "too few of its fragments can be read to rebuild another");
        }
        return false;
    }
}
