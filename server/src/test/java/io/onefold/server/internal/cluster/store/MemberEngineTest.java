package io.onefold.server.internal.cluster.store;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.CorruptDataException;
import io.onefold.core.DamageReport;
import io.onefold.core.Samples;
import io.onefold.core.Session;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.origin.Recovery;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.shelf.Put;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberEngineTest {
    private static final Erasure TWO_PLUS_ONE = new Erasure(2, 1);
    private static final Duration PATIENT = Duration.ofMinutes(5);

    private final Map<String, byte[]> stored = new TreeMap<>();
    private TestCluster cluster;

    private void start(int nodes, Erasure code, Duration grace) throws IOException {
        cluster = new TestCluster(nodes, code, false, grace, MIB);
    }

    @AfterEach
    void stop() throws IOException {
        cluster.close();
    }

    private void put(int node, String name, byte[] bytes) throws IOException {
        cluster.store(node).put(name, new ByteArrayInputStream(bytes));
        stored.put(name, bytes);
    }

    private void putSome(int node, int seed) throws IOException {
        put(node, "large" + seed, Samples.random(seed, 5 * MIB));
        put(node, "small" + seed, Samples.text(seed, 20 * KIB));
    }

    private void delete(int node, String name) throws IOException {
        cluster.store(node).delete(name);
        stored.remove(name);
    }

    private void assertAllReads(int node) throws IOException {
        assertThat(cluster.store(node).list("", "", 1000)).containsExactlyElementsOf(stored.keySet());
        for (Map.Entry<String, byte[]> each : stored.entrySet()) {
            try (InputStream in = cluster.store(node).get(each.getKey())) {
                assertThat(Arrays.equals(in.readAllBytes(), each.getValue()))
                        .as(each.getKey())
                        .isTrue();
            }
        }
    }

    private void assertSound(int node) throws IOException {
        assertAllReads(node);
        assertThat(cluster.store(node).maintenance().verify().problems()).isEmpty();
    }

    @Test
    void duplicatesAndDeltasAreGlobal() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        byte[] data = Samples.random(1, 8 * MIB);
        put(0, "a", data);
        long sent = cluster.network.bytes();
        put(1, "b", data);
        assertThat(cluster.network.bytes() - sent).isLessThan(data.length / 50);
        put(2, "c", Samples.edited(data, 2, 100 * KIB));
        assertThat(cluster.bytes()).isBetween(12L * MIB, 13L * MIB);
        assertSound(2);
    }

    @Test
    void collectionFreesWhatIsDeletedAndKeepsTheRest() throws IOException {
        start(4, TWO_PLUS_ONE, PATIENT);
        byte[] data = Samples.random(1, 8 * MIB);
        put(0, "all", data);
        put(1, "edited half", Samples.edited(Arrays.copyOfRange(data, MIB, 5 * MIB), 2, 100 * KIB));
        delete(2, "all");
        assertThat(cluster.store(3).maintenance().collect().freedBytes()).isGreaterThan(5L * MIB);
        assertThat(cluster.bytes()).isBetween(6L * MIB, 7L * MIB);
        assertSound(0);
        delete(0, "edited half");
        cluster.store(1).maintenance().collect();
        assertThat(cluster.bytes()).isLessThan(10L * KIB);
        assertThat(cluster.store(2).stats().blocks()).isZero();
    }

    @Test
    void aSessionKeepsTheGarbageThatItHasFoundAgain() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        byte[] data = Samples.random(1, 3 * MIB);
        put(0, "old", data);
        delete(0, "old");
        try (Session session = cluster.store(1).session()) {
            BlobOutput output = session.newBlob();
            output.write(data);
            Blob blob = output.finish();
            cluster.store(2).maintenance().collect(Duration.ZERO);
            session.renew();
            try (InputStream in = session.read(blob, 0, blob.size())) {
                assertThat(Arrays.equals(in.readAllBytes(), data)).isTrue();
            }
        }
    }

    @Test
    void writesGoOnMirroredWhileANodeIsDownAndItCatchesUp() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        cluster.kill(0);
        assertAllReads(1);
        cluster.await("it is down", () -> !cluster.layout().isUp(cluster.id(0)));
        putSome(1, 2);
        assertThat(cluster.store(1).protection().survivableFailures()).isZero();
        cluster.start(0);
        cluster.awaitHealed();
        cluster.store(0).maintenance().collect();
        assertThat(cluster.bytes()).isBetween(15L * MIB, 16L * MIB);
        assertSound(0);
        cluster.kill(1);
        assertAllReads(0);
    }

    @ParameterizedTest
    @CsvSource({"2,1", "1,2", "2,2"})
    void whatDeadNodesHeldIsRebuiltElsewhere(int data, int parity) throws IOException {
        int nodes = data + 2 * parity;
        start(nodes, new Erasure(data, parity), Duration.ZERO);
        putSome(0, 1);
        for (int round = 0; round < 2; round++) {
            for (int dead = round * parity; dead < (round + 1) * parity; dead++) {
                cluster.killAndAwaitDown(dead);
            }
            if (round == 0) {
                putSome(nodes - 1, 2);
                cluster.awaitHealed();
                assertSound(nodes - 1);
            }
        }
        assertAllReads(nodes - 1);
    }

    @Test
    void readsGoRoundANodeThatAnswersNothing() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        cluster.network.ignoreStorageCalls(cluster.address(0));
        assertAllReads(1);
    }

    @Test
    void itGrowsAndShrinksWhileItIsWritten() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        cluster.add();
        cluster.add();
        putSome(1, 2);
        cluster.awaitBalanced();
        assertThat(cluster.bytesOn(3)).isPositive();
        for (int node = 0; node < 2; node++) {
            cluster.control().submit(new MemberCommand.SetFate(cluster.id(node), Member.Fate.LEAVING));
        }
        putSome(2, 3);
        cluster.await("they have left", () -> cluster.layout().members().size() == 3);
        cluster.kill(0);
        cluster.kill(1);
        assertThat(cluster.store(4).protection().survivableFailures()).isOne();
        assertSound(4);
        cluster.await("three vote", () -> cluster.control().consensus().voters().size() == 3);
    }

    @Test
    void aScrubMendsFlippedBitsAndMissingFragments() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        List<Map.Entry<String, Integer>> files = cluster.device(1).files("fragments");
        cluster.device(1).flipBit(files.get(0).getKey(), files.get(0).getValue() / 2);
        cluster.device(1).delete(files.get(1).getKey());
        DamageReport found = cluster.store(2).maintenance().scrub();
        assertThat(found.problemCount()).isEqualTo(2);
        assertThat(found.repairedCount()).isEqualTo(2);
        assertSound(0);
    }

    @Test
    void storingLostDataAgainHealsIt() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        for (int node = 0; node < 3; node++) {
            Map.Entry<String, Integer> file = Collections.max(
                    cluster.device(node).files("fragments"),
                    Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey));
            cluster.device(node).flipBit(file.getKey(), file.getValue() / 2);
        }
        assertThatThrownBy(() -> assertAllReads(1)).isInstanceOf(CorruptDataException.class);
        assertThat(cluster.store(2).maintenance().verify().isReadable()).isFalse();
        put(2, "again", stored.get("large1"));
        assertAllReads(0);
        cluster.store(0).maintenance().collect();
        assertSound(1);
    }

    @Test
    void aRecoveryRebuildsRaftsStateFromThePacksThoughANodeIsLostToo() throws IOException {
        start(4, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        putSome(1, 2);
        delete(2, "large1");
        cluster.store(3).maintenance().collect();
        putSome(2, 3);
        delete(3, "small2");
        cluster.loseRaftAndTheFirstNode();
        Recovery.run(cluster.engine(1));
        cluster.awaitBalanced();
        cluster.store(2).maintenance().collect();
        assertSound(3);
    }

    @Test
    void aMessageUnderAnOldMapIsRefused() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        Layout old = cluster.layout();
        cluster.control().submit(new MapCommand.Fence());
        Site site = old.groups().getFirst().components().getFirst().site();
        Put put = new Put(
                site.disk(),
                new Fragment(new Id(0, 1), 0, Form.CODED, false),
                new Id(2, 3),
                0,
                false,
                false,
                Bytes.EMPTY);
        Rpc rpc = cluster.engine(0).parts().rpc();
        assertThatThrownBy(() ->
                        rpc.call(old, site.node(), Op.PUT_FRAGMENT, put.head().bytes(put.bytes())))
                .hasMessageContaining("old map");
        assertThat(rpc.call(
                                cluster.layout(),
                                site.node(),
                                Op.PUT_FRAGMENT,
                                put.head().bytes(put.bytes()))
                        .remaining())
                .isZero();
    }

    @Test
    void aFullDiskRefusesDataButNotDeletionOrCollection() throws IOException {
        start(3, TWO_PLUS_ONE, PATIENT);
        putSome(0, 1);
        cluster.device(1).leaveFree(100 * KIB);
        assertThatThrownBy(() -> putSome(0, 2)).isInstanceOf(StoreFullException.class);
        delete(2, "large1");
        assertThat(cluster.store(0).maintenance().collect().freedBytes()).isGreaterThan(7L * MIB);
        assertSound(1);
    }
}
