package io.onefold.server.internal.cluster.lead;

import static java.util.Objects.requireNonNull;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Device;
import io.onefold.balancer.Plan;
import io.onefold.balancer.Planner;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Server;
import io.onefold.balancer.Topology;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The cluster in the balancer's terms. A server is named by its node's id, and a device by that and its disk's. */
public record Terrain(Layout layout) {
    /** A plan is one entry of Raft's log, and must fit there. */
    private static final int MAX_COMPONENTS = 1 << 15;

    static String nameOf(Site site) {
        return site.node() + "/" + site.disk();
    }

    static Site siteOf(String name) {
        String[] parts = name.split("/", 2);
        return new Site(requireNonNull(Id.inFileName(parts[0], "")), requireNonNull(Id.inFileName(parts[1], "")));
    }

    static List<List<Site>> sitesOf(Arrangement arrangement) {
        return arrangement.toLists().stream()
                .map(row -> row.stream().map(Terrain::siteOf).toList())
                .toList();
    }

    boolean isUsable(Site site) {
        Member member = layout.member(site.node());
        return member.fate() == Member.Fate.STAYING && member.hasWorking(site.disk());
    }

    /** The disks for which the test holds, by node. */
    List<Server> servers(Predicate<Site> test) {
        List<Server> servers = new ArrayList<>();
        for (Member member : layout.members().values()) {
            List<Device> devices = member.disks().stream()
                    .filter(disk -> test.test(new Site(member.id(), disk.id())))
                    .map(disk ->
                            new Device(nameOf(new Site(member.id(), disk.id())), Math.max(1, disk.capacityBytes())))
                    .sorted(Comparator.comparing(Device::name))
                    .toList();
            if (!devices.isEmpty()) {
                servers.add(new Server(member.id().toString(), member.rack(), devices));
            }
        }
        return servers;
    }

    Rules rules() {
        boolean hasRacks =
                servers(this::isUsable).stream().map(Server::rack).distinct().count() > 1;
        return new Rules(1, hasRacks ? RackPolicy.SPREAD : RackPolicy.ANY, false);
    }

    /** Of all that a plan depends on. */
    public long digest() {
        ByteSink sink = new ByteSink();
        for (Server server : servers(this::isUsable)) {
            server.devices()
                    .forEach(device ->
                            sink.text(server.rack()).text(device.name()).varint(device.capacityBytes()));
        }
        return ByteBuffer.wrap(Sha256.newDigest().digest(sink.toArray())).getLong();
    }

    Arrangement arrangement(Function<Component, Site> site) {
        return Arrangement.of(layout.groups().stream()
                .map(group -> group.components().stream()
                        .map(site)
                        .map(Terrain::nameOf)
                        .toList())
                .toList());
    }

    int suitedGroups(Erasure code) {
        return Math.min(
                Planner.suggestedGroups(new Topology(servers(this::isUsable)), code.fragments()),
                Integer.highestOneBit(MAX_COMPONENTS / code.fragments()));
    }

    /** The groups of a new cluster: {@code groups} of them, or with 0 as many as suit it. */
    public MapCommand.Found firstMap(Erasure code, int groups) {
        Topology topology = new Topology(servers(this::isUsable));
        int count = groups > 0 ? groups : suitedGroups(code);
        Plan plan = new Planner(rules()).plan(topology, count, code.fragments());
        return new MapCommand.Found(sitesOf(plan.arrangement()), digest(), code.parity() + 1, true);
    }

    /** A new target, if the disks have changed since the last, or the groups are too few, and the code has enough nodes. */
    Optional<MapCommand.Aim> aim(Erasure code, int maxGroups) {
        List<Server> servers = servers(this::isUsable);
        if (servers.size() < code.fragments()) {
            return Optional.empty();
        }
        Topology topology = new Topology(servers);
        boolean splits = layout.groups().size() < Math.min(maxGroups, suitedGroups(code)) && !layout.isMoving();
        if (!splits && digest() == layout.aim()) {
            return Optional.empty();
        }
        // A node that is only down keeps its claim, since it still has most of what it would get back.
        Arrangement present = arrangement(component -> !layout.isUp(component.home()) && isUsable(component.home())
                ? component.home()
                : component.sites().getLast());
        Plan plan = new Planner(rules()).plan(topology, splits ? present.doubled() : present);
        return Optional.of(new MapCommand.Aim(sitesOf(plan.arrangement()), digest()));
    }
}
