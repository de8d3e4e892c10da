package io.onefold.server.internal.cluster.node;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import java.util.function.LongSupplier;

/** The cluster's meters, as this node has heard. They need no majority. */
record ClusterMetrics(Control control, RatisConsensus raft) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        gauge(
                registry,
                "nodes",
                "The number of nodes",
                () -> control.layout().members().size());
        gauge(
                registry,
                "nodes.up",
                "Nodes that are up",
                () -> control.layout().upNodes().size());
        gauge(
                registry,
                "has.leader",
                "1 if this node hears from a leader",
                () -> raft.leader().isPresent() ? 1 : 0);
        gauge(registry, "is.leader", "1 if this node leads", () -> raft.isLeader() ? 1 : 0);
        gauge(
                registry,
                "components.to.move",
                "Components that are not where the plan wants them",
                () -> Overview.count(control.layout(), Overview::isAway));
        gauge(
                registry,
                "components.to.rebuild",
                "Components that lack data, or whose disk is down",
                () -> Overview.count(control.layout(), each -> !each.whole()));
        gauge(
                registry,
                "damaged.packs",
                "Packs that have given wrong bytes, and are not yet mended or collected",
                () -> control.state().damaged().size());
        FunctionCounter.builder("onefold.raft.entries", raft, RatisConsensus::entries)
                .description("Entries that the cluster's log has had")
                .register(registry);
    }

    private static void gauge(MeterRegistry registry, String name, String description, LongSupplier figure) {
        Gauge.builder("onefold.cluster." + name, figure::getAsLong)
                .description(description)
                .register(registry);
    }
}
