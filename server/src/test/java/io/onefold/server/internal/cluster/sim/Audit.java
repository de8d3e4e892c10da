package io.onefold.server.internal.cluster.sim;

import static io.onefold.core.Samples.KIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.index.Copies;
import io.onefold.server.internal.cluster.origin.Recovery;
import io.onefold.server.internal.cluster.pack.PackParts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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
        // Most of what is still under way, such as late commands, has then arrived.
        world.sleep(Duration.ofSeconds(6));
        world.await("all is where it belongs", fleet::isSettled);
        requireAllReads();
        if (mishaps.hasRot()) {
            fleet.insist("scrub", server -> server.store().maintenance().scrub());
        }
        requireFullProtection();

        if (world.oneIn(4)) {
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

    /** Every node's index leads to a copy of each needed block that survives M failures. */
    private void requireFullProtection() throws IOException {
        Set<Address> needed = fleet.insist("tracing", this::neededBlocks);
        for (Node node : fleet.staying()) {
            Node.Request<List<Address>> search =
                    server -> exposed(server.engine().parts(), needed);
            if (!fleet.insist(() -> node, "surveying", search).isEmpty()) {
                // A small pack may have been sealed between the look-up and the survey.
                assertThat(fleet.insist(() -> node, "surveying", search))
                        .as("the exposed blocks, as " + node + " sees them")
                        .isEmpty();
            }
        }
    }

    private Set<Address> neededBlocks(Node.Server server) throws IOException {
        BlockReader reader = new BlockStore(
                        server.engine().storage(),
                        new CpuFingerprints(fleet.charter.keys()),
                        server.engine().parts().tools(),
                        new MemoryPlan(fleet.blueprint.memoryBytes()))
                .reader();
        Set<Address> found = new LinkedHashSet<>();
        List<Address> level =
                List.copyOf(server.control().latest().roots().targets().values());
        while (found.addAll(level)) {
            level = reader.readAll(level).stream()
                    .flatMap(block -> block.references().stream())
                    .distinct()
                    .toList();
        }
        return found;
    }

    private static List<Address> exposed(PackParts parts, Set<Address> blocks) throws IOException {
        List<Address> exposed = new ArrayList<>();
        Iterator<Copies> copies = parts.index().copiesOf(List.copyOf(blocks)).iterator();
        for (Address block : blocks) {
            if (!hasSafeCopy(parts, copies.next(), true)) {
                exposed.add(block);
            }
        }
        return exposed;
    }

    private static boolean hasSafeCopy(PackParts parts, Copies copies, boolean mayBeDelta) throws IOException {
        for (IndexEntry copy : copies.entries()) {
            if (parts.surveyor().full(copy.place().pack()).margin()
                            >= parts.control().erasure().parity()
                    && (copy.base() == null
                            || (mayBeDelta
                                    && hasSafeCopy(
                                            parts,
                                            parts.index()
                                                    .copiesOf(List.of(copy.base()))
                                                    .getFirst(),
                                            false)))) {
                return true;
            }
        }
        return false;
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
