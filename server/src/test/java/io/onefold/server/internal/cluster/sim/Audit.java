package io.onefold.server.internal.cluster.sim;

import static io.onefold.core.Samples.KIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.origin.Recovery;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What must hold once nothing goes wrong any more. */
record Audit(Fleet fleet, List<Names> spaces) {
    /** For each fragment of the record of the roots, and of an empty bucket's metadata. */
    private static final int EMPTY_BYTES = 6 * KIB;

    void requireHealing(Mishaps mishaps) throws IOException {
        World world = fleet.world;
        world.note("---- healing");
        if (!mishaps.hasLostSeveral()) {
            world.await("the cluster has healed by itself", fleet::isHealed);
        }
        for (Node node : fleet.nodes) {
            if (node.isDestroyed) {
                fleet.setFate(node, Member.Fate.LOST);
            }
        }
        world.await("all is where it belongs", fleet::isSettled);
        // What is still under way, such as a late command, has then arrived.
        world.sleep(Duration.ofSeconds(6));
        world.await("all is where it belongs", fleet::isSettled);
        requireAllReads();
        if (mishaps.hasRot()) {
            fleet.insist("scrub", server -> server.store().maintenance().scrub());
        }
        // Not always, since a collection would also make up for what the healing has missed.
        if (world.oneIn(3)) {
            collect();
            assertThat(fleet.insist(
                                    "verify",
                                    server -> server.store().maintenance().verify())
                            .problems())
                    .as("what a check finds")
                    .isEmpty();
        }
    }

    /** Through every node, since each prefers its own copy of the index. */
    void requireAllReads() throws IOException {
        for (Names names : spaces) {
            fleet.insist("list", names::list);
            for (Node node : fleet.staying()) {
                for (String name : Names.ALL) {
                    fleet.insist(() -> node, "get " + name, server -> names.get(server, name, () -> {}));
                }
            }
        }
    }

    private void collect() throws IOException {
        assertThat(fleet.insist(
                                "collection",
                                server -> server.store().maintenance().collect(Duration.ZERO))
                        .warnings())
                .isEmpty();
    }

    private List<Node> destroy(boolean keepingMajority) {
        List<Node> victims = new ArrayList<>();
        for (int tries = 0;
                tries < 20 && victims.size() < fleet.blueprint.code().parity();
                tries++) {
            Node node = fleet.world.among(fleet.staying());
            if (!keepingMajority || fleet.keepsMajorityWithout(List.of(node))) {
                victims.add(node);
                node.isDestroyed = true;
                node.cutPower();
            }
        }
        return victims;
    }

    /** The promise holds again, also for what was written while it did not. */
    void requireSurvivingLosses() throws IOException {
        fleet.world.event("audit of losses", destroy(true));
        requireAllReads();
    }

    /** The packs are the truth. */
    void requireRecovery() throws IOException {
        // A write that was seen and never acknowledged need not have been recorded.
        fleet.insist("recording", server -> spaces.getFirst().put(server, "last", new byte[1]));
        fleet.world.event("audit of a recovery", destroy(false));
        List<Node> left = fleet.staying();
        fleet.nodes.stream().filter(Node::isOn).forEach(Node::cutPower);
        for (Node node : left) {
            node.id = fleet.world.newId();
            node.disk(0).deleteIndex();
        }
        if (left.size() >= fleet.blueprint.code().fragments()) {
            fleet.startLog(left);
            fleet.insist("recovery", server -> {
                Recovery.run(server.engine());
                return true;
            });
            fleet.insist("delete", server -> spaces.getFirst().delete(server, "last"));
            requireAllReads();
        }
    }

    /** No garbage is there for good. */
    void requireEmptying() throws IOException {
        fleet.world.event("audit of emptying", "");
        for (Names names : spaces) {
            for (String name : Names.ALL) {
                fleet.insist("delete", server -> names.delete(server, name));
            }
            if (names instanceof BucketObjects objects) {
                fleet.insist("deleting the rest", objects::deleteAll);
            }
        }
        collect();
        collect();
        assertThat(fleet.staying().stream().mapToLong(Node::storedBytes).sum())
                .as("the bytes that are left")
                .isLessThan((long) EMPTY_BYTES * fleet.blueprint.code().fragments());
    }
}
