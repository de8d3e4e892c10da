package io.onefold.server.internal.cluster.lead;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Device;
import io.onefold.balancer.GroupView;
import io.onefold.balancer.Move;
import io.onefold.balancer.Server;
import io.onefold.balancer.Step;
import io.onefold.balancer.TemporaryHomes;
import io.onefold.balancer.Topology;
import io.onefold.balancer.TransitionGuide;
import io.onefold.server.internal.cluster.control.Absences;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Disk;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.GroupEdit;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Transfer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The moves to start or stop now, under one map. */
final class Moves {
    /** As many as a node fills at once. */
    private static final int MOVES_PER_DISK = 8;

    private static final int MAX_STEPS = 1 << 16;

    private final Layout layout;
    private final Terrain terrain;
    private final Absences absences;
    private final Monitor monitor;
    private final List<GroupEdit> edits = new ArrayList<>();
    private long nextStep;

    private Moves(Layout layout, Absences absences, Monitor monitor) {
        this.layout = layout;
        this.absences = absences;
        this.monitor = monitor;
        terrain = new Terrain(layout);
        nextStep = layout.version() * MAX_STEPS;
    }

    /** One kind at a time, the most urgent first. */
    static List<GroupEdit> next(Layout layout, Absences absences, Monitor monitor) {
        Moves moves = new Moves(layout, absences, monitor);
        for (Runnable kind : List.<Runnable>of(moves::stopPointless, moves::leaveFailedDisks, moves::approachHomes)) {
            if (moves.edits.isEmpty()) {
                kind.run();
            }
        }
        return moves.edits;
    }

    private boolean takesMore(Site site) {
        return layout.isUp(site) && terrain.isUsable(site) && !isFull(site);
    }

    private boolean canBegin(Move move) {
        Site target = Terrain.siteOf(move.to());
        return takesMore(target) && monitor.hasCaughtUp(layout.member(target.node()));
    }

    private boolean isFull(Site site) {
        return layout.member(site.node()).disks().stream()
                .anyMatch(disk -> disk.id().equals(site.disk()) && disk.health() == Disk.Health.FULL);
    }

    private Group group(int number) {
        return layout.groups().get(number);
    }

    private void stopPointless() {
        for (int number = 0; number < layout.groups().size(); number++) {
            for (int index = 0; index < group(number).components().size(); index++) {
                Component component = group(number).components().get(index);
                Transfer transfer = component.transfer();
                boolean isBack = component.site().equals(component.home())
                        && layout.isUp(component.site())
                        && !component.whole();
                if (transfer != null && (isBack || !takesMore(transfer.to()))) {
                    edits.add(new GroupEdit.Move(number, index, group(number).changedAt(), null));
                }
            }
        }
    }

    private boolean needsShelter(Component component) {
        return absences.isGone(layout, component.site())
                || (isFull(component.site())
                        && !component.site().equals(component.home())
                        && !layout.isUp(component.home()));
    }

    /** DistrBal, for the least protected groups first. */
    private void leaveFailedDisks() {
        List<Integer> needy = IntStream.range(0, layout.groups().size())
                .filter(number -> group(number).components().stream().anyMatch(this::needsShelter))
                .boxed()
                .sorted(Comparator.comparingInt(number -> Layout.wholeIn(group(number))))
                .toList();
        if (needy.isEmpty()) {
            return;
        }
        Topology topology = new Topology(terrain.servers(site -> true));
        Map<String, Long> freeBytes = new HashMap<>();
        for (Server server : topology.servers()) {
            for (Device device : server.devices()) {
                Site site = Terrain.siteOf(device.name());
                if (!absences.isGone(layout, site)) {
                    freeBytes.put(
                            device.name(),
                            takesMore(site) ? Math.max(1, monitor.freeBytes(site, device.capacityBytes())) : 0);
                }
            }
        }
        Map<String, Integer> arriving = new HashMap<>();
        Set<String> busy = new HashSet<>();
        Consumer<Move> count = move -> {
            if (arriving.merge(move.to(), 1, Integer::sum) >= MOVES_PER_DISK) {
                busy.add(move.to());
            }
        };
        underWay().forEach(step -> step.moves().forEach(count));
        TemporaryHomes homes = new TemporaryHomes(topology, terrain.rules(), 1);
        for (int number : needy) {
            List<Component> components = group(number).components();
            GroupView view = new GroupView(
                    number,
                    components.stream()
                            .map(Component::home)
                            .map(Terrain::nameOf)
                            .toList(),
                    components.stream()
                            .map(Component::site)
                            .map(Terrain::nameOf)
                            .toList(),
                    0,
                    components.stream().anyMatch(component -> component.transfer() != null));
            homes.next(view, freeBytes, busy)
                    .filter(move -> needsShelter(components.get(move.index())) && canBegin(move))
                    .ifPresent(move -> {
                        count.accept(move);
                        start(List.of(move));
                    });
        }
    }

    /** TrGuide. A group that has a component to fill waits for that. */
    private void approachHomes() {
        if (layout.groups().stream()
                .flatMap(group -> group.components().stream())
                .allMatch(each -> each.site().equals(each.home()))) {
            return;
        }
        Arrangement present = terrain.arrangement(Component::site);
        Arrangement target = terrain.arrangement(Component::home);
        Set<String> homes = Set.copyOf(target.devices());
        Topology topology =
                new Topology(terrain.servers(site -> terrain.isUsable(site) || homes.contains(Terrain.nameOf(site))));
        Set<String> down = terrain.servers(site -> !layout.isUp(site)).stream()
                .flatMap(server -> server.devices().stream())
                .map(Device::name)
                .filter(name -> present.devices().contains(name)
                        || topology.serverOf(name).isPresent())
                .collect(Collectors.toSet());
        for (Step step : new TransitionGuide(topology, MOVES_PER_DISK).next(present, target, underWay(), down)) {
            if (step.moves().stream()
                    .allMatch(move -> canBegin(move)
                            && group(move.group()).components().stream()
                                    .allMatch(each -> each.whole() || !layout.isUp(each.site())))) {
                start(step.moves());
            }
        }
    }

    private List<Step> underWay() {
        Map<Long, List<Move>> steps = new TreeMap<>();
        for (int number = 0; number < layout.groups().size(); number++) {
            for (int index = 0; index < group(number).components().size(); index++) {
                Component component = group(number).components().get(index);
                Transfer transfer = component.transfer();
                if (transfer != null) {
                    steps.computeIfAbsent(transfer.step(), step -> new ArrayList<>())
                            .add(new Move(
                                    number, index, Terrain.nameOf(component.site()), Terrain.nameOf(transfer.to())));
                }
            }
        }
        return steps.values().stream().map(Step::new).toList();
    }

    private void start(List<Move> together) {
        long step = nextStep++;
        together.forEach(move -> edits.add(new GroupEdit.Move(
                move.group(),
                move.index(),
                group(move.group()).changedAt(),
                new Transfer(Terrain.siteOf(move.to()), step, together.size(), false))));
    }
}
