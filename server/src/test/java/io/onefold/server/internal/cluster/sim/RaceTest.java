package io.onefold.server.internal.cluster.sim;

import static io.onefold.core.Samples.KIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders of events that random seeds meet too seldom. Each story ends by reading every name through every node. */
class RaceTest {
    private static final byte[] DATA = Samples.random(1, 100 * KIB);
    private static final Duration SEALING = Duration.ofSeconds(6);

    private final World world = new World(0);
    private final Blobs blobs = new Blobs();
    private Duration grace = Duration.ofMinutes(1);
    private Fleet fleet;

    private void tell(Erasure code, int nodes, Timeline.Work story) {
        Simulation.run(world, Blueprint.of(code, nodes, grace), started -> {
            fleet = started;
            fleet.found(() -> 1);
            story.run();
            new Audit(fleet, List.of(blobs)).requireAllReads();
        });
    }

    private Node node(int number) {
        return fleet.nodes.get(number);
    }

    private void put(Node node, String name) throws IOException {
        fleet.insist(() -> node, "put", server -> blobs.put(server, name, DATA));
        world.sleep(SEALING);
    }

    private void delete(Node node, String name) throws IOException {
        fleet.insist(() -> node, "delete", server -> blobs.delete(server, name));
    }

    private static Object collect(Node.Server server) throws IOException {
        return server.store().maintenance().collect(Duration.ZERO);
    }

    /** It may fail in the ways that tell a client to try again. */
    private CompletableFuture<Boolean> begin(Node node, Node.Request<?> request) {
        return world.time.outside.spawn("client", () -> {
            try {
                node.ask("request", request);
            } catch (StoreUnavailableException | SessionExpiredException e) {
                world.note("a request fails: " + e.getMessage());
            }
        });
    }

    private void stop(Node node) throws IOException {
        node.kill();
        world.await(node + " is down", () -> !fleet.layout().isUp(node.id));
    }

    private void bringBack(Node node) throws IOException {
        node.start();
        world.await("all is whole", fleet::isSettled);
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 8, 10})
    void aStewardThatHasRestartedDoesNotAnswerFromEmptyMarks(int steps) {
        tell(new Erasure(2, 1), 3, () -> {
            put(node(0), "a");
            Node steward = firstIndexHolder();
            CompletableFuture<Boolean> collection = begin(node(steward.equals(node(0)) ? 1 : 0), RaceTest::collect);
            world.awaitLandmarks(steps);
            assertThat(world.journal.counts()).containsKey("Begin").doesNotContainKey("Doom");
            steward.kill();
            fleet.log.withheld.put(steward.address, "Enrol");
            steward.start();
            collection.join();
            fleet.log.withheld.clear();
        });
    }

    @Test
    void aNodeThatReplaysAnOldStateDoesNotRelyOnADoomedPack() {
        tell(new Erasure(2, 1), 3, () -> {
            put(node(0), "a");
            delete(node(0), "a");
            int beforeTheDoom = fleet.log.length();
            fleet.log.withheld.put(node(0).address, "Bury");
            CompletableFuture<Boolean> collection = begin(node(0), RaceTest::collect);
            world.sleep(Duration.ofSeconds(1));
            assertThat(fleet.log.state().sweep().doomed()).isNotEmpty();

            node(1).kill();
            fleet.log.deaf.put(node(1).address, beforeTheDoom);
            node(1).start();
            CompletableFuture<Boolean> write = begin(node(1), server -> blobs.put(server, "c", DATA));
            world.sleep(Duration.ofSeconds(1));
            fleet.log.withheld.clear();
            world.await("the packs are buried", () -> world.journal.counts().containsKey("Bury"));
            fleet.log.deaf.clear();
            write.join();
            collection.join();
            fleet.insist("collection", RaceTest::collect);
        });
    }

    @Test
    void whatANodeKeptOfACollectedPackDoesNotComeBackWithoutItsEntries() {
        tell(new Erasure(1, 1), 3, () -> {
            put(node(0), "a");
            Node absent = fleet.nodes.stream()
                    .max(Comparator.comparingLong(Node::storedBytes))
                    .orElseThrow();
            List<Node> others =
                    fleet.nodes.stream().filter(node -> !node.equals(absent)).toList();
            stop(absent);
            delete(others.getFirst(), "a");
            fleet.insist(others::getFirst, "collection", RaceTest::collect);
            bringBack(absent);
            for (Node node : others) {
                stop(node);
                bringBack(node);
            }
            put(absent, "c");
        });
    }

    @Test
    void groupsSplitUnderTheirDataWhenANodeJoins() {
        tell(new Erasure(2, 1), 3, () -> {
            put(node(0), "a");
            fleet.maxGroups = 8;
            for (Node node : fleet.nodes) {
                stop(node);
                bringBack(node);
            }
            fleet.add(1).start();
            world.await(
                    "the groups have split",
                    () -> fleet.layout().groups().size() == 8 && fleet.staying().size() == 4 && fleet.isSettled());
            put(node(3), "c");
            delete(node(1), "a");
            fleet.insist("collection", RaceTest::collect);
            assertThat(node(3).storedBytes()).isPositive();
        });
    }

    @Test
    void aCommitThatArrivesAfterACollectionIsRefused() {
        tell(new Erasure(2, 1), 3, () -> {
            fleet.log.late.put(node(0).address, Duration.ofSeconds(8));
            begin(node(0), server -> blobs.put(server, "a", DATA)).join();
            fleet.log.late.clear();
            fleet.insist("collection", RaceTest::collect);
            world.sleep(SEALING);
            assertThat(world.journal.counts()).containsKeys("Bury", "Commit refused");
        });
    }

    @Test
    void aWriterThatHasNotHeardOfANodesReturnDoesNotPassItBy() {
        tell(new Erasure(1, 1), 6, () -> {
            Node absent = firstIndexHolder();
            stop(absent);
            Node writer = fleet.nodes.stream()
                    .filter(node -> !fleet.layout().holdsAnything(node.id) && !fleet.log.isLedBy(node.address))
                    .findAny()
                    .orElseThrow();
            fleet.insist(() -> writer, "put", server -> blobs.put(server, "a", DATA));
            fleet.log.deaf.put(writer.address, 0);
            bringBack(absent);
            CompletableFuture<Boolean> sealing = begin(writer, server -> {
                server.engine().seal();
                return true;
            });
            world.sleep(Duration.ofSeconds(1));
            fleet.log.deaf.clear();
            sealing.join();
        });
    }

    private Node firstIndexHolder() {
        return fleet.node(
                fleet.layout().currentIn(fleet.layout().groups().getFirst()).getFirst());
    }

    /** Before the doom, its pins must be handed in. After it, it must store its blocks again. */
    @ParameterizedTest
    @ValueSource(strings = {"Doom", "Bury"})
    void aWriteThatFindsGarbageKeepsItsData(String nextStep) {
        tell(new Erasure(2, 1), 3, () -> {
            put(node(0), "a");
            delete(node(0), "a");
            fleet.log.withheld.put(node(0).address, nextStep);
            CompletableFuture<Boolean> collection = begin(node(0), RaceTest::collect);
            world.sleep(Duration.ofSeconds(1));
            node(1).ask("put", server -> blobs.put(server, "c", DATA));
            assertThat(world.journal.counts()).doesNotContainKey(nextStep);
            fleet.log.withheld.clear();
            collection.join();
            assertThat(world.journal.counts()).containsKey("Bury");
        });
    }

    @Test
    void aPowerCutDoesNotUndoACollection() {
        tell(new Erasure(1, 1), 3, () -> {
            put(node(0), "a");
            delete(node(0), "a");
            fleet.insist("collection", RaceTest::collect);
            fleet.nodes.forEach(Node::cutPower);
            for (Node node : fleet.nodes) {
                node.start();
            }
            assertThat(fleet.insist(
                                    "verify",
                                    server -> server.store().maintenance().verify())
                            .problems())
                    .isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatADeadWriterLeftHalfDoneDoesNotHoldUpTheRebuild(int parity) {
        grace = Duration.ZERO;
        tell(new Erasure(2, parity), 2 + parity, () -> {
            Node writer = node(0);
            writer.ask("put", server -> blobs.put(server, "a", DATA));
            CompletableFuture<Boolean> sealing = begin(writer, server -> {
                server.engine().seal();
                return true;
            });
            fleet.network.cut(
                    (one, other) -> one.equals(writer.address) && !other.equals(node(1).address),
                    Duration.ofSeconds(1));
            wipe(writer);
            sealing.join();
            fleet.add(1).start();
            world.await("the cluster has healed by itself", fleet::isHealed);
        });
    }

    @Test
    void aDamagedPackHoldsUpARebuildOnlyUntilTheAbsentNodeIsDeclaredLost() {
        grace = Duration.ZERO;
        tell(new Erasure(2, 1), 3, () -> {
            fleet.insist(
                    "put",
                    server -> server.store().put("rotten", new ByteArrayInputStream(Samples.random(2, 100 * KIB))));
            world.sleep(SEALING);
            Map.Entry<String, Integer> file =
                    Collections.max(node(1).disk(0).files("fragments"), Map.Entry.comparingByValue());
            node(1).disk(0).flipBit(file.getKey(), file.getValue() / 2);
            for (String name : Names.ALL) {
                fleet.insist("put", server -> blobs.put(server, name, Samples.random(name.hashCode(), 10 * KIB)));
                world.sleep(SEALING);
            }
            fleet.insist("delete", server -> server.store().delete("rotten"));
            world.sleep(SEALING);
            wipe(node(0));
            Node spare = fleet.add(1);
            spare.start();
            world.sleep(Duration.ofSeconds(10));

            assertThat(fleet.isHealed()).isFalse();
            Id rotten = packOf(file);
            Span group = fleet.layout().span(fleet.layout().numberOf(rotten.high()));
            assertThat(packsOn(spare, group))
                    .isNotEmpty()
                    .containsExactlyElementsOf(packsOn(node(1), group).stream()
                            .filter(pack -> !pack.equals(rotten))
                            .toList());
            fleet.setFate(node(0), Member.Fate.LOST);
            world.await("the cluster has healed", fleet::isHealed);
        });
    }

    @Test
    void aGroupWithNoWholeComponentHealsOnceItsAbsentNodesAreDeclaredLost() {
        tell(new Erasure(1, 2), 5, () -> {
            put(node(0), "a");
            List<Node> holders = fleet.layout().groups().getFirst().components().stream()
                    .map(component -> fleet.node(component.site().node()))
                    .toList();
            stop(holders.getFirst());
            holders.subList(1, 3).forEach(RaceTest::wipe);
            holders.getFirst().start();
            for (Node node : holders.subList(1, 3)) {
                fleet.setFate(node, Member.Fate.LOST);
            }
            world.await("the cluster has healed", fleet::isHealed);
        });
    }

    private static List<Id> packsOn(Node node, Span group) {
        return node.disk(0).files("fragments").stream()
                .map(RaceTest::packOf)
                .filter(pack -> group.holds(pack.high()))
                .toList();
    }

    private static Id packOf(Map.Entry<String, Integer> file) {
        return Id.inFileName(file.getKey().split("[/.]", -1)[2], "");
    }

    private static void wipe(Node node) {
        node.isDestroyed = true;
        node.cutPower();
    }
}
