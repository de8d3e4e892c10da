package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersioningTest extends ClockTestBase {
    private static final List<String> KEYS = List.of("a", "a/b", "a/c", "a\0", "b", "c/d/e", "c/f");

    /** The text is null for a marker. */
    private record Held(String id, String text) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomHistoriesAgreeWithAModel(long seed) throws IOException {
        objects.deleteBucket(BUCKET);
        objects.createBucket(BUCKET);
        Random random = new Random(seed);
        Map<String, List<Held>> model = new TreeMap<>();
        KEYS.forEach(key -> model.put(key, new ArrayList<>()));
        Versioning mode = Versioning.OFF;
        for (int step = 0; step < 400; step++) {
            String key = KEYS.get(random.nextInt(KEYS.size()));
            List<Held> history = model.get(key);
            int choice = random.nextInt(100);
            if (choice < 6 && step > 20) {
                Versioning next = random.nextBoolean() ? Versioning.ENABLED : Versioning.SUSPENDED;
                mode = objects.configure(BUCKET, settings -> settings.withVersioning(next))
                        .versioning();
            } else if (choice < 60) {
                String text = choice < 45 ? "text " + step : null;
                Optional<ObjectInfo> added = text != null
                        ? Optional.of(put(key, text))
                        : objects.delete(BUCKET, Deletion.of(key)).marker();
                assertThat(added.isPresent()).isEqualTo(text != null || mode != Versioning.OFF);
                if (mode != Versioning.ENABLED) {
                    history.removeIf(held -> held.id.equals("null"));
                }
                added.ifPresent(info -> history.addFirst(new Held(info.versionId(), text)));
            } else if (choice < 98 && !history.isEmpty()) {
                Held gone = history.remove(random.nextBoolean() ? 0 : random.nextInt(history.size()));
                assertThat(objects.delete(BUCKET, Deletion.of(key, gone.id)).found())
                        .isPresent();
                assertRefused(Reason.NO_SUCH_VERSION, () -> read(key, gone.id));
            } else if (choice == 99) {
                collectAndReopen();
            }
            assertAgrees(model, 1 + random.nextInt(5), random.nextBoolean() ? "" : "/");
        }
    }

    private void assertAgrees(Map<String, List<Held>> model, int pageSize, String delimiter) throws IOException {
        List<String> expected = new ArrayList<>();
        List<String> current = new ArrayList<>();
        for (Map.Entry<String, List<Held>> key : model.entrySet()) {
            List<Held> history = key.getValue();
            int slash = delimiter.isEmpty() ? -1 : key.getKey().indexOf('/');
            for (int i = 0; i < history.size(); i++) {
                Held held = history.get(i);
                expected.add(
                        slash >= 0
                                ? key.getKey().substring(0, slash + 1)
                                : key.getKey() + held.id + (i == 0) + (held.text == null));
            }
            if (!history.isEmpty() && history.getFirst().text != null) {
                current.add(key.getKey());
                assertThat(read(key.getKey(), "")).isEqualTo(history.getFirst().text);
            }
        }
        assertThat(listInPages(ListQuery.all().withLimit(pageSize).withDelimiter(delimiter), false))
                .isEqualTo(expected.stream().distinct().toList());
        assertThat(objects.list(BUCKET, ListQuery.all()).entries())
                .map(ObjectInfo::key)
                .isEqualTo(current);
        List<Held> all = model.values().stream().flatMap(List::stream).toList();
        BucketInfo bucket = objects.headBucket(BUCKET);
        assertThat(bucket.objectCount()).isEqualTo(current.size());
        assertThat(bucket.versionCount()).isEqualTo(all.size() - current.size());
        assertThat(bucket.sizeBytes())
                .isEqualTo(all.stream()
                        .mapToLong(held -> held.text == null ? 0 : held.text.length())
                        .sum());
    }

    private List<String> listInPages(ListQuery query, boolean deleteEachPage) throws IOException {
        List<String> listed = new ArrayList<>();
        String afterKey = "";
        String afterId = "";
        Page<Version> page;
        do {
            page = objects.listVersions(BUCKET, query.withStartAfter(afterKey), afterId);
            Map<String, List<String>> byName = new TreeMap<>();
            page.commonPrefixes().forEach(prefix -> byName.put(prefix, List.of(prefix)));
            afterKey = page.last();
            afterId = "";
            for (Version version : page.entries()) {
                ObjectInfo info = version.info();
                byName.computeIfAbsent(info.key(), unused -> new ArrayList<>())
                        .add(info.key() + info.versionId() + version.isLatest() + info.isDeleteMarker());
                afterId = info.key().equals(afterKey) ? info.versionId() : "";
                if (deleteEachPage) {
                    objects.delete(BUCKET, Deletion.of(info.key(), info.versionId()));
                }
            }
            byName.values().forEach(listed::addAll);
        } while (page.truncated());
        return listed;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void deletingEachPageAsItIsListedEmptiesTheBucket(int pageSize) throws IOException {
        for (Versioning mode : List.of(Versioning.ENABLED, Versioning.SUSPENDED, Versioning.ENABLED)) {
            objects.configure(BUCKET, settings -> settings.withVersioning(mode));
            for (String key : KEYS) {
                objects.delete(BUCKET, key);
                put(key, "one");
                put(key, "two");
            }
        }
        assertRefused(Reason.BUCKET_NOT_EMPTY, () -> objects.deleteBucket(BUCKET));
        assertThat(listInPages(ListQuery.all().withLimit(pageSize), true)).hasSize(7 * KEYS.size());
        objects.deleteBucket(BUCKET);
    }

    /** A client that keeps each key's newest versions would take a repeated one for an old one, and delete it. */
    @ParameterizedTest
    @EnumSource(names = {"OFF", "SUSPENDED"})
    void aListingGoesOnAfterANullVersionThatWasDeleted(Versioning mode) throws IOException {
        objects.deleteBucket(BUCKET);
        objects.createBucket(BUCKET);
        List<ObjectInfo> rest = new ArrayList<>();
        if (mode == Versioning.SUSPENDED) {
            objects.configure(BUCKET, settings -> VERSIONED);
            rest.add(put("key", "older"));
            objects.configure(BUCKET, settings -> settings.withVersioning(mode));
        }
        put("key", "null");
        objects.configure(BUCKET, settings -> VERSIONED);
        put("key", "newer");
        rest.add(put("next", "text"));

        objects.delete(BUCKET, Deletion.of("key", "null"));

        assertThat(objects.listVersions(BUCKET, ListQuery.all().withStartAfter("key"), "null")
                        .entries())
                .map(Version::info)
                .isEqualTo(rest);
    }

    @Test
    void aMarkerIsNamedInTheRefusal() throws IOException {
        put("key", "text");
        ObjectInfo marker = objects.delete(BUCKET, Deletion.of("key")).marker().orElseThrow();
        for (String versionId : List.of("", marker.versionId())) {
            assertThatThrownBy(() -> read("key", versionId)).isInstanceOfSatisfying(ObjectStoreException.class, e -> {
                assertThat(e.reason()).isEqualTo(versionId.isEmpty() ? Reason.NO_SUCH_KEY : Reason.DELETE_MARKER);
                assertThat(e.deleteMarker()).contains(marker);
            });
        }
        assertRefused(Reason.INVALID_ARGUMENT, () -> read("key", "3"));
        assertRefused(
                Reason.PRECONDITION_FAILED,
                () -> objects.delete(BUCKET, Deletion.of("key").withPrecondition(Precondition.ifPresent())));
    }

    @Test
    void versioningCannotBeTurnedOff() {
        assertRefused(
                Reason.INVALID_BUCKET_STATE, () -> objects.configure(BUCKET, settings -> BucketSettings.defaults()));
    }

    @Test
    void theOrderOfVersionsSurvivesAClockThatGoesBack() throws IOException {
        put("key", "first");
        passDays(-3);
        put("key", "second");
        assertThat(versions()).containsExactly("key=second", "key=first");
    }

    @Test
    void aFullBatchOfLargeEntriesIsDeleted() throws IOException {
        WriteOptions heavy =
                PLAIN.withMetadata(ObjectMetadata.none().withHeader(ContentHeader.CACHE_CONTROL, "x".repeat(8000)));
        List<String> keys = IntStream.range(0, 400).mapToObj(i -> "key" + i).toList();
        for (String key : keys) {
            objects.put(BUCKET, key, body(""), heavy);
        }
        assertThat(objects.deleteAll(BUCKET, keys)).isEqualTo(400);
        assertThat(objects.headBucket(BUCKET).versionCount()).isEqualTo(800);
    }

    @Test
    void aCheckedBucketIsNotMistakenForItsSuccessor() throws IOException {
        ObjectStore checked = objects.withSame(objects.headBucket(BUCKET));
        objects.deleteBucket(BUCKET);
        objects.createBucket(BUCKET);
        put("key", "another owner's");
        assertRefused(Reason.NO_SUCH_BUCKET, () -> checked.get(BUCKET, "key"));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> checked.delete(BUCKET, "key"));
        checked.close();
        assertThat(read("key", "")).isEqualTo("another owner's");
    }
}
