package io.onefold.core.checkpoint;

import static io.onefold.core.checkpoint.Gang.CHUNK;
import static io.onefold.core.checkpoint.Gang.chunks;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.Samples;
import io.onefold.core.Stores;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lost stores, ranks that die at any step, and ranks that do not belong together. */
class FailureTest {
    private static byte[] oldState(int rank) {
        return chunks("abc" + "pq".charAt(rank % 2) + rank);
    }

    private static byte[] newState(int rank) {
        return chunks("abX" + rank + (char) ('K' + rank));
    }

    @TempDir
    Path temp;

    private Gang gang;

    @BeforeEach
    void start() throws IOException {
        gang = new Gang(temp, 4);
    }

    @AfterEach
    void stop() throws IOException {
        gang.close();
    }

    @Test
    void anyKMinusOneStoresMayBeLostAgainAndAgain() throws IOException {
        gang.dump("x", 3, FailureTest::oldState);
        for (int one = 0; one < 4; one++) {
            for (int other = one + 1; other < 4; other++) {
                gang.replace(one);
                gang.replace(other);
                assertThat(gang.list().getFirst().lostRanks()).containsExactly(one, other);
                assertThat(gang.assertRestores("x", FailureTest::oldState)).isPositive();
                assertThat(gang.list().getFirst().lostRanks()).isEmpty();
                assertThat(gang.holdersOf(chunks("a"))).hasSize(3);
            }
        }
    }

    @Test
    void kLostStoresFailEveryRankAndLoseNothingIfOneComesBack() throws IOException {
        gang.dump("x", 2, FailureTest::oldState);
        Path away = gang.replace(0);
        gang.replace(1);
        gang.replace(2);
        gang.assertAllFail(
                (checkpoints, rank) -> checkpoints.restore("x", temp.resolve("out" + rank)), "no copy is left");
        assertThat(temp).isDirectoryNotContaining(path -> !Files.isDirectory(path));
        gang.mount(0, away);
        gang.mount(1, temp.resolve("store1"));
        gang.assertRestores("x", FailureTest::oldState);
    }

    @Test
    void damagedChunksAreReadElsewhereAndStoredAgain() throws IOException {
        IntFunction<byte[]> state = rank -> Samples.random(rank, 400 * CHUNK);
        gang.dump("x", 2, state);
        Path pack = Stores.files(gang.paths.get(1).resolve("packs")).getFirst();
        for (long at = 1000; at < Files.size(pack) - 100_000; at += 100_000) {
            Stores.flipBit(pack, at);
        }
        gang.mount(1, gang.paths.get(1));
        assertThat(gang.assertRestores("x", state)).isPositive();
        gang.replace(2);
        gang.assertRestores("x", state);
    }

    /** Rank 1 has no state, so no restore of its own reads the chunks that it keeps for rank 0. */
    private IntFunction<byte[]> dumpWithASpareOnRankOne() throws IOException {
        gang.hosts = gang.hosts.subList(0, 2);
        IntFunction<byte[]> state = rank -> Samples.random(1, rank == 0 ? 400 * CHUNK : 0);
        gang.dump("x", 2, state);
        return state;
    }

    private Path largestPackOf(int rank) throws IOException {
        return Stores.files(gang.paths.get(rank).resolve("packs")).getFirst();
    }

    @Test
    void aRestoreFindsTheDamageInCopiesThatItDoesNotNeed() throws IOException {
        IntFunction<byte[]> state = dumpWithASpareOnRankOne();
        Stores.flipBit(largestPackOf(1), 300 * CHUNK);
        gang.mount(1, gang.paths.get(1));

        assertThat(gang.assertRestores("x", state)).isPositive();

        gang.replace(0);
        gang.assertRestores("x", state);
    }

    @Test
    void aDumpDoesNotCountOnAPackThatIsGone() throws IOException {
        IntFunction<byte[]> state = dumpWithASpareOnRankOne();
        Files.delete(largestPackOf(1));
        gang.mount(1, gang.paths.get(1));

        gang.dump("y", 2, state);

        gang.replace(0);
        gang.assertRestores("y", state);
    }

    @Test
    void aDiskThatCannotBeReadFailsTheHealingAndNotTheRestore() throws IOException {
        IntFunction<byte[]> state = dumpWithASpareOnRankOne();
        Path pack = largestPackOf(0);
        Files.delete(pack);
        Files.createDirectory(pack);

        List<Restored> all = gang.all((checkpoints, rank) -> checkpoints.restore("x"));

        Stores.assertSame(all.getFirst().buffers().getFirst().array(), state.apply(0));
        assertThat(all)
                .allSatisfy(restored -> assertThat(restored.healingFailure()).isPresent());
    }

    @Test
    void aDumpAfterALossHasAllItsCopies() throws IOException {
        gang.dump("old", 2, FailureTest::oldState);
        gang.replace(1);
        gang.dump("new", 2, FailureTest::oldState);
        gang.replace(2);
        gang.assertRestores("new", FailureTest::oldState);
    }

    /** Makes one rank fail before its n-th call of the collectives. */
    private void killAt(int victim, int call) {
        AtomicInteger calls = new AtomicInteger();
        gang.wiring = ranks -> Stores.intercept(Collectives.class, ranks, (method, arguments) -> {
            if (Set.of("allReduce", "access").contains(method)
                    && ranks.rank() == victim
                    && calls.incrementAndGet() == call) {
                throw new IOException("killed");
            }
        });
    }

    @Test
    void aDumpThatFailsAtAnyStepIsCommittedOnAllRanksOrOnNone() throws IOException {
        Set<Boolean> outcomes = new HashSet<>();
        boolean isNew = true;
        for (int call = 1; ; call++) {
            if (isNew) {
                gang.dump("x", 2, FailureTest::oldState);
            }
            killAt(call % 4, call);
            List<Future<DumpReport>> results = gang.attempt(Gang.dumping("x", 2, FailureTest::newState));
            gang.wiring = ranks -> ranks;
            if (results.stream().allMatch(result -> result.state() == Future.State.SUCCESS)) {
                break;
            }
            assertThat(results)
                    .allSatisfy(result -> assertThat(result.exceptionNow()).hasMessageContaining("killed"));
            if (call % 3 == 0) {
                gang.replace(call % 4);
            }
            gang.collect();
            isNew = gang.all((checkpoints, rank) -> checkpoints.restore("x"))
                    .getFirst()
                    .buffers()
                    .getFirst()
                    .equals(ByteBuffer.wrap(newState(0)));
            assertThat(gang.assertRestores("x", isNew ? FailureTest::newState : FailureTest::oldState))
                    .isZero();
            outcomes.add(isNew);
        }
        assertThat(outcomes).contains(false);
        gang.assertRestores("x", FailureTest::newState);
    }

    /** Lets only rank 0 write the new catalog: the others fail just after the barrier that allows it. */
    private void commitOnRankZeroAlone() throws IOException {
        gang.dump("x", 2, FailureTest::oldState);
        AtomicInteger steps = new AtomicInteger();
        gang.wiring = ranks -> Stores.intercept(
                Collectives.class,
                ranks,
                (method, arguments) -> steps.addAndGet(method.equals("allReduce") && ranks.rank() == 0 ? 1 : 0));
        gang.dump("x", 2, FailureTest::oldState);
        gang.wiring = ranks -> {
            AtomicInteger own = new AtomicInteger();
            return (Collectives) java.lang.reflect.Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Collectives.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("abort")) {
                            return null;
                        }
                        boolean isStep = method.getName().equals("allReduce");
                        if (isStep && own.incrementAndGet() == steps.get()) {
                            throw new IOException("killed");
                        }
                        Object result = method.invoke(ranks, arguments);
                        if (isStep && ranks.rank() > 0 && own.get() == steps.get() - 1) {
                            throw new IOException("killed");
                        }
                        return result;
                    });
        };
        gang.assertAllFail(Gang.dumping("x", 2, FailureTest::newState), "killed; the change may be committed");
        gang.wiring = ranks -> ranks;
    }

    @Test
    void aCommitThatReachedOneRankReachesAll() throws IOException {
        commitOnRankZeroAlone();
        gang.assertRestores("x", FailureTest::newState);
        gang.replace(0);
        gang.assertRestores("x", FailureTest::newState);
    }

    @Test
    void aCommitThatTheOthersWentOnWithoutDoesNotComeBack() throws IOException {
        commitOnRankZeroAlone();
        Path away = gang.replace(0);
        gang.list();
        gang.mount(0, away);
        gang.assertRestores("x", FailureTest::oldState);
    }

    @Test
    void aRankThatNeverArrivesIsNamedOnAllTheOthers() {
        gang.timeout = Duration.ofMillis(1500);
        List<Future<DumpReport>> results = gang.attempt((checkpoints, rank) ->
                rank == 3 ? null : Gang.dumping("x", 2, FailureTest::oldState).run(checkpoints, rank));
        assertThat(results.subList(0, 3))
                .allSatisfy(
                        result -> assertThat(result.exceptionNow()).hasMessage("rank 3 did not arrive within 1.5 s"));
    }

    @Test
    void stateThatChangesDuringADumpFailsIt() {
        byte[] state = chunks("abc");
        AtomicInteger windows = new AtomicInteger();
        gang.wiring = ranks -> Stores.intercept(Collectives.class, ranks, (method, arguments) -> {
            if (method.equals("expose") && ranks.rank() == 1 && windows.incrementAndGet() == 1) {
                state[0]++;
            }
        });
        gang.assertAllFail(
                Gang.dumping("x", 2, rank -> rank == 1 ? state : new byte[0]), "state changed during the dump");
    }

    @Test
    void aFileThatIsStillBeingWrittenFailsTheDump() throws IOException {
        Path growing = Files.write(temp.resolve("growing"), chunks("ab"));
        Path still = Files.write(temp.resolve("still"), chunks("cd"));
        AtomicInteger steps = new AtomicInteger();
        gang.wiring = ranks -> Stores.intercept(Collectives.class, ranks, (method, arguments) -> {
            if (method.equals("allReduce") && ranks.rank() == 1 && steps.incrementAndGet() == 2) {
                Files.write(growing, chunks("c"), StandardOpenOption.APPEND);
            }
        });

        gang.assertAllFail(
                (checkpoints, rank) -> checkpoints.dump("x", rank == 1 ? growing : still, 2),
                "growing changed during the dump");
    }

    @Test
    void aRankThatWasStartedAgainIsNotTakenAtItsEarlierWord() {
        Object[] firstWord = {null};
        gang.wiring = ranks -> {
            AtomicInteger steps = new AtomicInteger();
            return Stores.intercept(Collectives.class, ranks, (method, arguments) -> {
                if (method.equals("allReduce") && ranks.rank() == 1 && steps.incrementAndGet() == 1) {
                    firstWord[0] = firstWord[0] == null ? arguments[0] : firstWord[0];
                    arguments[0] = firstWord[0];
                }
            });
        };
        gang.list();

        gang.assertAllFail((checkpoints, rank) -> checkpoints.list(), "an earlier process");
    }

    @Test
    void ranksThatDoNotBelongTogetherAreAllTold() throws IOException {
        gang.assertAllFail(
                (checkpoints, rank) -> Gang.dumping("x", rank == 2 ? 3 : 2, FailureTest::oldState)
                        .run(checkpoints, rank),
                "and rank 2 to dump 'x' with 3 copies");
        gang.assertAllFail(Gang.dumping("x", 5, FailureTest::oldState), "from 1 to 4 copies");
        gang.assertAllFail(Gang.dumping("", 2, FailureTest::oldState), "1 to 255 bytes");
        gang.assertAllFail((checkpoints, rank) -> checkpoints.restore("x"), "there is no checkpoint 'x'");
        gang.dump("x", 2, FailureTest::oldState);

        Collections.swap(gang.stores, 1, 2);
        gang.assertAllFail((checkpoints, rank) -> checkpoints.list(), "rank 1 was given the store of rank 2");
        Collections.swap(gang.stores, 1, 2);

        gang.hosts = gang.hosts.subList(0, 3);
        gang.assertAllFail((checkpoints, rank) -> checkpoints.list(), "a job of 4 ranks, and this one has 3");

        try (Gang other = new Gang(temp.resolve("other"), 4)) {
            other.dump("x", 2, FailureTest::newState);
            Onefold own = other.stores.set(3, gang.stores.get(3));
            other.assertAllFail((checkpoints, rank) -> checkpoints.restore("x"), "belong to different jobs");
            other.stores.set(3, own);
        }
    }
}
