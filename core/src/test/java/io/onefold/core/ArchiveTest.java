package io.onefold.core;

import static io.onefold.core.Samples.random;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArchiveTest {
    @TempDir
    Path directory;

    private static Blob inParts(Session session, byte[] stream, SplittableRandom random) throws IOException {
        List<Blob> parts = new ArrayList<>();
        int[] ends = IntStream.concat(random.ints(3, 0, stream.length + 1), IntStream.of(stream.length))
                .sorted()
                .toArray();
        for (int i = ends.length - 1; i >= 0; i--) {
            parts.addFirst(Stores.write(session, Arrays.copyOfRange(stream, i == 0 ? 0 : ends[i - 1], ends[i])));
        }
        return session.concat(parts);
    }

    @ParameterizedTest
    @EnumSource
    void generatedAndMutatedArchivesComeBackExactlyHoweverTheyAreSplit(Archives.Dialect dialect) throws IOException {
        List<byte[]> streams = new ArrayList<>();
        try (Onefold store = Stores.open(directory)) {
            for (int seed = 0; seed < 20; seed++) {
                Archives.Archive archive = Archives.tar(dialect, seed, Archives.members(seed % 4, 40));
                streams.add(seed < 4 ? archive.bytes() : Archives.mutated(archive, seed));
                try (Session session = store.session()) {
                    Stores.keep(
                            session, "seed " + seed, inParts(session, streams.getLast(), new SplittableRandom(seed)));
                }
            }
        }
        try (Onefold store = Stores.open(directory)) {
            for (int seed = 0; seed < streams.size(); seed++) {
                assertThat(Arrays.mismatch(Stores.get(store, "seed " + seed), streams.get(seed)))
                        .as("seed %d", seed)
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void smallMembersUnderNewHeadersCostLittleEvenWithoutDeltas() throws IOException {
        List<byte[]> files = IntStream.range(0, 3000)
                .mapToObj(i -> random(i, 300 + i % 1500))
                .toList();
        long[] sizes = new long[2];
        for (int release = 0; release < 2; release++) {
            try (Onefold store = Onefold.builder(directory).deltas(false).open()) {
                Stores.put(
                        store,
                        "r" + release,
                        Archives.tar(Archives.Dialect.PAX, 1_700_000_000 + release, files)
                                .bytes());
            }
            sizes[release] = Stores.packBytes(directory);
        }
        assertThat((sizes[1] - sizes[0]) / files.size()).as("bytes a member").isLessThan(80);
    }
}
