package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.keep;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.read;
import static io.onefold.core.Stores.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blobs against arrays. */
class BlobModelTest {
    @TempDir
    Path directory;

    private record Pair(Blob blob, Bytes model) {
        Pair(Blob blob, byte[] bytes) {
            this(blob, Bytes.of(bytes));
        }

        byte[] bytes() {
            return model.array();
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void writesSlicesAndJoinsReadAsTheArraysDo(int seed) throws IOException {
        Random random = new Random(seed);
        Chunking chunking = seed % 2 == 0 ? Chunking.contentDefined() : Chunking.fixed(4 * KIB);
        List<Pair> pairs = new ArrayList<>();
        try (Onefold store = Onefold.builder(directory)
                        .chunking(chunking)
                        .memoryBytes(seed * 8L * MIB)
                        .open();
                Session session = store.session()) {
            for (int step = 0; step < 50; step++) {
                int choice = pairs.size() < 3 ? 0 : random.nextInt(3);
                Pair pair = choice == 0
                        ? written(session, random)
                        : choice == 1 ? sliced(session, pairs, random) : joined(session, pairs, random);
                assertThat(pair.blob().size()).isEqualTo(pair.bytes().length);
                readInOddWays(session, pair, random);
                if (random.nextInt(4) == 0) {
                    keep(session, "blob" + pairs.size(), pair.blob());
                }
                pairs.add(pair);
            }
        }
        try (Onefold store = open(directory)) {
            assertThat(store.list("", "", 100))
                    .isNotEmpty()
                    .allSatisfy(name -> assertSame(
                            get(store, name),
                            pairs.get(Integer.parseInt(name.substring(4))).bytes()));
        }
    }

    private static Pair written(Session session, Random random) throws IOException {
        byte[] bytes = mixed(random.nextInt(8), random.nextInt(1 << random.nextInt(6, 24)));
        BlobOutput output = session.newBlob();
        ByteArrayOutputStream observed = new ByteArrayOutputStream();
        output.observe(
                buffer -> observed.write(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining()));
        for (int at = 0; at < bytes.length; ) {
            output.write(bytes[at++]);
            at += output.write(ByteBuffer.wrap(
                            bytes, at, Math.min(bytes.length - at, random.nextInt(1 << random.nextInt(22))))
                    .asReadOnlyBuffer());
        }
        Blob blob = output.finish();
        assertSame(observed.toByteArray(), bytes);
        return new Pair(blob, bytes);
    }

    private static Pair sliced(Session session, List<Pair> pairs, Random random) throws IOException {
        Pair source = pairs.get(random.nextInt(pairs.size()));
        int from = random.nextInt(source.bytes().length + 1);
        int to = random.nextInt(from, source.bytes().length + 1);
        return new Pair(session.slice(source.blob(), from, to - from), Arrays.copyOfRange(source.bytes(), from, to));
    }

    private static Pair joined(Session session, List<Pair> pairs, Random random) throws IOException {
        List<Pair> parts = random.ints(random.nextInt(5), 0, pairs.size())
                .mapToObj(pairs::get)
                .filter(pair -> pair.bytes().length < 8 * MIB)
                .toList();
        return new Pair(
                session.concat(parts.stream().map(Pair::blob).toList()),
                join(parts.stream().map(Pair::bytes).toArray(byte[][]::new)));
    }

    private static void readInOddWays(Session session, Pair pair, Random random) throws IOException {
        assertSame(read(session, pair.blob()), pair.bytes());
        int at = random.nextInt(pair.bytes().length + 1);
        int end = random.nextInt(at, pair.bytes().length + 1);
        try (BlobInput in = session.read(pair.blob(), at, end - at)) {
            for (int step = 0; step < 6 && at < end; step++) {
                assertThat(in.read()).isEqualTo(pair.bytes()[at++] & 0xFF);
                at += (int) in.skip(random.nextInt(1 << random.nextInt(19)));
                byte[] some = in.readNBytes(random.nextInt(100_000));
                assertSame(some, Arrays.copyOfRange(pair.bytes(), at, at + some.length));
                at += some.length;
                assertThat(in.remaining()).isEqualTo(end - at);
            }
            ByteArrayOutputStream rest = new ByteArrayOutputStream();
            in.transferTo(rest);
            assertSame(rest.toByteArray(), Arrays.copyOfRange(pair.bytes(), at, end));
        }
    }

    @Test
    void joiningStoresNoDataAndSlicingOnlyTheEdges() throws IOException {
        try (Onefold store = open(directory);
                Session session = store.session()) {
            Blob blob = write(session, random(1, 16 * MIB));
            session.commit(List.of());
            long before = store.stats().uniqueBytes();
            Blob terabytes = session.concat(Collections.nCopies(1000, session.concat(Collections.nCopies(1000, blob))));
            session.commit(List.of());
            assertThat(store.stats().uniqueBytes() - before).isLessThan(100 * KIB);
            Blob across = session.slice(terabytes, 999_999L * 16 * MIB - 5 * MIB, 10 * MIB);
            session.commit(List.of());
            assertThat(store.stats().uniqueBytes() - before).isLessThan(300 * KIB);
            byte[] twice = join(random(1, 16 * MIB), random(1, 16 * MIB));
            assertSame(read(session, across), Arrays.copyOfRange(twice, 11 * MIB, 21 * MIB));
        }
    }

    @Test
    void appendingOverAndOverKeepsTheTreeLow() throws IOException {
        try (Onefold store = open(directory);
                Session session = store.session()) {
            Blob log = session.concat(List.of());
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            for (int i = 0; i < 2000; i++) {
                expected.write(random(i, 300));
                log = session.concat(List.of(log, write(session, random(i, 300))));
                assertThat(((Extent) log).height()).isLessThanOrEqualTo(12);
            }
            assertSame(read(session, log), expected.toByteArray());
        }
    }

    @Test
    void theTreeDoesNotDependOnHowTheBytesArriveOrOnTheMemory() throws IOException {
        byte[] data = mixed(7, 12 * MIB);
        try (Onefold roomy = open(directory.resolve("a"));
                Onefold tight = Onefold.builder(directory.resolve("b"))
                        .memoryBytes(8 * MIB)
                        .open();
                Session one = roomy.session();
                Session other = tight.session()) {
            BlobOutput output = other.newBlob();
            for (int at = 0; at < data.length; at += 999) {
                output.write(data, at, Math.min(999, data.length - at));
            }
            assertThat(output.finish()).isEqualTo(write(one, data));
        }
    }
}
