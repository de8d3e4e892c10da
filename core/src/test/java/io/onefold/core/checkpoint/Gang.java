package io.onefold.core.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.Samples;
import io.onefold.core.Stores;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The ranks of a job, as threads with real stores. Each call starts them afresh, as a new run of the job would. */
final class Gang implements AutoCloseable {
    static final int CHUNK = 4096;

    interface Work<T> {
        T run(Checkpoints checkpoints, int rank) throws IOException;
    }

    final List<Onefold> stores = new ArrayList<>();
    List<String> hosts;
    Duration timeout = Duration.ofSeconds(60);
    UnaryOperator<Collectives> wiring = ranks -> ranks;

    private final Path home;
    private int folders;
    final List<Path> paths = new ArrayList<>();

    Gang(Path home, int size) throws IOException {
        this.home = home;
        hosts = IntStream.range(0, size).mapToObj(rank -> "host" + rank).toList();
        for (int rank = 0; rank < size; rank++) {
            paths.add(null);
            stores.add(null);
            replace(rank);
        }
    }

    /** A chunk for each letter, the same for the same letter. */
    static byte[] chunks(String letters) {
        return Samples.join(
                letters.chars().mapToObj(c -> Samples.random(c, CHUNK)).toArray(byte[][]::new));
    }

    /** Gives a rank a new, empty store, and returns the folder of its old one. */
    Path replace(int rank) throws IOException {
        return mount(rank, home.resolve("store" + folders++));
    }

    Path mount(int rank, Path folder) throws IOException {
        if (stores.get(rank) != null) {
            stores.get(rank).close();
        }
        stores.set(rank, Onefold.builder(folder).memoryBytes(8 << 20).open());
        return paths.set(rank, folder);
    }

    <T> List<Future<T>> attempt(Work<T> work) {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            return Collectives.inProcess(hosts, timeout).stream()
                    .map(wiring)
                    .map(ranks -> threads.submit(() -> work.run(
                            Checkpoints.on(stores.get(ranks.rank()), ranks).withChunkBytes(CHUNK), ranks.rank())))
                    .toList();
        }
    }

    <T> List<T> all(Work<T> work) {
        List<Future<T>> results = attempt(work);
        results.stream()
                .filter(result -> result.state() == Future.State.FAILED)
                .findFirst()
                .ifPresent(failed -> {
                    throw new AssertionError(failed.exceptionNow());
                });
        return results.stream().map(Future::resultNow).toList();
    }

    <T> void assertAllFail(Work<T> work, String message) {
        assertThat(attempt(work))
                .allSatisfy(result -> assertThat(result.exceptionNow())
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining(message));
    }

    static Work<DumpReport> dumping(String name, int copies, IntFunction<byte[]> state) {
        return (checkpoints, rank) -> checkpoints.dump(name, List.of(ByteBuffer.wrap(state.apply(rank))), copies);
    }

    List<DumpReport> dump(String name, int copies, IntFunction<byte[]> state) {
        return all(dumping(name, copies, state));
    }

    /** Returns how many copies were missing. */
    long assertRestores(String name, IntFunction<byte[]> state) {
        List<Restored> all = all((checkpoints, rank) -> checkpoints.restore(name));
        for (int rank = 0; rank < all.size(); rank++) {
            Stores.assertSame(all.get(rank).buffers().getFirst().array(), state.apply(rank));
            assertThat(all.get(rank).healingFailure()).isEmpty();
        }
        return all.getFirst().missingCopies();
    }

    List<CheckpointInfo> list() {
        List<List<CheckpointInfo>> all = all((checkpoints, rank) -> checkpoints.list());
        assertThat(all).containsOnly(all.getFirst());
        return all.getFirst();
    }

    /** The ranks whose stores really have this chunk. */
    List<Integer> holdersOf(byte[] chunk) throws IOException {
        List<Integer> holders = new ArrayList<>();
        for (int rank = 0; rank < stores.size(); rank++) {
            BlockStore blocks = ((Engine) stores.get(rank)).blocks();
            if (blocks.finder()
                    .reliable(blocks.fingerprints().fingerprint(List.of(PlainBlock.data(Bytes.of(chunk)))))
                    .get(0)) {
                holders.add(rank);
            }
        }
        return holders;
    }

    void collect() throws IOException {
        for (Onefold store : stores) {
            store.maintenance().collect();
        }
    }

    @Override
    public void close() throws IOException {
        for (Onefold store : stores) {
            store.close();
        }
    }
}
