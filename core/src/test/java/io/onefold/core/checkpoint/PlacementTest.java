package io.onefold.core.checkpoint;

import static io.onefold.core.checkpoint.Gang.CHUNK;
import static io.onefold.core.checkpoint.Gang.chunks;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Maintenance;
import io.onefold.core.Samples;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.checkpoint.BufferState;
import io.onefold.core.internal.checkpoint.DumpSettings;
import io.onefold.core.internal.checkpoint.Operations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who stores and sends what. */
class PlacementTest {
    @TempDir
    Path temp;

    private Gang gang;

    @BeforeEach
    void start() throws IOException {
        gang = new Gang(temp, 6);
    }

    @AfterEach
    void stop() throws IOException {
        gang.close();
    }

    private static List<Long> inChunks(List<DumpReport> reports, ToLongFunction<DumpReport> figure) {
        return reports.stream()
                .map(report -> figure.applyAsLong(report) / CHUNK)
                .toList();
    }

    private static long total(List<DumpReport> reports, ToLongFunction<DumpReport> figure) {
        return reports.stream().mapToLong(figure).sum() / CHUNK;
    }

    @Test
    void whatEnoughRanksHaveIsNotSentAndIsSharedOutEvenly() {
        IntFunction<byte[]> state = rank -> Samples.random(1, 60 * CHUNK);
        List<DumpReport> reports = gang.dump("same", 3, state);
        assertThat(total(reports, DumpReport::sentBytes)).isZero();
        assertThat(inChunks(reports, DumpReport::storedBytes))
                .allSatisfy(stored -> assertThat(stored).isBetween(29L, 31L));
        assertThat(gang.assertRestores("same", state)).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "1, abcdef, 1",
        "3, abcdef, 1",
        "6, abcdef, 1",
        "3, aabbcc, 1",
        "2, aaaaab, 1",
        "3, aaabbb, 2",
        "4, aaaaaa, 4"
    })
    void aFirstDumpStoresEachChunkExactlyKTimesOverTheHosts(int copies, String hosts, int mostOnAHost)
            throws IOException {
        gang.hosts = List.of(hosts.split("", 6));
        IntFunction<byte[]> state = rank -> chunks(new Random(rank)
                .ints(25, 'A', 'A' + 50)
                .mapToObj(Character::toString)
                .collect(Collectors.joining()));
        List<DumpReport> reports = gang.dump("first", copies, state);
        long distinct = 0;
        for (char letter = 'A'; letter < 'A' + 50; letter++) {
            List<Integer> holders = gang.holdersOf(chunks(String.valueOf(letter)));
            if (!holders.isEmpty()) {
                distinct++;
                assertThat(holders).hasSize(copies);
                assertThat(holders.stream()
                                .collect(Collectors.groupingBy(gang.hosts::get))
                                .values())
                        .allMatch(onHost -> onHost.size() <= mostOnAHost);
            }
        }
        assertThat(total(reports, DumpReport::storedBytes)).isEqualTo(distinct * copies);
        assertThat(total(reports, DumpReport::sentBytes)).isEqualTo(total(reports, DumpReport::receivedBytes));
        gang.assertRestores("first", state);
    }

    @Test
    void ranksThatShareAChunkSendItsMissingCopiesInTurn() {
        List<DumpReport> reports = gang.dump("pair", 3, rank -> rank < 2 ? Samples.random(1, 40 * CHUNK) : new byte[0]);
        assertThat(inChunks(reports, DumpReport::sentBytes)).containsExactly(20L, 20L, 0L, 0L, 0L, 0L);
    }

    @ParameterizedTest
    @CsvSource({"true, 110", "false, 200"})
    void theSecondFigureOfThePaper(boolean shuffles, long largestReceive) {
        List<Collectives> ranks = Collectives.inProcess(gang.hosts, gang.timeout);
        List<DumpReport> reports = gang.all((unused, rank) -> Operations.dump(
                (Engine) gang.stores.get(rank),
                ranks.get(rank),
                new DumpSettings(CHUNK, 1000, shuffles, progress -> {}),
                "figure",
                3,
                () -> new BufferState(List.of(ByteBuffer.wrap(Samples.random(rank, (rank < 2 ? 100 : 10) * CHUNK))))));
        assertThat(Collections.max(inChunks(reports, DumpReport::receivedBytes)))
                .isEqualTo(largestReceive);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void chunksBeyondTheMostFrequentStillGetKCopiesOnDifferentRanks(int frequent) throws IOException {
        IntFunction<byte[]> state = rank -> chunks("abcdefghijklmnop" + rank);
        List<DumpReport> reports = gang.all((checkpoints, rank) ->
                Gang.dumping("few", 2, state).run(checkpoints.withFrequentChunks(frequent), rank));
        assertThat(total(reports, DumpReport::sentBytes))
                .isBetween(6L * (17 - frequent), frequent == 0 ? 6L * 17 : 6L * 17 - 6);
        gang.replace(4);
        gang.assertRestores("few", state);
    }

    @Test
    void successiveCheckpointsShareTheirUnchangedChunks() throws IOException {
        IntFunction<byte[]> before = rank -> Samples.join(
                chunks("ab"), Samples.random(rank, (10 + 9 * rank) * CHUNK), chunks(rank == 0 ? "xy" : ""));
        IntFunction<byte[]> after = rank -> Samples.join(
                chunks("ab"),
                Samples.random(rank, (10 + 9 * rank) * CHUNK),
                chunks(rank == 0 ? "x" : rank == 3 ? "xz" : ""));
        gang.dump("before", 3, before);
        List<DumpReport> reports = gang.dump("after", 3, after);
        assertThat(total(reports, DumpReport::storedBytes)).isEqualTo(3);
        assertThat(total(reports, DumpReport::sentBytes)).isEqualTo(2);
        assertThat(gang.list()).extracting(CheckpointInfo::name).containsExactly("before", "after");
        gang.assertRestores("before", before);

        assertThat(gang.all((checkpoints, rank) -> checkpoints.delete("before")))
                .containsOnly(true);
        assertThat(gang.all((checkpoints, rank) -> checkpoints.delete("before")))
                .containsOnly(false);
        gang.collect();
        assertThat(gang.assertRestores("after", after)).isZero();
        gang.all((checkpoints, rank) -> checkpoints.delete("after"));
        gang.collect();
        assertThat(gang.holdersOf(chunks("a"))).isEmpty();
    }

    @Test
    void moreCopiesThanBeforeAddOnlyTheMissingOnes() throws IOException {
        IntFunction<byte[]> state = rank -> chunks("abc" + rank);
        gang.dump("x", 2, state);
        List<DumpReport> reports = gang.dump("x", 4, state);
        assertThat(total(reports, DumpReport::storedBytes)).isEqualTo(2 * 9);
        assertThat(reports).allMatch(DumpReport::leftGarbage);
        assertThat(gang.list()).singleElement().matches(info -> info.copies() == 4 && info.sizeBytes() == 24 * CHUNK);
        assertThat(gang.holdersOf(chunks("a"))).hasSize(4);
    }

    @Test
    void buffersOfAnySizeComeBackAsTheyWere() {
        IntFunction<List<ByteBuffer>> state = rank -> rank == 5
                ? List.of()
                : List.of(
                        ByteBuffer.allocate(0),
                        ByteBuffer.wrap(Samples.mixed(rank % 2, (3 << 20) + rank))
                                .position(7)
                                .asReadOnlyBuffer(),
                        ByteBuffer.allocate(0),
                        ByteBuffer.allocateDirect(5).put(2, (byte) rank));
        gang.all((checkpoints, rank) -> checkpoints.dump("mixed", state.apply(rank), 2));
        List<Restored> all = gang.all((checkpoints, rank) -> checkpoints.restore("mixed", ByteBuffer::allocateDirect));
        IntStream.range(0, 6)
                .forEach(rank -> assertThat(all.get(rank).buffers()).isEqualTo(state.apply(rank)));
    }

    @Test
    void aWatcherHearsEachStageEnd() {
        List<Maintenance.Progress> heard = new CopyOnWriteArrayList<>();
        gang.all((checkpoints, rank) ->
                Gang.dumping("state", 2, any -> Gang.chunks("a" + rank)).run(checkpoints.watched(heard::add), rank));

        assertThat(heard)
                .filteredOn(step -> step.done() == step.total())
                .extracting(Maintenance.Progress::stage)
                .contains("fingerprinting", "copying");
    }
}
