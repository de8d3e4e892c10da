package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.concat;
import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.SpyStore.Hook;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each call is overtaken, at each of its steps in turn, by a collection that takes all that the call has not pinned. */
class OvertakenTest extends MachineTestBase {
    private static final List<String> OTHERS =
            IntStream.range(0, 7).mapToObj(i -> "other/" + (char) ('a' + i)).toList();

    /** Sets a call up with new data, and returns it. */
    private interface Round {
        Hook prepare(byte[] data) throws IOException;
    }

    private int seed;

    @BeforeEach
    void fillTree() throws IOException {
        rewriteOthers();
        objects.merge();
    }

    @Test
    void aPutThatSharesItsDataWithADeletedObject() throws IOException {
        atEachStep(() -> objects.delete(BUCKET, "source"), data -> {
            put("source", data);
            return () -> {
                put("key", data);
                assertKept("key", data);
            };
        });
    }

    @Test
    void aBodyThatIsSlow() throws IOException {
        byte[] data = randomBytes(1, 12 << 20);
        put("source", Arrays.copyOf(data, 3 << 20));
        objects.put(BUCKET, "key", overtakenBody(data, () -> objects.delete(BUCKET, "source")));
        assertKept("key", data);

        String id = upload(BUCKET, "parts");
        objects.putPart(BUCKET, "parts", id, 1, overtakenBody(data, () -> objects.delete(BUCKET, "key")), PLAIN);
        objects.completeUpload(BUCKET, "parts", id, listOf(data), PLAIN);
        assertKept("parts", data);
    }

    @Test
    void aDownloadOfAnObjectThatIsDeleted() throws IOException {
        byte[] data = randomBytes(2, 12 << 20);
        objects.completeUpload(BUCKET, "key", upload(BUCKET, "key", data), listOf(data), PLAIN);
        try (OpenObject object = objects.get(BUCKET, "key")) {
            objects.delete(BUCKET, "key");
            mergeAndCollect();
            try (InputStream in = object.read()) {
                byte[] start = in.readNBytes(1000);
                collect();
                assertThat(etag(concat(start, in.readAllBytes()))).isEqualTo(etag(data));
            }
            assertThat(object.parts()).hasSize(1);
        }
        assertThat(collect().freedBytes()).isGreaterThan(11 << 20);
    }

    @Test
    void aGetOfAnObjectThatIsReplaced() throws IOException {
        byte[] later = randomBytes(3, 1000);
        atEachStep(() -> put("key", later), data -> {
            put("key", data);
            objects.merge();
            return () -> assertThat(etag(read("key"))).isIn(etag(data), etag(later));
        });
    }

    @Test
    void aCopyOfASourceThatIsDeleted() throws IOException {
        atEachStep(() -> objects.delete(BUCKET, "source"), data -> {
            put("source", data);
            OpenObject source = objects.get(BUCKET, "source");
            return () -> {
                try (source) {
                    objects.copy(source, BUCKET, "key", PLAIN);
                }
                assertKept("key", data);
            };
        });
    }

    @Test
    void aCopyOfARangeOfASourceThatIsDeleted() throws IOException {
        atEachStep(() -> objects.delete(BUCKET, "source"), data -> {
            put("source", data);
            byte[] range = Arrays.copyOfRange(data, 1000, data.length - 1000);
            String id = upload(BUCKET, "key");
            OpenObject source = objects.get(BUCKET, "source");
            return () -> {
                try (source) {
                    objects.copyPart(source, 1000, range.length, BUCKET, "key", id, 1);
                }
                spy.beforeEachCall = Hook.NONE;
                objects.completeUpload(BUCKET, "key", id, listOf(range), PLAIN);
                assertKept("key", range);
            };
        });
    }

    @Test
    void aCompletion() throws IOException {
        byte[] first = concat(new byte[5 << 20], randomBytes(4, 50_000));
        put("source", first);
        atEachStep(Hook.NONE, data -> {
            String id = upload(BUCKET, "key");
            List<CompletedPart> parts = new ArrayList<>();
            try (OpenObject source = objects.get(BUCKET, "source")) {
                parts.add(CompletedPart.of(objects.copyPart(source, 0, first.length, BUCKET, "key", id, 1)));
            }
            parts.add(CompletedPart.of(objects.putPart(BUCKET, "key", id, 2, body(data), PLAIN)));
            objects.merge();
            return () -> {
                objects.completeUpload(BUCKET, "key", id, parts, PLAIN);
                spy.beforeEachCall = Hook.NONE;
                mergeAndCollect();
                try (OpenObject object = objects.get(BUCKET, "key");
                        InputStream in = object.read(first.length, data.length)) {
                    assertThat(in.readAllBytes()).isEqualTo(data);
                }
            };
        });
    }

    @Test
    void aListingAndACheck() throws IOException {
        atEachStep(Hook.NONE, data -> () -> {
            assertThat(objects.list(BUCKET, ListQuery.all()).entries())
                    .map(ObjectInfo::key)
                    .isEqualTo(OTHERS);
            List<Damage> found = new ArrayList<>();
            assertThat(objects.verify("", "", found::add)).isEqualTo(OTHERS.size());
            assertThat(found).isEmpty();
        });
    }

    @Test
    void aMergeWritesEachNodeOnceThoughEveryOtherStepIsOvertaken() throws IOException {
        rewriteOthers();
        spy.leavesWritten.clear();
        AtomicInteger steps = new AtomicInteger();
        spy.beforeEachCall = () -> {
            if (steps.incrementAndGet() % 2 == 0) {
                collect();
            }
        };
        objects.merge();
        spy.beforeEachCall = Hook.NONE;
        assertThat(spy.leavesWritten).isNotEmpty().doesNotHaveDuplicates();
        collect();
        assertSound();
    }

    /** On the caller's thread, which holds no lock, the collection follows {@code change} and a merge of every leaf. */
    private void atEachStep(Hook change, Round round) throws IOException {
        Thread caller = Thread.currentThread();
        int step = 0;
        for (AtomicInteger left = new AtomicInteger(-1); left.get() < 0; step++) {
            Hook call = round.prepare(randomBytes(1000 + step, 100_000));
            left.set(step);
            spy.beforeEachCall = () -> {
                if (left.getAndDecrement() == 0) {
                    if (Thread.currentThread().equals(caller)) {
                        change.run();
                        rewriteOthers();
                        objects.merge();
                    }
                    collect();
                }
            };
            call.run();
            spy.beforeEachCall = Hook.NONE;
        }
        assertThat(step).as("steps").isGreaterThan(3);
        assertSound();
    }

    private void rewriteOthers() throws IOException {
        for (String key : OTHERS) {
            put(key, randomBytes(seed++, 400));
        }
    }

    private void assertKept(String key, byte[] data) throws IOException {
        spy.beforeEachCall = Hook.NONE;
        mergeAndCollect();
        assertThat(etag(read(key))).isEqualTo(etag(data));
    }

    /** Pauses for a collection in its middle and at its end. */
    private InputStream overtakenBody(byte[] data, Hook change) {
        InputStream pause = new InputStream() {
            @Override
            public int read() throws IOException {
                change.run();
                mergeAndCollect();
                return -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        };
        int middle = data.length / 2;
        return new SequenceInputStream(Collections.enumeration(List.of(
                body(Arrays.copyOf(data, middle)), pause, body(Arrays.copyOfRange(data, middle, data.length)), pause)));
    }
}
