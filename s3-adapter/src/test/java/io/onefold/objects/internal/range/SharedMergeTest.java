package io.onefold.objects.internal.range;

import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.Fixtures;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.SpyStore;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.tree.TreeShape;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedMergeTest extends FleetTestBase {
    private final TreeSet<String> written = new TreeSet<>();

    @Test
    void oneBusyBucketSoonUsesEveryNodeAndAllBuildItsRun() throws IOException {
        start(Fleet.ROOMY);
        fleet.leaders = 0;
        fleet.via(0).createBucket(BUCKET);
        fleet.via(0).merge();
        write(1, 300);
        Set<String> builders = ConcurrentHashMap.newKeySet();
        fleet.beforeCommit = (node, changes) -> {
            if (isPart(changes)) {
                builders.add(node.self());
            }
            return Fleet.Fault.NONE;
        };
        fleet.leaders = 1;
        fleet.pass(Duration.ofSeconds(1));
        Fixtures.await(() -> owners().size() == 4 && fleet.roots.named().size() == 1);
        assertThat(builders).hasSize(3);
        Address run = fleet.look(Snapshot::base).runs().getFirst();
        assertThat(fleet.look(snapshot -> TreeShape.check(snapshot.session(), run, 4))
                        .entries())
                .as("the objects and their bucket")
                .hasSize(301);
        assertThat(owners().subList(1, 4)).doesNotHaveDuplicates();
        assertThat(SharedTable.ranges(fleet.via(1)).subList(2, 4))
                .allMatch(range -> range.bucket().equals(BUCKET) && written.contains(range.key()));
        fleet.leaders = 0;
        write(2, 300);
        assertThat(fleet.look(snapshot -> snapshot.active().all()).subList(1, 4))
                .allSatisfy(last -> assertThat(last.writes).isBetween(60L, 140L));
        assertWhole();
    }

    @Test
    void aDeadOwnersLogIsTakenOverFromItsBlocksInFewReads() throws IOException {
        startDivided(Fleet.ROOMY, Versioning.OFF);
        fleet.leaders = 0;
        for (int i = 0; i < 255; i++) {
            written.add(fleet.via(1).put(BUCKET, "k" + i, body("x".repeat(300))).key());
        }
        fleet.all.get(1).kill();
        spy.resetCounts();
        assertThat(fleet.via(2).head(BUCKET, "k0").sizeBytes()).isEqualTo(300);
        assertThat(spy.readCalls.get()).isLessThan(24);
        fleet.leaders = 1;
        Fixtures.await(() -> !owners().contains(fleet.all.get(1).self()));
        assertWhole();
    }

    @ParameterizedTest(name = "at commit {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aNodeThatDiesAtAnyStepOfAMergeLosesNothing(int step) throws IOException {
        startDivided(Fleet.ROOMY, Versioning.OFF);
        fleet.leaders = 0;
        write(step, 120);
        // The freeze, three parts and the new tree.
        AtomicInteger commits = new AtomicInteger();
        fleet.beforeCommit = (node, changes) -> {
            if (commits.incrementAndGet() == step) {
                node.kill();
            }
            return Fleet.Fault.NONE;
        };
        try {
            fleet.via(0).merge();
        } catch (StoreUnavailableException died) {
            assertThat(fleet.members()).doesNotContain(fleet.all.getFirst());
        }
        assertThat(fleet.members()).hasSize(2);
        assertThat(keys(fleet.members().getLast().objects)).containsExactlyElementsOf(written);
        fleet.leaders = 1;
        Fixtures.await(() -> step == 1 || fleet.roots.named().size() == 1);
        assertWhole();
    }

    @Test
    void writersAreHeldBackWhileBothLogsAreFullAndToldWhy() throws IOException {
        startDivided(Fleet.TINY, Versioning.OFF);
        AtomicBoolean hasFailed = new AtomicBoolean();
        // Only a writer that is held back waits so briefly.
        fleet.beforeWait = limit -> fleet.pass(Duration.ofSeconds(hasFailed.get() && limit.toMillis() < 100 ? 2 : 0));
        spy.beforeNodeWrite = () -> {
            hasFailed.set(true);
            throw new IOException("the disks are busy");
        };
        assertThatThrownBy(() -> write(1, 3000))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("logs are full");
        long weightBytes = fleet.look(snapshot -> snapshot.active().all()).stream()
                .mapToLong(last -> last.weightBytes)
                .sum();
        assertThat(weightBytes).isLessThan(Fleet.TINY.logBytes());
        spy.beforeNodeWrite = SpyStore.Hook.NONE;
        assertWhole();
    }

    @Test
    void theTimerMergesOnceAndThenAnIdleClusterCommitsNothing() throws IOException {
        startDivided(Fleet.ROOMY, Versioning.OFF);
        write(1, 5);
        fleet.pass(Duration.ofDays(2));
        Fixtures.await(() -> fleet.roots.named().size() == 1);
        Fleet.Roots merged = fleet.roots;
        fleet.pass(Duration.ofDays(2));
        fleet.via(1).merge();
        assertThat(fleet.via(2).expire()).isZero();
        assertThat(fleet.via(2).delete(BUCKET, "absent")).isFalse();
        fleet.all.getFirst().await(new CompletableFuture<>(), Duration.ofMillis(500));
        assertThat(fleet.roots).isEqualTo(merged);
    }

    @Test
    void aDeletedBucketLeavesNothingInTheTree() throws IOException {
        startDivided(Fleet.ROOMY, Versioning.OFF);
        for (String key : List.of("a", "k", "z")) {
            fleet.via(0).createUpload(BUCKET, key, PLAIN);
            fleet.via(0).merge();
            fleet.via(0).createUpload(BUCKET, key, PLAIN);
        }
        fleet.via(2).deleteBucket(BUCKET);
        fleet.via(1).merge();
        assertThat(fleet.look(snapshot -> TreeShape.check(
                                snapshot.session(), snapshot.base().tree(), 4))
                        .entries())
                .singleElement()
                .matches(entry -> Names.COUNTERS.holds(entry.key()));
    }

    @Test
    void aClusterTakesOverOneMachinesTreeRunsAndLogAndNeverTheReverse() throws IOException {
        TableSettings single = new TableSettings(4, 20_000, 20_000, 100, Duration.ofDays(1));
        try (ObjectStore objects = new TableObjectStore(Table.open(spy.store(), single), InstantSource.system())) {
            objects.createBucket(BUCKET);
            for (int i = 0; i < 80; i++) {
                written.add(
                        objects.put(BUCKET, "old" + i, body("x".repeat(300))).key());
            }
        }
        try (ObjectStore objects = ObjectStore.open(spy.store())) {
            written.add(objects.put(BUCKET, "logged", body("x".repeat(300))).key());
        }
        start(Fleet.ROOMY);
        TableState base = fleet.look(Snapshot::base);
        assertThat(base.runs()).isNotEmpty();
        assertThat(base.logged().getLast().isEmpty()).isFalse();
        assertThat(keys(fleet.via(1))).containsExactlyElementsOf(written);
        write(1, 100);
        assertThat(fleet.via(2).headBucket(BUCKET).objectCount()).isEqualTo(written.size());
        assertThatThrownBy(() -> ObjectStore.open(spy.store())).hasMessageContaining("belong to a cluster");
        assertThatThrownBy(() -> ObjectStore.forgetLost(spy.store(), loss -> {}))
                .hasMessageContaining("belong to a cluster");
        assertWhole();
    }

    @Test
    void aPartThatComesAfterItsMergeLeavesNoRootBehind() throws IOException {
        startDivided(Fleet.ROOMY, Versioning.OFF);
        fleet.leaders = 0;
        write(1, 5);
        fleet.beforeCommit = (node, changes) -> {
            if (isPart(changes)) {
                fleet.beforeCommit = (next, unused) -> Fleet.Fault.NONE;
                node.isMember = false;
                fleet.members().getFirst().objects.merge();
            }
            return Fleet.Fault.NONE;
        };
        fleet.via(0).merge();
        assertThat(fleet.members()).hasSize(2);
        assertWhole();
    }

    private static boolean isPart(List<RootChange> changes) {
        return changes.stream().anyMatch(change -> change.name().contains("/part/") && change.target() != null);
    }

    private void write(int seed, int count) throws IOException {
        Random random = new Random(seed);
        for (int i = 0; i < count; i++) {
            String key = (char) ('a' + random.nextInt(26)) + Long.toHexString(random.nextLong());
            written.add(fleet.via(i % 3).put(BUCKET, key, body("x".repeat(300))).key());
        }
    }

    private void assertWhole() throws IOException {
        assertSound();
        for (FakeNode node : fleet.members()) {
            assertThat(keys(node.objects)).containsExactlyElementsOf(written);
            assertThat(node.objects.headBucket(BUCKET).sizeBytes()).isEqualTo(300L * written.size());
        }
    }
}
