package io.onefold.objects.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.tree.TreeShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableModelTest extends TableTestBase {
    private final TreeMap<String, String> model = new TreeMap<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4})
    void agreesWithASortedMapThroughMergesAndReopenings(int seed) throws IOException {
        Random random = new Random(seed);
        open(TINY);
        int mostRuns = 0;
        for (int round = 0; round < 12; round++) {
            try (Session session = table.session()) {
                View snapshot = table.view(session);
                Map<String, String> then = new TreeMap<>(model);
                for (int step = 0; step < 25; step++) {
                    write(random, round % 3 == 2 ? 0.5 : 0.02);
                    checkReads(random);
                }
                assertThat(scan(snapshot, "", "")).as("an old snapshot").containsExactlyEntriesOf(then);
                mostRuns = Math.max(mostRuns, storedState().runs().size());
            }
            if (random.nextBoolean()) {
                open(TINY);
            }
            assertThat(contents()).containsExactlyEntriesOf(model);
        }
        table.mergeAll();
        assertThat(mostRuns).isBetween(1, TINY.maxRuns());
        assertThat(storedState().isAllInTree()).isTrue();
        try (Session session = table.session()) {
            assertThat(TreeShape.check(session, storedState().tree(), TINY.nodeEntries())
                            .entries())
                    .hasSize(model.size());
        }
    }

    private void write(Random random, double removalShare) throws IOException {
        List<Consumer<Transaction>> changes = new ArrayList<>();
        for (int left = 1 + random.nextInt(12); left > 0; left--) {
            String key = randomKey(random);
            if (random.nextDouble() >= removalShare) {
                String value = Integer.toString(random.nextInt());
                model.put(key, value);
                changes.add(transaction -> transaction.put(entry(key, value)));
            } else if (random.nextInt(8) > 0) {
                model.remove(key);
                changes.add(transaction -> transaction.delete(bytes(key)));
            } else {
                String prefix = key.substring(0, 1 + random.nextInt(key.length()));
                model.keySet().removeIf(other -> other.startsWith(prefix));
                changes.add(transaction -> transaction.drop(bytes(prefix)));
            }
        }
        table.write(transaction -> {
            changes.forEach(change -> change.accept(transaction));
            return changes;
        });
    }

    private void checkReads(Random random) throws IOException {
        String key = randomKey(random);
        String prefix = key.substring(0, random.nextInt(key.length()));
        TreeMap<String, String> expected = new TreeMap<>(model.tailMap(key));
        expected.keySet().removeIf(other -> !other.startsWith(prefix));
        try (Session session = table.session()) {
            View view = table.view(session);
            Entry found = view.get(bytes(key));
            assertThat(found == null ? null : found.value())
                    .isEqualTo(model.containsKey(key) ? bytes(model.get(key)) : null);
            assertThat(scan(view, prefix, key)).containsExactlyEntriesOf(expected);
        }
    }

    private static String randomKey(Random random) {
        return Integer.toString(random.nextInt(625), 5);
    }
}
