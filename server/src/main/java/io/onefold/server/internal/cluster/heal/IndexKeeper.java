package io.onefold.server.internal.cluster.heal;

import io.onefold.core.CorruptDataException;
import io.onefold.server.internal.cluster.control.Absences;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.GroupEdit;
import io.onefold.server.internal.cluster.control.IndexCopy;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.index.IndexUpkeep;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.survey.Census;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.work.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills this node's joining copies of the index, from another copy or else from the packs, and deletes those it has given up. */
public final class IndexKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(IndexKeeper.class);
    private static final double SHARE = 0.5;

    /** Each report changes the map, so the copies that were fetched within this time share one. */
    private static final Duration REPORT_DELAY = Duration.ofSeconds(1);

    private final PackParts parts;
    private final Control control;
    private final IndexUpkeep upkeep;
    private final Absences absences;
    private final Set<Span> empty = new HashSet<>();

    public IndexKeeper(PackParts parts, IndexUpkeep upkeep, Duration grace) {
        this.parts = parts;
        this.control = parts.control();
        this.upkeep = upkeep;
        absences = new Absences(parts.rpc().clock(), grace);
    }

    public void keep() throws IOException {
        Throttle throttle = new Throttle(parts.rpc().clock(), parts.rpc().chores(), SHARE);
        Layout layout = control.layout();
        absences.observe(layout);
        Map<Span, IndexCopy> orphans = new LinkedHashMap<>();
        Map<Span, IndexCopy> fetched = new LinkedHashMap<>();
        long reportAt = parts.rpc().clock().after(REPORT_DELAY);
        for (int number = 0; number < layout.groups().size(); number++) {
            Group group = layout.groups().get(number);
            Span span = layout.span(number);
            IndexCopy copy = group.indexOn(control.self()).orElse(null);
            if (copy == null) {
                drop(span, throttle);
                continue;
            }
            empty.remove(span);
            if (copy.state() == IndexCopy.State.JOINING
                    && !layout.currentIn(group).isEmpty()) {
                upkeep.fetch(span, copy, throttle::rest);
                fetched.put(span, copy);
                if (parts.rpc().clock().isPast(reportAt)) {
                    report(fetched);
                    fetched.clear();
                    reportAt = parts.rpc().clock().after(REPORT_DELAY);
                }
            } else if (copy.state() == IndexCopy.State.JOINING
                    && group.index().stream()
                            .allMatch(each ->
                                    each.state() != IndexCopy.State.CURRENT || absences.isGone(layout, each.node()))) {
                orphans.put(span, copy);
            }
        }
        if (!fetched.isEmpty()) {
            report(fetched);
        }
        if (!orphans.isEmpty()) {
            rebuild(orphans, layout.groups().size());
        }
    }

    private void drop(Span span, Throttle throttle) throws IOException {
        if (empty.contains(span)) {
            return;
        }
        if (empty.isEmpty()) {
            // A node that has just started may be replaying a map that is long out of date.
            control.latest();
        }
        while (upkeep.shard().dropSome(span.group(), span.groups())) {
            throttle.rest();
        }
        empty.add(span);
    }

    /** A pack that is placed after this has passed its group goes by a map with these copies in it. */
    private void rebuild(Map<Span, IndexCopy> copies, int groups) throws IOException {
        Layout layout = control.layout();
        if (!layout.groups().stream().allMatch(group -> Census.isComplete(layout, group, control.erasure()))) {
            return;
        }
        LOG.warn(
                "No current copy of {} of the index's {} parts is left, so they are rebuilt from the packs",
                copies.size(),
                groups);
        control.submit(new MapCommand.Fence());
        Census.forEachPack(parts.rpc(), new Span(0, 1), true, pack -> {
            parts.rpc().chores().requireRunning();
            Survey survey = parts.surveyor().certain(pack);
            try {
                if (!survey.held().isEmpty()) {
                    upkeep.restore(pack, parts.reader().tableOf(pack, survey).blocks(), copies, groups);
                }
            } catch (CorruptDataException e) {
                LOG.debug("Pack {} is left out of the index: {}", pack, e.getMessage());
            }
        });
        report(copies);
    }

    private void report(Map<Span, IndexCopy> copies) throws IOException {
        List<GroupEdit> edits = new ArrayList<>();
        copies.forEach((span, copy) -> edits.add(new GroupEdit.CaughtUp(span.group(), control.self(), copy.since())));
        control.submit(new MapCommand.Edit(edits));
    }
}
