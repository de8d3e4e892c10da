package io.onefold.objects.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.core.sim.Machine;
import io.onefold.objects.SpyStore;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubTreesTest {
    private static final NodeCache UNCACHED = new NodeCache(0);

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void partsMergedApartAndCombinedByTheirEdgesGiveTheWholeMerge(int seed) throws IOException {
        Random random = new Random(seed);
        int nodeEntries = 3 + seed;
        TreeSet<Integer> model = new TreeSet<>();
        try (SpyStore spy = new SpyStore(new Machine(1).open());
                Session session = spy.store().session()) {
            Address root = null;
            for (int round = 0; round < 80; round++) {
                Changes log = change(random, model);
                List<Address> parts = new ArrayList<>();
                int heights = 0;
                int tallest = 0;
                for (Span span : spans(random)) {
                    Address part = new TreeMerge(UNCACHED, session, nodeEntries).intoTree(root, List.of(), log, span);
                    TreeShape shape = TreeShape.check(session, part, nodeEntries);
                    assertThat(shape.entries()).allMatch(entry -> span.holds(entry.key()));
                    heights += shape.height();
                    tallest = Math.max(tallest, shape.height());
                    Optional.ofNullable(part).ifPresent(parts::add);
                }
                spy.resetCounts();
                root = SubTrees.combine(UNCACHED, session, nodeEntries, parts);
                assertThat(spy.blocksRead.get()).as("both edges of each").isLessThanOrEqualTo(2 * heights);
                assertThat(spy.readCalls.get()).as("a batch for each level").isLessThanOrEqualTo(tallest);
                assertThat(spy.blocksWritten.get()).isLessThanOrEqualTo(2 * heights + parts.size());
                assertThat(TreeShape.check(session, root, nodeEntries).entries())
                        .map(entry -> ByteBuffer.wrap(entry.key()).getInt())
                        .isEqualTo(List.copyOf(model));
            }
        }
    }

    private static Changes change(Random random, SortedSet<Integer> model) {
        Changes log = Changes.NONE;
        if (random.nextInt(4) == 0) {
            int first = random.nextInt(8) << 8;
            log = log.withDrop(Arrays.copyOf(key(first), 3));
            model.subSet(first, first + 256).clear();
        }
        for (int left = random.nextInt(1 << random.nextInt(9)); left > 0; left--) {
            int number = random.nextInt(2048);
            if (random.nextInt(4) == 0) {
                model.remove(number);
                log = log.with(Entry.deletion(key(number)));
            } else {
                model.add(number);
                log = log.with(Entry.of(key(number), new byte[1], List.of()));
            }
        }
        return log;
    }

    /** Of very different sizes, so that short trees meet tall ones on both sides. */
    private static List<Span> spans(Random random) {
        List<Span> spans = new ArrayList<>();
        byte[] from = Keys.first();
        for (int cut = 1 + random.nextInt(1 << random.nextInt(12));
                cut < 2048;
                cut += 1 + random.nextInt(1 << random.nextInt(12))) {
            spans.add(new Span(from, key(cut)));
            from = key(cut);
        }
        spans.add(new Span(from, null));
        return spans;
    }

    private static byte[] key(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
