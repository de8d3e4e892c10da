package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks every node whether it is there, and tells the cluster when the answer changes. */
public final class Monitor {
    public static final Duration PAUSE = Duration.ofMillis(200);

    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    /** Together they outlast a round of each node's {@link Reach}. */
    private static final int TURNS_PER_NODE = 3;

    private static final int SPARE_TURNS = 5;

    private final Rpc rpc;
    private final Control control;
    private final Map<Id, Pings> pings = new HashMap<>();
    private final Map<Id, List<Id>> unreachable = new TreeMap<>();
    private final Cuts cuts = new Cuts(unreachable);
    private final Map<Site, Long> freeBytes = new ConcurrentHashMap<>();
    private final Set<Id> caughtUp = ConcurrentHashMap.newKeySet();
    private @Nullable Id blamed;
    private int blamedTurns;

    public Monitor(Rpc rpc) {
        this.rpc = rpc;
        control = rpc.control();
    }

    /** As last reported, or {@code otherwise}. */
    long freeBytes(Site site, long otherwise) {
        return freeBytes.getOrDefault(site, otherwise);
    }

    /** Whether this run of it has read the log as far as its own entry. Until then every write that needs it would wait. */
    boolean hasCaughtUp(Member member) {
        return caughtUp.contains(member.run());
    }

    public void watch() throws IOException {
        Map<Id, Member> watched =
                new TreeMap<>(control.consensus().isLeader() ? control.layout().members() : Map.of());
        watched.values().removeIf(member -> member.fate() == Member.Fate.LOST);
        pings.keySet().retainAll(watched.keySet());
        unreachable.keySet().retainAll(watched.keySet());
        caughtUp.retainAll(watched.values().stream().map(Member::run).collect(Collectors.toSet()));
        for (Member member : watched.values()) {
            Pings its = pings.computeIfAbsent(member.id(), node -> new Pings(rpc, node));
            Optional<Bytes> answer = its.collect();
            if (answer.isPresent()) {
                hear(member, new ByteSource(answer.get()));
            } else if (its.lastFailed()) {
                unreachable.remove(member.id());
                if (member.up() && its.keepFailing() && set(member, false)) {
                    LOG.warn("Node {} is down", member.address());
                }
            }
            its.send();
        }
        avoidCuts();
    }

    private void hear(Member member, ByteSource reply) throws IOException {
        boolean isEnrolled = reply.id().equals(member.run());
        if (Wire.flag(reply) && isEnrolled) {
            caughtUp.add(member.run());
        }
        unreachable.put(member.id(), Wire.list(reply, ByteSource::id));
        while (reply.remaining() > 0) {
            freeBytes.put(new Site(member.id(), reply.id()), reply.varint());
        }
        if (!member.up() && isEnrolled && fitsIn(member.id()) && set(member, true)) {
            LOG.info("Node {} is back", member.address());
        }
    }

    /** A new leader must first hear from all that are up, or it would bring back whoever answers first. */
    private boolean fitsIn(Id node) {
        Layout layout = control.layout();
        return node.equals(control.self())
                || (unreachable.keySet().containsAll(layout.upNodes())
                        && cuts.partedFrom(node).stream().noneMatch(layout::isUp));
    }

    private void avoidCuts() throws IOException {
        Layout layout = control.layout();
        Optional<Member> culprit = cuts.culprit(layout::isUp, control.self()).map(layout::member);
        blamedTurns = culprit.isPresent() && culprit.get().id().equals(blamed) ? blamedTurns + 1 : 0;
        blamed = culprit.map(Member::id).orElse(null);
        // The first complaint may point at the wrong end, so every node gets the time to make its own.
        if (culprit.isEmpty()
                || blamedTurns < SPARE_TURNS + TURNS_PER_NODE * layout.members().size()) {
            return;
        }
        blamedTurns = 0;
        List<String> others =
                cuts.partedFrom(culprit.get().id()).stream().map(layout::nameOf).toList();
        if (culprit.get().id().equals(control.self())) {
            LOG.warn("This node should not lead, since calls between it and {} fail", others);
            control.consensus().handOver();
        } else if (set(culprit.get(), false)) {
            LOG.warn(
                    "Node {} counts as down, since calls between it and {} fail",
                    culprit.get().address(),
                    others);
        }
    }

    private boolean set(Member member, boolean up) throws IOException {
        control.latest();
        return control.consensus().isLeader() && control.submit(new MemberCommand.SetUp(member.id(), member.run(), up));
    }
}
