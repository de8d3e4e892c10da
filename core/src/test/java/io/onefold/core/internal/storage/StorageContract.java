package io.onefold.core.internal.storage;

import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the block store expects of any {@link Storage}. An implementation's test extends this. */
public abstract class StorageContract {
    private static final Address FIRST = address(1);
    private static final Address SECOND = address(2);

    private Storage storage;

    /** Opens the same store each time it is called in one test. */
    protected abstract Storage open() throws IOException;

    /** Makes the next {@link #open} find only what a power cut at this moment would leave, and no index. */
    protected abstract void crash() throws IOException;

    @BeforeEach
    void start() throws IOException {
        storage = open();
    }

    @AfterEach
    void stop() throws IOException {
        storage.close();
    }

    private void restartAfterCrash() throws IOException {
        crash();
        storage.close();
        storage = open();
    }

    /** The two ways to store blocks. */
    enum Way {
        APPENDED,
        PACKED
    }

    private void store(Way way, StoredBlock... blocks) throws IOException {
        if (way == Way.APPENDED) {
            storage.packs().append(List.of(blocks));
            return;
        }
        PackWriter writer = storage.packs().create(false);
        for (StoredBlock block : blocks) {
            writer.add(block);
        }
        writer.finish();
    }

    private static Address address(int number) {
        return Address.readFrom(ByteBuffer.wrap(random(number, Address.BYTES)));
    }

    private static StoredBlock whole(int number, Long... sketch) {
        Bytes body = Bytes.of(number % 2 == 0 ? random(number, 3000 + number) : text(number, 3000 + number));
        return new StoredBlock(
                BlockInfo.whole(address(number), PlainBlock.data(body)).withSketch(List.of(sketch)), body);
    }

    private static StoredBlock delta(int number, Address base, int length) {
        return new StoredBlock(whole(number).info().asDelta(base, length), Bytes.of(random(-number, length)));
    }

    private IndexEntry find(Address address) throws IOException {
        return storage.index().find(List.of(address)).getFirst();
    }

    private static void assertHolds(Location location, StoredBlock block) throws IOException {
        assertThat(location.info()).isEqualTo(block.info());
        assertThat(location.frame()
                        .read(location.offset(), block.info().storedLength())
                        .buffer())
                .isEqualTo(block.bytes().buffer());
    }

    private void assertStored(StoredBlock... blocks) throws IOException {
        for (StoredBlock block : blocks) {
            IndexEntry entry = find(block.info().address());
            assertThat(entry).isEqualTo(IndexEntry.of(entry.place(), block.info()));
            assertHolds(storage.packs().locate(entry.place()), block);
        }
    }

    private boolean change(RootChange... changes) throws IOException {
        return storage.roots().compareAndSet(List.of(changes), List.of());
    }

    @ParameterizedTest
    @EnumSource
    void storedBlocksAreFoundReadAndDurable(Way way) throws IOException {
        StoredBlock[] blocks = {whole(1), whole(2), delta(3, FIRST, 100)};
        store(way, blocks);
        assertStored(blocks);
        assertThat(storage.packs().protects(find(FIRST).place().pack())).isTrue();
        storage.packs().requireProtectedSince(storage.packs().failures());
        restartAfterCrash();
        assertStored(blocks);
        assertThat(storage.stats().blocks()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aLookUpAnswersInTheOrderAsked(Way way) throws IOException {
        store(way, whole(1), whole(2));
        assertThat(storage.index().find(List.of(SECOND, address(9), FIRST, SECOND)))
                .extracting(entry -> entry == null ? null : entry.length())
                .containsExactly(3002, null, 3001, 3002);
        assertThat(storage.index().find(List.of())).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void placesFollowTheOrderOfArrivalAndEndWithIt(Way way) throws IOException {
        store(way, whole(1), delta(3, FIRST, 100), whole(2));
        Place first = find(FIRST).place();
        assertThat(find(SECOND).place()).isEqualTo(first.plus(2));
        assertThat(storage.packs().locate(first.plus(3))).isNull();
        assertThat(storage.packs().locate(first.plus(-1))).isNull();
        assertThat(storage.packs().locate(new Place(new Id(1, 2), 0))).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void aFeatureFindsTheLatestWholeBlock(Way way) throws IOException {
        store(way, whole(1, 10L, 11L));
        store(way, whole(2, 11L, 12L));
        assertThat(storage.index().findSimilar(List.of(12L, 13L, 11L, 10L)))
                .containsExactly(SECOND, null, SECOND, FIRST);
    }

    @ParameterizedTest
    @EnumSource
    void theDeltasAgainstABaseAreCounted(Way way) throws IOException {
        store(way, whole(1), delta(3, FIRST, 100));
        store(way, delta(4, FIRST, 50));
        assertThat(storage.index().useOf(FIRST)).isEqualTo(new BlockIndex.BaseUse(2, 150));
        assertThat(storage.index().useOf(SECOND)).isEqualTo(BlockIndex.BaseUse.NONE);
    }

    @ParameterizedTest
    @CsvSource({"APPENDED,APPENDED", "APPENDED,PACKED", "PACKED,APPENDED", "PACKED,PACKED"})
    void aWholeCopyWinsOverADeltaWhicheverCameFirst(Way first, Way second) throws IOException {
        store(first, whole(1), whole(2), delta(3, FIRST, 100));
        store(second, delta(2, FIRST, 100), whole(3));
        assertStored(whole(2), whole(3));
        restartAfterCrash();
        assertStored(whole(2), whole(3));
    }

    @ParameterizedTest
    @EnumSource
    void aNewCopyReplacesOneInADamagedPack(Way way) throws IOException {
        store(Way.PACKED, whole(1), whole(2));
        storage.index().markDamaged(find(FIRST).place().pack(), "the test says so");
        assertThat(find(FIRST).damaged()).isTrue();
        store(way, whole(1));
        assertStored(whole(1));
        assertThat(find(SECOND).damaged()).isTrue();
    }

    @Test
    void aPackCanBeReadWhileItIsWrittenAndIsIndexedOnlyWhenFinished() throws IOException {
        PackWriter writer = storage.packs().create(false);
        int count = 0;
        while (!writer.isFull()) {
            writer.add(whole(count++));
        }
        for (int ordinal = 0; ordinal < count; ordinal++) {
            assertHolds(writer.locate(ordinal), whole(ordinal));
        }
        writer.flush();
        assertHolds(writer.locate(count - 1), whole(count - 1));
        assertThat(find(FIRST)).isNull();
        writer.finish();
        assertStored(whole(0), whole(count - 1));
    }

    @Test
    void aPackThatIsDiscardedOrNeverFinishedLeavesNothing() throws IOException {
        PackWriter discarded = storage.packs().create(false);
        PackWriter unfinished = storage.packs().create(true);
        discarded.add(whole(1));
        discarded.flush();
        discarded.discard();
        unfinished.add(whole(2));
        unfinished.flush();
        restartAfterCrash();
        unfinished.discard();
        assertThat(storage.index().find(List.of(FIRST, SECOND))).containsOnlyNulls();
    }

    @Test
    void rootsChangeAllTogetherOrNotAtAll() throws IOException {
        assertThat(change(new RootChange("x", null, FIRST), new RootChange("y", null, FIRST)))
                .isTrue();
        assertThat(change(new RootChange("x", FIRST, SECOND), new RootChange("y", SECOND, null)))
                .isFalse();
        assertThat(change(new RootChange("x", null, SECOND))).isFalse();
        assertThat(change(new RootChange("z", FIRST, SECOND))).isFalse();
        assertThat(storage.roots().get("x")).contains(FIRST);
        assertThat(change(new RootChange("x", FIRST, SECOND), new RootChange("y", FIRST, null)))
                .isTrue();
        restartAfterCrash();
        assertThat(storage.roots().get("x")).contains(SECOND);
        assertThat(storage.roots().get("y")).isEmpty();
        assertThat(change(new RootChange("y", null, SECOND))).isTrue();
        restartAfterCrash();
        assertThat(storage.roots().get("y")).contains(SECOND);
    }

    @Test
    void carriedBlocksAreStoredEvenIfTheRootsStay() throws IOException {
        assertThat(storage.roots().compareAndSet(List.of(new RootChange("x", null, FIRST)), List.of(whole(1))))
                .isTrue();
        assertThat(storage.roots().compareAndSet(List.of(new RootChange("x", null, SECOND)), List.of(whole(2))))
                .isFalse();
        restartAfterCrash();
        assertStored(whole(1), whole(2));
        assertThat(storage.roots().get("x")).contains(FIRST);
    }

    @Test
    void rootsAreListedInUtf8OrderOldAndNewAlike() throws IOException {
        // In UTF-16 the last two sort the other way round.
        List<String> names = List.of("p/", "p/a", "p/a/b", "p/b", "p/é", "p/\uFB01", "p/\uD83D\uDE00");
        for (String name : List.of("o", "p/gone", "q", names.get(1), names.get(3), names.get(6))) {
            change(new RootChange(name, null, FIRST));
        }
        restartAfterCrash();
        for (int number : List.of(0, 2, 4, 5)) {
            change(new RootChange(names.get(number), null, FIRST));
        }
        change(new RootChange("p/gone", FIRST, null));
        assertThat(storage.roots().list("p/", "", 100)).isEqualTo(names);
        for (int after = 0; after < names.size(); after++) {
            assertThat(storage.roots().list("p/", names.get(after), 2))
                    .isEqualTo(names.subList(after + 1, Math.min(after + 3, names.size())));
        }
        assertThat(storage.roots().list("p/", "", 0)).isEmpty();
    }

    @Test
    void ofRacingChangesFromOneValueExactlyOneWins() throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (int round = 0; round < 20; round++) {
                Address before = storage.roots().get("x").orElse(null);
                List<Callable<Address>> rivals = new ArrayList<>();
                for (int rival = 0; rival < 4; rival++) {
                    Address target = address(4 * round + rival);
                    rivals.add(() -> change(new RootChange("x", before, target)) ? target : null);
                }
                assertThat(threads.invokeAll(rivals).stream()
                                .map(Future::resultNow)
                                .filter(Objects::nonNull))
                        .containsExactly(storage.roots().get("x").orElseThrow());
            }
        }
    }
}
