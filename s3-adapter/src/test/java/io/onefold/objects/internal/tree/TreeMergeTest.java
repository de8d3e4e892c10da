package io.onefold.objects.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.SpyStore;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeMergeTest {
    private SpyStore spy;
    private Session session;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        spy = new SpyStore(directory);
        session = spy.store().session();
    }

    @AfterEach
    void close() throws IOException {
        session.close();
        spy.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void agreesWithASortedMapAndKeepsItsInvariants(int seed) throws IOException {
        Random random = new Random(seed);
        int size = 4 + seed % 5;
        TreeMap<String, String> model = new TreeMap<>();
        Address root = null;
        for (int round = 0; round < 60; round++) {
            List<Address> runs = new ArrayList<>();
            for (int left = random.nextInt(3); left > 0; left--) {
                runs.add(merge(size).toRun(randomChanges(random, model, false)));
            }
            root = merge(size).intoTree(root, runs, randomChanges(random, model, true));

            assertThat(TreeShape.check(session, root, size).entries())
                    .map(entry -> Map.entry(text(entry.key()), text(entry.value())))
                    .containsExactlyElementsOf(model.entrySet());
            if (root != null) {
                checkReads(random, new MetadataTree(new NodeCache(1 << 20), session, root), model);
            }
        }
    }

    @Test
    void oneChangeReadsAndWritesOnePath() throws IOException {
        Address root = load(4096, 8);
        spy.resetCounts();
        merge(8).intoTree(root, List.of(), Changes.NONE.with(entry("02000", "new")));
        assertThat(spy.blocksRead).hasValue(4);
        assertThat(spy.blocksWritten).hasValue(4);
    }

    @Test
    void scatteredChangesAreReadInOneBatchALevel() throws IOException {
        Address root = load(4096, 8);
        Changes changes = Changes.NONE;
        for (int i = 0; i < 4096; i += 64) {
            changes = changes.with(entry(number(i), "new"));
        }
        spy.resetCounts();
        merge(8).intoTree(root, List.of(), changes);
        assertThat(spy.readCalls).hasValue(4);
        assertThat(spy.blocksRead).hasValue(1 + 8 + 64 + 64);
    }

    @Test
    void aDroppedPrefixIsReadOnlyAtItsEdges() throws IOException {
        Address root = load(30_000, 8);
        int height = TreeShape.check(session, root, 8).height();
        spy.resetCounts();
        root = merge(8).intoTree(root, List.of(), Changes.NONE.withDrop(bytes("1")));
        assertThat(spy.blocksRead.get()).isLessThanOrEqualTo(3 * height);
        assertThat(spy.blocksWritten.get()).isLessThanOrEqualTo(3 * height);
        assertThat(TreeShape.check(session, root, 8).entries()).hasSize(20_000);
    }

    @Test
    void lookingForNewKeysHardlyReadsALeaf() throws IOException {
        MetadataTree tree = new MetadataTree(new NodeCache(1 << 20), session, load(4096, 64));
        spy.resetCounts();
        for (int i = 0; i < 4096; i++) {
            assertThat(tree.find(bytes(number(i) + "x"))).isNull();
        }
        assertThat(spy.blocksRead.get()).isLessThan(16);
    }

    @Test
    void theLargestEntriesFitInNodesAndArePrefetchedAFewAtATime() throws IOException {
        int size = MetadataTree.MAX_NODE_ENTRIES;
        byte[] value = new byte[Entry.MAX_WEIGHT_BYTES - entry(number(0), "").weightBytes()];
        Changes large = Changes.NONE;
        Changes touches = Changes.NONE;
        for (int i = 0; i < 3 * size; i++) {
            large = large.with(Entry.of(bytes(number(i)), value, List.of()));
            touches = touches.with(entry(number(i), "small"));
        }
        Address root = merge(size).intoTree(null, List.of(), large);
        assertThat(TreeShape.check(session, root, size).entries()).hasSize(3 * size);
        spy.resetCounts();
        merge(size).intoTree(root, List.of(), touches);
        assertThat(spy.readCalls).as("the root, then each leaf alone").hasValue(4);
    }

    private static void checkReads(Random random, MetadataTree tree, NavigableMap<String, String> model)
            throws IOException {
        String position = "";
        Cursor cursor = tree.from(bytes(position));
        for (int step = 0; step < 40 && cursor.peek() != null; step++) {
            String key = randomKey(random);
            Entry found = tree.find(bytes(key));
            assertThat(found == null ? null : text(found.value())).isEqualTo(model.get(key));
            if (random.nextInt(8) == 0) {
                cursor.seek(bytes(key));
                position = key.compareTo(position) > 0 ? key : position;
            } else {
                position = text(cursor.peek().key()) + "\0";
                cursor.advance();
            }
            assertThat(cursor.peek() == null ? null : text(cursor.peek().key())).isEqualTo(model.ceilingKey(position));
        }
    }

    private static Changes randomChanges(Random random, NavigableMap<String, String> model, boolean withDrops) {
        Changes changes = Changes.NONE;
        double deletionShare = random.nextDouble();
        for (int left = 1 + random.nextInt(1 << random.nextInt(10)); left > 0; left--) {
            String key = randomKey(random);
            if (withDrops && random.nextInt(60) == 0) {
                String prefix = key.substring(0, 1 + random.nextInt(key.length()));
                changes = changes.withDrop(bytes(prefix));
                model.keySet().removeIf(other -> other.startsWith(prefix));
            } else if (random.nextDouble() < deletionShare) {
                changes = changes.with(Entry.deletion(bytes(key)));
                model.remove(key);
            } else {
                model.put(key, Integer.toString(random.nextInt()));
                changes = changes.with(entry(key, model.get(key)));
            }
        }
        return changes;
    }

    private static String randomKey(Random random) {
        return Integer.toString(random.nextInt(1024), 4);
    }

    private Address load(int count, int nodeEntries) throws IOException {
        Changes changes = Changes.NONE;
        for (int i = 0; i < count; i++) {
            changes = changes.with(entry(number(i), "old"));
        }
        return merge(nodeEntries).intoTree(null, List.of(), changes);
    }

    private TreeMerge merge(int nodeEntries) {
        return new TreeMerge(new NodeCache(1 << 20), session, nodeEntries);
    }

    private static String number(int value) {
        return Integer.toString(100_000 + value).substring(1);
    }

    private static Entry entry(String key, String value) {
        return Entry.of(bytes(key), bytes(value), List.of());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
