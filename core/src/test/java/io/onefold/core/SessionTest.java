package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.keep;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static io.onefold.core.Stores.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.Engine;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.Step;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    @TempDir
    Path directory;

    private static Block block(String text, Address... references) {
        return new Block(List.of(references), ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    @Test
    void theAddressIsTheSha256OfThePrefixTheReferencesAndTheBytes() throws Exception {
        try (Onefold store = open(directory);
                Session session = store.session()) {
            Address child = session.write(block(""));
            Address parent = session.write(block("text", child));
            byte[] prefix =
                    ByteBuffer.allocate(64).put(32, (byte) 2).putInt(33, 1).array();
            assertThat(parent.toBytes())
                    .isEqualTo(MessageDigest.getInstance("SHA-256")
                            .digest(join(prefix, child.toBytes(), "text".getBytes(UTF_8))));
            assertThat(session.write(
                            new Block(List.of(), ByteBuffer.wrap(join(child.toBytes(), "text".getBytes(UTF_8))))))
                    .isNotEqualTo(parent);
        }
    }

    @Test
    void blocksComeBackInOrderFromEveryStageOfTheirLife() throws IOException {
        List<Block> blocks = new ArrayList<>(List.of(block("")));
        List<Address> addresses = new ArrayList<>();
        try (Onefold store = open(directory);
                Session session = store.session()) {
            addresses.add(session.write(blocks.getFirst()));
            for (int i = 1; i < 300; i++) {
                blocks.add(new Block(
                        addresses.subList(i - 1, i),
                        ByteBuffer.wrap(text(i, i == 200 ? Block.MAX_BYTES - 32 : 50 * i))));
                addresses.add(session.write(blocks.getLast()));
                if (i == 20 || i == 299) {
                    assertThat(session.read(addresses))
                            .usingElementComparator(SessionTest::compare)
                            .isEqualTo(blocks);
                    session.commit(List.of());
                    assertThat(session.read(addresses))
                            .usingElementComparator(SessionTest::compare)
                            .isEqualTo(blocks);
                }
            }
        }
        try (Onefold store = open(directory);
                Session session = store.session()) {
            assertThat(session.read(addresses.reversed()))
                    .usingElementComparator(SessionTest::compare)
                    .isEqualTo(blocks.reversed());
        }
    }

    private static int compare(Block one, Block other) {
        return one.references().equals(other.references()) ? one.bytes().compareTo(other.bytes()) : 1;
    }

    @Test
    void severalRootsChangeTogetherOrNotAtAll() throws IOException {
        try (Onefold store = open(directory);
                Session session = store.session()) {
            Address one = session.write(block("one"));
            Address two = session.write(block("two"));
            assertThat(session.commit(List.of(new RootChange("a", null, one), new RootChange("b", null, one))))
                    .isTrue();
            assertThat(session.commit(List.of(new RootChange("a", one, two), new RootChange("b", two, null))))
                    .isFalse();
            assertThat(session.root("a")).contains(one);
            assertThat(session.commit(List.of(new RootChange("a", one, two), new RootChange("b", one, null))))
                    .isTrue();
            assertThat(session.root("a")).contains(two);
            assertThat(session.root("b")).isEmpty();
        }
    }

    @Test
    void racingIncrementsLoseNone() throws Exception {
        try (Onefold store = Onefold.builder(directory).memoryBytes(8 * MIB).open()) {
            inParallel(8, thread -> {
                for (int done = 0; done < 100; ) {
                    try (Session session = store.session()) {
                        Address old = session.root("count").orElse(null);
                        Block next =
                                new Block(List.of(), ByteBuffer.allocate(4000).putInt(0, count(session, old) + 1));
                        done += session.commit(List.of(new RootChange("count", old, session.write(next)))) ? 1 : 0;
                    }
                }
            });
            try (Session session = store.session()) {
                assertThat(count(session, session.root("count").orElseThrow())).isEqualTo(800);
            }
        }
    }

    private static int count(Session session, Address address) throws IOException {
        return address == null
                ? 0
                : session.read(List.of(address)).getFirst().bytes().getInt();
    }

    @Test
    void aSmallCommitOfManySessionsCostsOneSyncAndNoFile() throws IOException {
        Machine machine = new Machine(1);
        try (Onefold store = machine.open();
                Session committer = store.session()) {
            put(store, "opens the segment", new byte[1]);
            AtomicInteger syncs = new AtomicInteger();
            machine.beforeEachChange(step -> syncs.addAndGet(step.kind() == Step.Kind.SYNC ? 1 : 0));
            List<Session> writers = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                writers.add(store.session());
                write(writers.getLast(), random(i, 4 * KIB));
                writers.getLast().prepare();
            }
            committer.commit(List.of(new RootChange("log", null, committer.write(block("entry")))), writers);
            assertThat(syncs).hasValue(1);
            assertThat(store.stats().uniqueBytes()).isEqualTo(50 * 4 * KIB);
            assertThat(machine.device(0).files("packs")).isEmpty();
            writers.forEach(Session::close);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100 * KIB, 6 * MIB})
    void blocksSharedWithAnUnfinishedWriteAreStoredOnceAndAreDurable(int size) throws IOException {
        Machine machine = new Machine(1);
        try (Onefold store = machine.open()) {
            Session stalled = store.session();
            write(stalled, random(1, size));
            put(store, "while stalled", random(1, size));
            assertThat(store.stats().uniqueBytes()).isBetween((long) size, size + 20L * KIB);
            stalled.close();

            try (Session survivor = store.session()) {
                Session abandoned = store.session();
                write(abandoned, random(2, size));
                Blob blob = write(survivor, random(2, size));
                abandoned.close();
                keep(survivor, "after abandonment", blob);
            }
            try (Onefold crashed = machine.afterPowerCut(new Random(0)).open()) {
                assertSame(get(crashed, "while stalled"), random(1, size));
                assertSame(get(crashed, "after abandonment"), random(2, size));
            }
        }
    }

    @Test
    void manyStreamsWithDataInCommonShareLittleMemory() throws Exception {
        byte[] common = mixed(1, 3 * MIB);
        try (Onefold store = Onefold.builder(directory).memoryBytes(16 * MIB).open()) {
            inParallel(16, thread -> {
                for (int round = 0; round < 6; round++) {
                    byte[] data = join(text(round, 50_000 * thread), edited(common, round + thread % 3, 200_000));
                    try (Session abandoned = store.session()) {
                        write(abandoned, edited(common, round + 1L, 200_000));
                    }
                    put(store, thread + "/" + round, data);
                    assertSame(get(store, thread + "/" + round), data);
                }
            });
            assertThat(store.stats().storedBytes()).isLessThan(30L * MIB);
        }
        assertThat(directory.resolve("incoming")).isEmptyDirectory();
    }

    @Test
    void anInterruptedWriterHarmsNobodyElse() throws IOException {
        try (Onefold store = open(directory)) {
            Thread.currentThread().interrupt();
            try {
                put(store, "small", text(1, 5000));
                assertThatThrownBy(() -> put(store, "large", text(2, 3 * MIB)))
                        .isInstanceOf(InterruptedIOException.class);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            put(store, "large", text(2, 3 * MIB));
            assertSame(get(store, "small"), text(1, 5000));
        }
    }

    @Test
    void aWrongFingerprintIsCaughtByTheChecksum() throws IOException {
        FingerprintBackend byLengthAlone = blocks -> new CpuFingerprints(Keyring.NONE)
                .fingerprint(blocks.stream()
                        .map(block ->
                                PlainBlock.data(Bytes.zerosUpTo(block.body().length())))
                        .toList());
        try (Onefold store = Engine.open(new Settings(
                List.of(new FolderDevice(directory)),
                new Wishes(true, null, null, null),
                true,
                8 * MIB,
                RocksDatabase.FACTORY,
                keys -> byLengthAlone))) {
            put(store, "first", random(1, 5000));
            assertThatThrownBy(() -> put(store, "second", random(2, 5000)))
                    .hasMessageContaining("two different blocks");
            assertThat(store.size("second")).isEmpty();
        }
    }

    /** As when a device errs in a chunk that no sample covers. */
    @Test
    void aBlockUnderAWrongFingerprintStaysReadableAndIsReportedUntilItIsStoredAgain() throws IOException {
        byte[] data = random(1, 3 * MIB);
        AtomicBoolean errs = new AtomicBoolean(true);
        FingerprintBackend slipsOnce = blocks -> {
            List<Address> addresses = new ArrayList<>(new CpuFingerprints(Keyring.NONE).fingerprint(blocks));
            if (blocks.size() > 2 && errs.getAndSet(false)) {
                addresses.set(1, Address.readFrom(ByteBuffer.wrap(random(2, Address.BYTES))));
            }
            return addresses;
        };
        try (Onefold store = Engine.open(new Settings(
                List.of(new FolderDevice(directory)),
                new Wishes(true, null, null, null),
                true,
                32 * MIB,
                RocksDatabase.FACTORY,
                keys -> slipsOnce))) {
            put(store, "name", data);
            assertSame(get(store, "name"), data);
            assertThat(store.maintenance().verify().problemCount()).isPositive();
            assertSame(get(store, "name"), data);
            store.maintenance().repair();
            store.maintenance().collect();
            assertSame(get(store, "name"), data);

            put(store, "name", data);
            store.maintenance().collect();
            assertThat(store.maintenance().verify().problemCount()).isZero();
        }
    }

    private interface Job {
        void run(int thread) throws IOException;
    }

    private static void inParallel(int threads, Job job) throws Exception {
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<Callable<Boolean>> jobs = IntStream.range(0, threads)
                    .<Callable<Boolean>>mapToObj(thread -> () -> {
                        job.run(thread);
                        return true;
                    })
                    .toList();
            for (Future<Boolean> result : pool.invokeAll(jobs)) {
                result.get();
            }
        }
    }
}
