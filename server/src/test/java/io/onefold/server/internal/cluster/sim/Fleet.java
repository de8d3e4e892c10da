package io.onefold.server.internal.cluster.sim;

import io.onefold.core.SessionExpiredException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.lead.Terrain;
import io.onefold.server.internal.cluster.origin.Founding;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The nodes of a simulated cluster, and what joins them. */
final class Fleet {
    final World world;
    final Blueprint blueprint;
    final Charter charter;
    final SimulatedNetwork network;
    final List<Node> nodes = new ArrayList<>();
    SimulatedLog log;

    /** For the nodes that start from now on. The groups split once such a node leads. */
    int maxGroups;

    Fleet(World world, Blueprint blueprint) {
        this.world = world;
        this.blueprint = blueprint;
        network = new SimulatedNetwork(world);
        maxGroups = blueprint.groups();
        charter = new Charter(
                world.newId(),
                blueprint.code(),
                blueprint.chunking(),
                blueprint.encrypted() ? Keyring.generate(world.random) : Keyring.NONE);
    }

    void found(IntSupplier disksOfANode) throws IOException {
        while (nodes.size() < blueprint.nodes()) {
            add(disksOfANode.getAsInt());
        }
        startLog(nodes);
        nodes.getFirst().ask("founding", server -> {
            server.control().submit(new Terrain(layout()).firstMap(blueprint.code(), blueprint.groups()));
            Founding.run(server.engine());
            return true;
        });
        world.sleep(Duration.ofMillis(10));
    }

    /** Starts the nodes on a log that is empty. */
    void startLog(List<Node> founders) throws IOException {
        log = new SimulatedLog(
                world,
                network,
                charter,
                founders.stream()
                        .limit(founders.size() < 5 ? 3 : 5)
                        .map(node -> new Consensus.Peer(node.id.toString(), node.address))
                        .toList());
        for (Node node : founders) {
            node.start();
        }
        world.await("the founders have enrolled", () -> layout().members().size() == founders.size());
    }

    Node add(int disks) throws IOException {
        nodes.add(new Node(this, "node" + nodes.size() + ":1", disks));
        world.note(nodes.getLast() + " is " + nodes.getLast().id + " with " + nodes.getLast().disks);
        return nodes.getLast();
    }

    Node node(Id id) {
        return nodes.stream().filter(node -> node.id.equals(id)).findAny().orElseThrow();
    }

    Layout layout() {
        return log.state().layout();
    }

    /** Those that the operator means to keep. */
    List<Node> staying() {
        return nodes.stream()
                .filter(node -> !node.isDestroyed && layout().members().containsKey(node.id))
                .filter(node -> layout().member(node.id).fate() == Member.Fate.STAYING)
                .toList();
    }

    boolean votes(Node node) {
        return log.voters().stream().anyMatch(voter -> voter.address().equals(node.address));
    }

    /** Whether the log can go on without these and the nodes that are destroyed. */
    boolean keepsMajorityWithout(List<Node> lost) {
        long left = nodes.stream()
                .filter(node -> votes(node) && !node.isDestroyed && !lost.contains(node))
                .count();
        return 2 * left > log.voters().size();
    }

    /** Repeats a request through any node until it is neither unavailable nor overtaken by a collection. */
    <T> T insist(String name, Node.Request<T> request) throws IOException {
        return insist(() -> world.among(staying()), name, request);
    }

    <T> T insist(Supplier<Node> through, String name, Node.Request<T> request) throws IOException {
        List<T> result = new ArrayList<>();
        world.await(name + " succeeds", () -> {
            try {
                return result.add(through.get().ask(name, request));
            } catch (StoreUnavailableException | SessionExpiredException e) {
                world.note(name + " must wait: " + e.getMessage());
                world.sleep(Duration.ofSeconds(1));
                return false;
            }
        });
        return result.getFirst();
    }

    void setFate(Node node, Member.Fate fate) throws IOException {
        world.await(node + " is " + fate, () -> {
            Member member = layout().members().get(node.id);
            return member == null
                    || member.fate() == fate
                    || ((fate != Member.Fate.LOST || !member.up())
                            && insist(
                                    "setting a fate",
                                    server -> server.control().submit(new MemberCommand.SetFate(node.id, fate))));
        });
    }

    /** Whether the cluster has noticed all that is off, and says that it survives M more failures. */
    boolean isHealed() {
        Layout layout = layout();
        return !layout.owesRepairs(blueprint.code())
                && nodes.stream().allMatch(node -> node.isOn() || !layout.isUp(node.id));
    }

    boolean isSettled() {
        Layout layout = layout();
        return isHealed()
                && layout.aim() == new Terrain(layout).digest()
                && layout.members().values().stream()
                        .allMatch(member -> member.up() && member.fate() == Member.Fate.STAYING)
                && layout.groups().stream()
                        .flatMap(group -> group.components().stream())
                        .allMatch(each -> each.transfer() == null && each.site().equals(each.home()));
    }

    /** The map, in short. */
    String describe() {
        return layout().groups().stream()
                .map(group -> group.components().stream()
                                .map(each -> nameOf(each.site())
                                        + (each.whole() ? "" : " (owed)")
                                        + (each.transfer() == null
                                                ? ""
                                                : " to "
                                                        + nameOf(each.transfer().to()))
                                        + (each.home().equals(each.site()) ? "" : " for " + nameOf(each.home())))
                                .toList()
                        + " index "
                        + group.index().stream()
                                .map(copy -> layout().nameOf(copy.node()) + " " + copy.state())
                                .toList())
                .collect(Collectors.joining("\n"));
    }

    private String nameOf(Site site) {
        return layout().nameOf(site.node()) + "/" + site.disk().toString().substring(0, 4)
                + (layout().isUp(site) ? "" : " (down)");
    }
}
