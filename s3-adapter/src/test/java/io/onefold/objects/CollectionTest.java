package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.concat;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.inParallel;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CollectionTest extends MachineTestBase {
    private static final int CLIENTS = 3;
    private static final int STEPS = 250;

    @Test
    void clientsSeeTheirModelsWhileCollectionsLoop() throws Exception {
        close();
        logBytes = 8000;
        open();
        CountDownLatch working = new CountDownLatch(CLIENTS);
        List<Long> counts = inParallel(CLIENTS + 1, index -> {
            if (index == CLIENTS) {
                return collectUntil(working);
            }
            try {
                return new Client("client-" + index, new Random(index)).run();
            } finally {
                working.countDown();
            }
        });
        assertThat(counts.getLast()).as("blocks collected meanwhile").isPositive();
        assertSound();
    }

    @Test
    void deletingEverythingLeavesAlmostNothing() throws IOException {
        for (int i = 0; i < 200; i++) {
            put("key" + i, randomBytes(i, 30_000));
        }
        byte[] part = randomBytes(200, 1 << 20);
        objects.completeUpload(BUCKET, "key0", upload(BUCKET, "key0", part), listOf(part), PLAIN);
        String aborted = upload(BUCKET, "aborted", randomBytes(201, 1 << 20));
        upload(BUCKET, "forgotten", randomBytes(202, 1 << 20));
        mergeAndCollect();
        assertThat(diskBytes()).isGreaterThan(8 << 20);

        objects.abortUpload(BUCKET, "aborted", aborted);
        objects.deleteAll(BUCKET, keys(BUCKET));
        objects.deleteBucket(BUCKET);

        assertThat(mergeAndCollect().liveBlocks())
                .as("the root, and a leaf with the counter")
                .isEqualTo(2);
        assertThat(diskBytes()).isLessThan(20_000);
    }

    @Test
    void aFullDiskIsEmptiedByDeletingMergingAndCollecting() throws IOException {
        for (int i = 0; i < 40; i++) {
            put("key" + i, randomBytes(i, 100_000));
        }
        String id = upload(BUCKET, "aborted", randomBytes(40, 1 << 20));
        mergeAndCollect();
        machine.device(0).leaveFree(500_000);
        assertThatThrownBy(() -> put("new", randomBytes(41, 100_000))).isInstanceOf(StoreFullException.class);

        objects.abortUpload(BUCKET, "aborted", id);
        objects.deleteAll(BUCKET, keys(BUCKET).subList(1, 40));

        assertThat(mergeAndCollect().freedBytes()).isGreaterThan(4_500_000);
        assertThat(read("key0")).isEqualTo(randomBytes(0, 100_000));
    }

    private long collectUntil(CountDownLatch done) throws IOException, InterruptedException {
        long removedBlocks = 0;
        for (int round = 0; round < 10_000 && !done.await(1, TimeUnit.MILLISECONDS); round++) {
            removedBlocks += (round % 3 == 0 ? mergeAndCollect() : collect()).removedBlocks();
        }
        return removedBlocks;
    }

    private long diskBytes() {
        return machine.device(0).files("").stream()
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private List<String> keys(String bucket) throws IOException {
        return objects.list(bucket, ListQuery.all()).entries().stream()
                .map(ObjectInfo::key)
                .toList();
    }

    /** Works in a bucket of its own, with data that it shares with the others and with the garbage. */
    private final class Client {
        private final String bucket;
        private final Random random;
        private final TreeMap<String, byte[]> model = new TreeMap<>();

        Client(String bucket, Random random) {
            this.bucket = bucket;
            this.random = random;
        }

        long run() throws IOException {
            objects.createBucket(bucket);
            for (int step = 0; step < STEPS; step++) {
                step("key" + random.nextInt(12), model.ceilingKey("key" + random.nextInt(12)));
            }
            for (String key : model.keySet()) {
                compare(key);
            }
            return model.size();
        }

        private void step(String key, String existing) throws IOException {
            switch (random.nextInt(existing == null ? 5 : 9)) {
                case 0, 1 -> {
                    model.put(key, data());
                    objects.put(bucket, key, body(model.get(key)));
                }
                case 2 -> assertThat(objects.delete(bucket, key)).isEqualTo(model.remove(key) != null);
                case 3 -> uploadInParts(key);
                case 4 -> assertThat(keys(bucket)).containsExactlyElementsOf(model.keySet());
                case 5 -> move(existing, key);
                case 6 -> copyRange(existing, key);
                default -> compare(existing);
            }
        }

        private void uploadInParts(String key) throws IOException {
            byte[][] parts = random.nextInt(8) == 0
                    ? new byte[][] {concat(data(), new byte[5 << 20]), data()}
                    : new byte[][] {data()};
            String id = upload(bucket, key, parts);
            if (random.nextInt(4) == 0) {
                objects.abortUpload(bucket, key, id);
                return;
            }
            objects.completeUpload(bucket, key, id, listOf(parts), PLAIN);
            model.put(key, Arrays.stream(parts).reduce(new byte[0], Fixtures::concat));
        }

        private void move(String from, String to) throws IOException {
            try (OpenObject source = objects.get(bucket, from)) {
                objects.delete(bucket, from);
                objects.copy(source, bucket, to, PLAIN);
            }
            model.put(to, model.remove(from));
        }

        private void copyRange(String from, String to) throws IOException {
            byte[] whole = model.get(from);
            int offset = random.nextInt(whole.length / 4 + 1);
            byte[] range = Arrays.copyOfRange(whole, offset, Math.min(whole.length, offset + 100_000));
            String id = upload(bucket, to);
            try (OpenObject source = objects.get(bucket, from)) {
                objects.copyPart(source, offset, range.length, bucket, to, id, 1);
            }
            objects.completeUpload(bucket, to, id, listOf(range), PLAIN);
            model.put(to, range);
        }

        private void compare(String key) throws IOException {
            assertThat(etag(Fixtures.read(objects, bucket, key))).isEqualTo(etag(model.get(key)));
        }

        /** Some are edited a little, which makes deltas. */
        private byte[] data() {
            byte[] data = randomBytes(random.nextInt(20), 100 << random.nextInt(12));
            data[random.nextInt(data.length)] += (byte) random.nextInt(2);
            return data;
        }
    }
}
