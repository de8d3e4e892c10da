package io.onefold.server.internal.cluster.sim;

import io.onefold.core.sim.MemoryDevice;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/**
 * What goes wrong, and what the operator does. Any number of nodes may be away at once. Data is destroyed only as far as the
 * cluster promises to survive it: on M nodes if all is whole, and else on one, whatever is away, until that is made up for.
 */
final class Mishaps {
    private static final int MAX_NODES = 8;

    private final Fleet fleet;
    private final World world;
    private final List<Timeline.Work> kinds = new ArrayList<>();
    private final List<CompletableFuture<Boolean>> underWay = new ArrayList<>();
    private final List<Site> lostSites = new ArrayList<>();
    private boolean isLeaving;
    private boolean hasRot;
    private boolean hasLostSeveral;

    /** Each run has only some kinds, so that they meet each other often. */
    Mishaps(Fleet fleet) {
        this.fleet = fleet;
        this.world = fleet.world;
        kinds.add(() -> withANode(this::restart));
        if (world.oneIn(4)) {
            kinds.add(this::cutAllPower);
        }
        for (Timeline.Work kind : List.<Timeline.Work>of(
                () -> withANode(this::restartUnnoticed),
                () -> withANode(this::freeze),
                this::partition,
                this::storm,
                this::wipe,
                () -> withANode(this::failADisk),
                () -> withANode(this::damageIndex),
                this::rot,
                this::join,
                this::leave)) {
            if (world.oneIn(2)) {
                kinds.add(kind);
            }
        }
    }

    /** Returns once {@code end} has come, and all that was away is back. */
    void runUntil(CompletableFuture<?> end) {
        // In a harsh run most requests fail, so the races of those that succeed need gentle ones.
        int pauseMillis = world.among(List.of(1000, 4000, 4000, 12_000));
        world.weather.change();
        while (!world.time.outside.await(end, Duration.ofMillis(world.random.nextInt(pauseMillis)))) {
            world.weather.change();
            if (world.oneIn(3)) {
                awaitACollection();
            }
            world.dawdle();
            if (underWay.stream().filter(mishap -> !mishap.isDone()).count() < 3) {
                underWay.add(world.time.outside.spawn("mishap", world.among(kinds)));
            }
        }
        world.weather.clear();
        underWay.forEach(CompletableFuture::join);
    }

    private void awaitACollection() {
        for (int tries = 0; tries < 100 && fleet.log.state().sweep().run() == null; tries++) {
            world.sleep(Duration.ofMillis(30));
        }
    }

    boolean hasRot() {
        return hasRot;
    }

    /** After that, the cluster may have to wait for the operator to say that the nodes will not be back. */
    boolean hasLostSeveral() {
        return hasLostSeveral;
    }

    private interface Blow {
        void hit(Node node) throws IOException;
    }

    private List<Node> free() {
        return fleet.nodes.stream().filter(node -> node.isOn() && !node.isTaken).toList();
    }

    private void withANode(Blow blow) throws IOException {
        if (!free().isEmpty()) {
            Node node = world.among(free());
            node.isTaken = true;
            blow.hit(node);
            node.isTaken = false;
        }
    }

    private void restart(Node node) throws IOException {
        if (world.oneIn(3)) {
            node.kill();
        } else {
            node.cutPower();
        }
        startLater(node);
    }

    /** It answers calls again before the cluster knows that it has forgotten everything. */
    private void restartUnnoticed(Node node) throws IOException {
        node.cutPower();
        fleet.log.withheld.put(node.address, "Enrol");
        node.start();
        world.sleep(Duration.ofSeconds(1).plus(world.upTo(8)));
        fleet.log.withheld.remove(node.address);
    }

    private void startLater(Node node) throws IOException {
        if (world.oneIn(10)) {
            world.event("index deleted", node);
            node.disk(0).deleteIndex();
        }
        world.sleep(world.oneIn(2) ? world.upTo(5) : Duration.ofSeconds(4).plus(world.upTo(20)));
        fleet.maxGroups = world.oneIn(8) ? 2 * fleet.blueprint.groups() : fleet.maxGroups;
        node.start();
    }

    private void cutAllPower() {
        List<CompletableFuture<Boolean>> starts = new ArrayList<>();
        world.event("power cut everywhere", "");
        for (Node node : free()) {
            node.isTaken = true;
            node.cutPower();
            starts.add(world.time.outside.spawn("mishap", () -> {
                startLater(node);
                node.isTaken = false;
            }));
        }
        starts.forEach(CompletableFuture::join);
    }

    private Duration aWhile() {
        return Duration.ofMillis(world.random.nextInt(500, 15_000));
    }

    private void freeze(Node node) {
        Duration length = aWhile();
        node.freeze(length);
        world.sleep(length);
    }

    private void partition() {
        Set<String> side = new TreeSet<>(List.of(world.among(fleet.nodes).address));
        side.add(
                world.oneIn(3)
                        ? world.among(fleet.nodes).address
                        : side.iterator().next());
        String only = world.oneIn(4) ? world.among(fleet.nodes).address : null;
        Duration length = aWhile();
        world.event("partition", side + " from " + (only == null ? "the rest" : only) + " for " + length);
        fleet.network.cut(
                (one, other) -> side.contains(one) && !side.contains(other) && (only == null || only.equals(other)),
                length);
    }

    private void storm() {
        int oneIn = 10 << world.random.nextInt(6);
        world.event("storm", "for one message in " + oneIn);
        world.weather.storm(oneIn);
        world.sleep(aWhile());
        world.weather.storm(0);
    }

    /** The disk stays out until the node is started again, and has then missed writes. */
    private void failADisk(Node node) throws IOException {
        int number = world.random.nextInt(node.disks.size());
        MemoryDevice disk = node.disk(number);
        world.event("disk failed", node + " " + disk);
        node.beforeEachStep(step -> {
            if (step.device().equals(disk) && step.isChange()) {
                throw new IOException("Input/output error");
            }
        });
        world.sleep(aWhile());
        restart(node);
    }

    private void damageIndex(Node node) {
        world.event("index damaged", node);
        node.disk(0).damageIndex();
    }

    private boolean mayDestroy() {
        if (fleet.layout().margin(fleet.blueprint.code())
                        == fleet.blueprint.code().parity()
                && lostSites.stream().noneMatch(fleet.layout()::isUp)) {
            lostSites.clear();
        }
        return lostSites.isEmpty() && !hasRot;
    }

    private void wipe() throws IOException {
        List<Node> victims = new ArrayList<>();
        int most = fleet.isHealed() && world.oneIn(2) ? fleet.blueprint.code().parity() : 1;
        for (int tries = 0; tries < most && mayDestroy() && !free().isEmpty(); tries++) {
            Node node = world.among(free());
            if (!victims.contains(node) && fleet.staying().contains(node)) {
                victims.add(node);
            }
        }
        if (victims.isEmpty() || fleet.nodes.size() >= MAX_NODES || !fleet.keepsMajorityWithout(victims)) {
            return;
        }
        hasLostSeveral |= victims.size() > 1;
        for (Node node : victims) {
            world.event("node wiped", node);
            node.disks.forEach(disk -> lostSites.add(new Site(node.id, disk)));
            node.isDestroyed = true;
            node.cutPower();
        }
        for (Node node : victims) {
            world.sleep(world.upTo(10));
            add();
            if (world.oneIn(2)) {
                fleet.setFate(node, Member.Fate.LOST);
            }
        }
    }

    /** It counts as a loss until the last scrub. */
    private void rot() {
        Node node = world.among(fleet.nodes);
        MemoryDevice disk = node.disk(world.random.nextInt(node.disks.size()));
        List<Map.Entry<String, Integer>> files = disk.files("fragments");
        if (!files.isEmpty() && mayDestroy() && !fleet.layout().isMoving()) {
            Map.Entry<String, Integer> file = world.among(files);
            int position = world.random.nextInt(file.getValue());
            world.event("bit flipped", node + " " + file.getKey() + " at " + position);
            disk.flipBit(file.getKey(), position);
            hasRot = true;
        }
    }

    private void join() throws IOException {
        if (fleet.nodes.size() < MAX_NODES - 1) {
            world.event("node joined", add());
        }
    }

    private Node add() throws IOException {
        Node node = fleet.add(world.oneIn(4) ? 2 : 1);
        node.start();
        return node;
    }

    private void leave() throws IOException {
        List<Node> staying = fleet.staying();
        if (!isLeaving && staying.size() > Math.max(3, fleet.blueprint.code().fragments())) {
            Node node = world.among(staying);
            world.event("node leaves", node);
            isLeaving = true;
            fleet.setFate(node, Member.Fate.LEAVING);
            isLeaving = false;
        }
    }
}
