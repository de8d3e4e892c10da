package io.onefold.objects;

import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DamageTest extends MachineTestBase {
    private static final byte[] DATA = randomBytes(1, 6 << 20);
    private static final byte[] HEALTHY = randomBytes(2, 100_000);
    private static final List<String> KEYS =
            IntStream.range(10, 50).mapToObj(i -> "key" + i).toList();

    @Test
    void damageIsTracedToItsObjectsAndUploadingTheDataAgainHealsThemAll() throws IOException {
        put("a", DATA);
        put("b", DATA);
        put("healthy", HEALTHY);
        String id = upload(BUCKET, "c", DATA);
        close();
        Map.Entry<String, Integer> pack = largestPack();
        machine.device(0).flipBit(pack.getKey(), pack.getValue() / 2);
        open();
        assertThat(check()).as("before anything has met the damage").isEmpty();

        List<String> affected = List.of("bucket/a", "bucket/b", "bucket/c, part 1 of upload " + id);
        assertThat(verify()).map(Damage::describe).isEqualTo(affected);
        assertThat(check()).map(Damage::describe).isEqualTo(affected);
        assertThatThrownBy(() -> read("a")).isInstanceOf(CorruptDataException.class);
        assertThat(read("healthy")).isEqualTo(HEALTHY);

        put("elsewhere", DATA);
        objects.delete(BUCKET, "elsewhere");
        mergeAndCollect();
        assertThat(etag(read("a"))).isEqualTo(etag(DATA));
        assertSound();
    }

    @Test
    void deletingAnObjectWhoseTreeIsLostLetsCollectionResume() throws IOException {
        put("lost", DATA);
        put("healthy", HEALTHY);
        put("garbage", randomBytes(3, 1 << 20));
        objects.delete(BUCKET, "garbage");
        close();
        machine.device(0).delete(largestPack().getKey());
        open();
        assertThatThrownBy(this::mergeAndCollect).isInstanceOf(CorruptDataException.class);
        assertThat(check()).map(Damage::describe).containsExactly("bucket/lost");

        objects.delete(BUCKET, "lost");

        assertThat(mergeAndCollect().freedBytes()).isGreaterThan(1_000_000);
        assertThat(read("healthy")).isEqualTo(HEALTHY);
        assertSound();
    }

    @Test
    void aCheckNamesTheKeysThatDamagedLeavesHideAndGoesOn() throws IOException {
        List<Address> leaves = fillTree();
        // The first leaf has the counter, the bucket and two keys, and the next ones have four each.
        spy.unreadable.addAll(List.of(leaves.get(2), leaves.get(3), leaves.get(6), leaves.getLast()));
        List<Damage> found = new ArrayList<>();

        long checked = objects.check(BUCKET, "", found::add);

        assertThat(found)
                .map(Damage::describe)
                .containsExactly(
                        "the objects of bucket from 'key16' up to 'key24'",
                        "the objects of bucket from 'key32' up to 'key36'",
                        "the objects of bucket from 'key48'",
                        "the unfinished uploads of bucket");
        assertThat(checked).isEqualTo(KEYS.size() - 14);
        for (String key : List.of("key16", "key23", "key32", "key35", "key48")) {
            assertThatThrownBy(() -> read(key)).isInstanceOf(CorruptDataException.class);
        }
        for (String key : List.of("key15", "key24", "key31", "key36", "key47")) {
            assertThat(read(key)).isEqualTo(HEALTHY);
        }
    }

    @Test
    void aCheckNamesTheBucketsThatADamagedLeafHides() throws IOException {
        spy.unreadable.add(fillTree().getFirst());
        assertThat(check()).map(Damage::describe).containsExactly("the buckets", "users and their keys");
    }

    @Test
    void aListingThatStopsShortOfADamagedLeafWorks() throws IOException {
        spy.unreadable.add(fillTree().get(2));
        assertThat(objects.list(BUCKET, ListQuery.all().withLimit(4)).entries())
                .map(ObjectInfo::key)
                .isEqualTo(KEYS.subList(0, 4));
        assertThatThrownBy(() -> objects.list(BUCKET, ListQuery.all())).isInstanceOf(CorruptDataException.class);
    }

    @Test
    void anInterruptEndsACheck() throws IOException {
        put("key", HEALTHY);
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(this::check).isInstanceOf(InterruptedIOException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private List<Address> fillTree() throws IOException {
        for (String key : KEYS) {
            put(key, HEALTHY);
        }
        objects.merge();
        return List.copyOf(spy.leavesWritten);
    }

    private List<Damage> check() throws IOException {
        List<Damage> found = new ArrayList<>();
        objects.check("", "", found::add);
        return found;
    }

    private Map.Entry<String, Integer> largestPack() {
        return machine.device(0).files("packs").stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow();
    }
}
