package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.inParallel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest extends StoreTestBase {
    private static final Comparator<String> UTF8_ORDER =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
    /** The last two sort differently in UTF-16. */
    private static final List<String> LETTERS = List.of("\0", "/", "a", "\ufffd", "\udbff\udfff");

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2})
    void pagesAddUpToWhatAModelLists(int seed) throws Exception {
        Random random = new Random(seed);
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            keys.add(text(random, 1 + random.nextInt(5)));
        }
        inParallel(keys.size(), i -> objects.put(BUCKET, keys.get(i), body("")));
        for (int round = 0; round < 300; round++) {
            ListQuery query = ListQuery.all()
                    .withPrefix(text(random, random.nextInt(3)))
                    .withDelimiter(text(random, random.nextInt(3)))
                    .withStartAfter(text(random, random.nextInt(4)))
                    .withLimit(1 + random.nextInt(20));
            checkPages(query, expected(keys, query));
        }
    }

    @Test
    void aCommonPrefixIsSkippedWithoutReadingItsKeys() throws Exception {
        inParallel(100, thread -> {
            for (int i = 0; i < 60; i++) {
                objects.put(BUCKET, "dir" + i % 2 + "/" + thread + "-" + i, body(""));
            }
            return thread;
        });
        reopen();
        spy.resetCounts();
        assertThat(objects.list(BUCKET, ListQuery.all().withDelimiter("/")).commonPrefixes())
                .containsExactly("dir0/", "dir1/");
        assertThat(spy.blocksRead.get()).as("of about 100 nodes").isBetween(1, 10);
        assertThat(objects.list(BUCKET, ListQuery.all().withLimit(5000)).entries())
                .hasSize(Limits.MAX_PAGE_ENTRIES);
    }

    @Test
    void edgeCasesFollowS3() throws IOException {
        objects.put(BUCKET, "?", body(""));
        Page<ObjectInfo> none = objects.list(BUCKET, ListQuery.all().withLimit(0));
        assertThat(none.entries()).isEmpty();
        assertThat(none.truncated()).isFalse();
        assertRefused(
                Reason.INVALID_ARGUMENT,
                () -> objects.list(BUCKET, ListQuery.all().withPrefix("\ud800")));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.list("missing", ListQuery.all()));
    }

    private void checkPages(ListQuery first, List<String> expected) throws IOException {
        ListQuery query = first;
        int seen = 0;
        do {
            Page<ObjectInfo> page = objects.list(BUCKET, query);
            List<String> names = new ArrayList<>(page.commonPrefixes());
            page.entries().forEach(entry -> names.add(entry.key()));
            names.sort(UTF8_ORDER);
            assertThat(page.entries()).map(ObjectInfo::key).isSortedAccordingTo(UTF8_ORDER);
            assertThat(names).isEqualTo(expected.subList(seen, Math.min(expected.size(), seen + query.limit())));
            seen += names.size();
            assertThat(page.truncated()).isEqualTo(seen < expected.size());
            query = query.withStartAfter(page.last());
        } while (seen < expected.size());
    }

    private static List<String> expected(List<String> keys, ListQuery query) {
        TreeSet<String> names = new TreeSet<>(UTF8_ORDER);
        for (String key : keys) {
            if (key.startsWith(query.prefix())) {
                int at = query.delimiter().isEmpty()
                        ? -1
                        : key.indexOf(query.delimiter(), query.prefix().length());
                names.add(at < 0 ? key : key.substring(0, at + query.delimiter().length()));
            }
        }
        return List.copyOf(names.tailSet(query.startAfter(), false));
    }

    private static String text(Random random, int letters) {
        StringBuilder text = new StringBuilder();
        random.ints(letters, 0, LETTERS.size()).forEach(i -> text.append(LETTERS.get(i)));
        return text.toString();
    }
}
