package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.packBytes;
import static io.onefold.core.Stores.put;
import static io.onefold.core.Stores.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnefoldTest {
    @TempDir
    Path directory;

    @Test
    void streamsOfEverySizeComeBackAfterReopeningAndWithoutTheIndex() throws IOException {
        int[] sizes = {0, 1, 256, 257, 8 * KIB, 96 * KIB, 96 * KIB + 1, 256 * KIB, MIB - 64, MIB, MIB + 1, 40 * MIB};
        try (Onefold store = open(directory)) {
            for (int size : sizes) {
                put(store, "n" + size, mixed(size, size));
                assertSame(get(store, "n" + size), mixed(size, size));
            }
        }
        List<Long> figures = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            try (Onefold store = open(directory)) {
                for (int size : sizes) {
                    assertSame(get(store, "n" + size), mixed(size, size));
                    assertThat(store.size("n" + size)).hasValue(size);
                }
                figures.add(store.stats().uniqueBytes());
            }
            deleteIndex(directory);
        }
        assertThat(figures.get(1)).isEqualTo(figures.get(0)).isPositive();
    }

    @Test
    void namesMatchASortedMapAcrossReopeningsAndRebuilds() throws IOException {
        Random random = new Random(1);
        List<String> letters = List.of("a", "b", "/", "\uFFFD", "\uD83D\uDE00", "\0");
        TreeMap<String, byte[]> model =
                new TreeMap<>(Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned));
        for (int round = 0; round < 6; round++) {
            try (Onefold store = open(directory)) {
                for (int step = 0; step < 80; step++) {
                    String prefix = letters.get(random.nextInt(6));
                    String name = prefix + letters.get(random.nextInt(6));
                    if (random.nextInt(3) == 0) {
                        assertThat(store.delete(name)).isEqualTo(model.remove(name) != null);
                    } else {
                        model.put(name, random(random.nextLong(), random.nextInt(600)));
                        put(store, name, model.get(name));
                    }
                    String within = random.nextBoolean() ? "" : prefix;
                    int limit = random.nextInt(8);
                    assertThat(store.list(within, name, limit))
                            .isEqualTo(model.tailMap(name, false).keySet().stream()
                                    .filter(key -> key.startsWith(within))
                                    .limit(limit)
                                    .toList());
                }
                assertThat(store.list("", "", 100)).containsExactlyElementsOf(model.keySet());
                for (String name : model.keySet()) {
                    assertSame(get(store, name), model.get(name));
                }
            }
            if (round % 2 == 1) {
                deleteIndex(directory);
            }
        }
    }

    @Test
    void shiftedDataIsStoredOnce() throws IOException {
        byte[] data = random(1, 20 * MIB);
        try (Onefold store = open(directory)) {
            put(store, "first", data);
            put(store, "same", data);
            put(store, "shifted", join(random(2, 1001), data));
            assertThat(store.stats().uniqueBytes()).isBetween(20L * MIB, 21L * MIB);
        }
        assertThat(packBytes(directory)).isBetween(20L * MIB, 21L * MIB);
    }

    @Test
    void textIsCompressedAndZerosTakeNoRoom() throws IOException {
        byte[] data = join(text(1, 4 * MIB), new byte[100 * MIB], text(2, 2 * MIB));
        try (Onefold store = open(directory)) {
            put(store, "sparse", data);
            assertSame(get(store, "sparse"), data);
            assertThat(store.stats().uniqueBytes()).isLessThan(6L * MIB + 400 * KIB);
        }
        assertThat(packBytes(directory)).isLessThan(3L * MIB);
    }

    @Test
    void aRangeIsCutToTheEnd() throws IOException {
        byte[] data = text(1, 1000);
        try (Onefold store = open(directory)) {
            store.put("text", Channels.newChannel(new ByteArrayInputStream(data)));
            try (BlobInput tail = store.get("text", 990, 100);
                    BlobInput beyond = store.get("text", 2000, 1)) {
                assertSame(tail.readAllBytes(), Arrays.copyOfRange(data, 990, 1000));
                assertThat(beyond.read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void aSourceThatFailsLeavesTheEarlierBlobAndNoFile() throws IOException {
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("unplugged");
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        };
        try (Onefold store = open(directory)) {
            put(store, "name", text(1, 5000));
            InputStream source = new SequenceInputStream(new ByteArrayInputStream(random(2, 12 * MIB)), failing);
            assertThatThrownBy(() -> store.put("name", source)).hasMessage("unplugged");
            assertSame(get(store, "name"), text(1, 5000));
            assertThat(directory.resolve("incoming")).isEmptyDirectory();
            assertThat(packBytes(directory)).isZero();
        }
    }

    @Test
    void badNamesAndUseAfterCloseAreRefused() throws IOException {
        Onefold store = open(directory);
        assertThatThrownBy(() -> store.get("absent")).isInstanceOf(NoSuchBlobException.class);
        for (String name : List.of("", "x".repeat(1025), "half \uD83D")) {
            assertThatThrownBy(() -> put(store, name, new byte[1])).isInstanceOf(IllegalArgumentException.class);
        }
        put(store, "name", text(1, 3 * MIB));
        try (BlobInput left = store.get("name")) {
            store.close();
            store.close();
            assertThatThrownBy(left::read).hasMessageContaining("closed");
        }
        assertThatThrownBy(() -> store.get("name")).hasMessageContaining("closed");
    }

    @Test
    void metersCountTheTrafficUntilTheStoreCloses() throws IOException {
        MeterRegistry registry = new SimpleMeterRegistry();
        try (Onefold store = Onefold.builder(directory).metrics(registry).open()) {
            put(store, "one", random(1, 3 * MIB));
            put(store, "two", random(1, 3 * MIB));
            get(store, "two");
            assertThat(registry.get("onefold.engine.written").functionCounter().count())
                    .isEqualTo(6.0 * MIB);
            assertThat(registry.get("onefold.engine.read").functionCounter().count())
                    .isEqualTo(3.0 * MIB);
            assertThat(registry.get("onefold.engine.duplicate")
                            .functionCounter()
                            .count())
                    .isBetween(3.0 * MIB, 3.01 * MIB);
            assertThat(registry.get("onefold.store.stored").gauge().value()).isBetween(3.0 * MIB, 3.2 * MIB);
        }
        assertThat(registry.getMeters()).isEmpty();
    }
}
