package io.onefold.server.internal.cluster.lead;

import io.onefold.server.internal.cluster.control.Absences;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.GroupEdit;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the cluster one step nearer to where its components belong, and lets go of the nodes that have been emptied. */
public final class Rebalancer {
    private static final Logger LOG = LoggerFactory.getLogger(Rebalancer.class);

    private final Control control;
    private final Monitor monitor;
    private final Absences absences;
    private final int maxGroups;

    public Rebalancer(Control control, Monitor monitor, Absences absences, int maxGroups) {
        this.control = control;
        this.monitor = monitor;
        this.absences = absences;
        this.maxGroups = maxGroups;
    }

    public void step() throws IOException {
        ClusterState state = control.state();
        Layout layout = state.layout();
        absences.observe(layout);
        if (!state.open() || !control.consensus().isLeader()) {
            return;
        }
        Optional<MapCommand.Aim> aim = new Terrain(layout).aim(control.erasure(), maxGroups);
        if (aim.isPresent() && control.submit(aim.get())) {
            LOG.info("Planned homes for {} groups", aim.get().homes().size());
            return;
        }
        List<GroupEdit> edits = new ArrayList<>(Moves.next(layout, absences, monitor));
        edits.addAll(IndexPlacement.next(layout, control.erasure(), absences));
        if (!edits.isEmpty()) {
            control.submit(new MapCommand.Edit(edits));
        }
        for (Member member : layout.members().values()) {
            if (member.fate() != Member.Fate.STAYING
                    && !layout.holdsAnything(member.id())
                    && control.submit(new MemberCommand.Retire(member.id()))) {
                LOG.info("Node {} holds nothing any more, and has left the cluster", member.address());
            }
        }
    }
}
