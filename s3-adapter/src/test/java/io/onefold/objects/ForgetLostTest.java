package io.onefold.objects;

import static io.onefold.objects.Fixtures.randomBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Onefold;
import io.onefold.core.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With four entries a node, the first leaf has the counter, the bucket and two keys. */
class ForgetLostTest extends MachineTestBase {
    private static final String REMEDY = "onefold repair --forget-lost";

    private final List<String> doomedPacks = new ArrayList<>();

    @Test
    void aLostLeafCostsOnlyItsKeys() throws IOException {
        putAll(keys(10, 50));
        isolate("N", 0, 3);
        objects.merge();
        damage();
        put("key18a", bytes("key18a"));
        assertThatThrownBy(objects::merge).hasMessageContaining(REMEDY);

        assertThat(forget()).singleElement().asString().contains("the objects of bucket from 'key16' up to 'key20'");

        assertHolds(BUCKET, keys(10, 16), List.of("key18a"), keys(20, 50));
    }

    @Test
    void theObjectsOfABucketThatALostBranchNamedGetAnotherBucket() throws IOException {
        putAll(keys(10, 50));
        String id = upload(BUCKET, "unfinished", bytes("part"));
        isolate("N", 1, 1);
        objects.merge();
        damage();

        assertThat(forget())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("lost: the buckets,"),
                        line -> assertThat(line).startsWith("lost: users and their keys,"),
                        line -> assertThat(line).startsWith("lost: the objects of lost-1 up to 'key24'"),
                        line -> assertThat(line).endsWith("as the bucket lost-1"));

        objects.createBucket(BUCKET);
        assertThat(objects.list(BUCKET, ListQuery.all()).entries()).isEmpty();
        assertThat(upload(BUCKET, "next").substring(0, 16)).isGreaterThan(id.substring(0, 16));
        objects.completeUpload("lost-1", "unfinished", id, listOf(bytes("part")), PLAIN);
        objects.delete("lost-1", "unfinished");
        assertHolds("lost-1", keys(24, 50));
    }

    @Test
    void aLostRunBringsBackWhatItReplaced() throws IOException {
        putAll(keys(10, 20));
        objects.merge();
        put("key10", bytes("newer"));
        // Closing makes a run of a log of this size.
        putAll(keys(20, 70));
        isolate("N", 0, 1);
        damage();

        assertThat(forget())
                .anySatisfy(line -> assertThat(line).contains("objects of bucket up to 'key22'", "an older version"));

        assertHolds(BUCKET, keys(10, 20), keys(22, 70));
    }

    @Test
    void aLostLogBlockCostsOneBatchIfAStridePassesIt() throws IOException {
        logBytes = 32 << 20;
        close();
        open();
        putAll(keys(10, 15));
        isolate("L", -1, 1);
        objects.delete(BUCKET, "key12");
        putAll(keys(15, 90));
        damageAndOpenOnlyTheStore();
        assertThatThrownBy(() -> ObjectStore.open(spy.store()))
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContaining(REMEDY);

        assertThat(forget())
                .containsExactly("lost: 1 batch of recent changes; an older version or a deleted key may be back");

        assertHolds(BUCKET, keys(10, 90));
    }

    @Test
    void aLostLogBlockThatWasTheOnlyLinkCostsTheEarlierOnesToo() throws IOException {
        putAll(keys(10, 15));
        objects.merge();
        String id = upload(BUCKET, "unfinished");
        isolate("L", -1, 1);
        putAll(keys(15, 20));
        objects.putPart(BUCKET, "unfinished", id, 1, Fixtures.body(bytes("part")), PLAIN);
        damageAndOpenOnlyTheStore();

        assertThat(forget())
                .satisfiesExactly(
                        line -> assertThat(line).contains("1 batch", "and any earlier ones"),
                        line -> assertThat(line).contains("parts of lost uploads, 1 in all"));

        assertThat(upload(BUCKET, "next").substring(0, 16)).isGreaterThan(id.substring(0, 16));
        assertHolds(BUCKET, keys(10, 15), keys(16, 20));
    }

    @Test
    void aLostRootIsNotForgotten() throws IOException {
        isolate("R", -1, 1);
        putAll(keys(10, 11));
        damageAndOpenOnlyTheStore();
        Optional<Address> before = root();

        assertThatThrownBy(this::forget).hasMessageContaining("nothing was changed");

        assertThat(root()).isEqualTo(before);
    }

    @Test
    void aWholeStoreIsLeftAloneAndAnOpenOneRefused() throws IOException {
        putAll(keys(10, 20));
        assertThatThrownBy(() -> ObjectStore.forgetLost(spy.store(), line -> {}))
                .isInstanceOf(IllegalStateException.class);
        objects.close();
        Optional<Address> before = root();
        List<String> lines = new ArrayList<>();

        assertThat(ObjectStore.forgetLost(spy.store(), lines::add)).isFalse();

        assertThat(lines).isEmpty();
        assertThat(root()).isEqualTo(before);
    }

    @Test
    void nothingIsForgottenWhileAFolderIsLost(@TempDir Path temp) throws IOException {
        List<Path> folders = Stream.of("a", "b", "c").map(temp::resolve).toList();
        Onefold.builder(folders).erasure(2, 1).open().close();
        Files.move(folders.getLast(), temp.resolve("unmounted"));
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThatThrownBy(() -> ObjectStore.forgetLost(store, line -> {}))
                    .hasMessageContaining("while a folder is lost");
        }
    }

    /** Stores the nth coming block of a kind in a pack of its own, where the table's write then finds it. */
    private void isolate(String letter, int level, int nth) {
        AtomicInteger left = new AtomicInteger(nth);
        spy.beforeBlockWrite = block -> {
            ByteBuffer bytes = block.bytes();
            if (bytes.get(0) == letter.charAt(0)
                    && (level < 0 || bytes.get(2) == level)
                    && left.decrementAndGet() == 0) {
                List<String> before = packs();
                try (Session session = spy.store().session()) {
                    session.write(block);
                    session.write(new Block(List.of(), ByteBuffer.wrap(randomBytes(1, 2 << 20))));
                    session.commit(List.of());
                }
                packs().stream().filter(pack -> !before.contains(pack)).forEach(doomedPacks::add);
            }
        };
    }

    private List<String> packs() {
        return machine.device(0).files("packs").stream().map(Map.Entry::getKey).toList();
    }

    private void damageAndOpenOnlyTheStore() throws IOException {
        close();
        assertThat(doomedPacks).hasSize(1);
        // A store in one folder has two images of it.
        machine.device(0).flipBit(doomedPacks.getFirst(), 150);
        machine.device(0).flipBit(doomedPacks.getFirst(), machine.device(0).size(doomedPacks.getFirst()) / 2 + 150);
        spy = new SpyStore(machine.open());
    }

    private void damage() throws IOException {
        damageAndOpenOnlyTheStore();
        objects = objectsIn(spy.store());
        assertThatThrownBy(this::collect).isInstanceOf(CorruptDataException.class);
    }

    private List<String> forget() throws IOException {
        objects.close();
        List<String> lines = new ArrayList<>();
        assertThat(ObjectStore.forgetLost(spy.store(), lines::add)).isTrue();
        collect();
        close();
        open();
        return lines;
    }

    /** Also checks that the store is sound, and that writes, merges and collection work. */
    @SafeVarargs
    private void assertHolds(String bucket, List<String>... groups) throws IOException {
        List<String> keys = new ArrayList<>();
        for (List<String> group : groups) {
            keys.addAll(group);
        }
        assertSound();
        objects.put(bucket, "later", Fixtures.body(bytes("later")));
        keys.add("later");
        mergeAndCollect();
        assertThat(listed(bucket)).isEqualTo(keys);
        for (String key : keys) {
            assertThat(Fixtures.read(objects, bucket, key)).isEqualTo(bytes(key));
        }
        assertThat(objects.headBucket(bucket).objectCount()).isEqualTo(keys.size());
        assertThat(objects.headBucket(bucket).sizeBytes())
                .isEqualTo(keys.stream().mapToLong(key -> bytes(key).length).sum());
        assertSound();
    }

    private List<String> listed(String bucket) throws IOException {
        return objects.list(bucket, ListQuery.all()).entries().stream()
                .map(ObjectInfo::key)
                .toList();
    }

    private Optional<Address> root() throws IOException {
        try (Session session = spy.store().session()) {
            return session.root("objects");
        }
    }

    private void putAll(List<String> keys) throws IOException {
        for (String key : keys) {
            put(key, bytes(key));
        }
    }

    private static List<String> keys(int from, int end) {
        return IntStream.range(from, end).mapToObj(i -> "key" + i).toList();
    }

    private static byte[] bytes(String key) {
        return key.repeat(100).getBytes(UTF_8);
    }
}
