package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** For how long nodes have been down, as one thread of this node has seen it. */
public final class Absences {
    private final Clockwork clock;
    private final Duration grace;
    private final Map<Id, Long> graceEnds = new HashMap<>();

    public Absences(Clockwork clock, Duration grace) {
        this.clock = clock;
        this.grace = grace;
    }

    public void observe(Layout layout) {
        graceEnds
                .keySet()
                .removeIf(node -> layout.isUp(node) || !layout.members().containsKey(node));
        layout.members().keySet().stream()
                .filter(node -> !layout.isUp(node))
                .forEach(node -> graceEnds.putIfAbsent(node, clock.after(grace)));
    }

    /** Whether the cluster no longer waits for it. */
    public boolean isGone(Layout layout, Id node) {
        Long end = graceEnds.get(node);
        return end != null && (clock.isPast(end) || layout.member(node).fate() != Member.Fate.STAYING);
    }

    public boolean isGone(Layout layout, Site site) {
        return isGone(layout, site.node()) || !layout.member(site.node()).hasWorking(site.disk());
    }
}
