package io.onefold.objects.internal.range;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.RootChange;
import io.onefold.objects.BucketInfo;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.Deletion;
import io.onefold.objects.Fixtures;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.OpenObject;
import io.onefold.objects.PartInfo;
import io.onefold.objects.Precondition;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.Version;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One client goes through random nodes, while messages and commits are lost, nodes die and join, and collections run. */
class SharedModelTest extends FleetTestBase {
    private static final int STEPS = 700;

    /** Each key's texts, oldest first, with null for a delete marker. */
    private final TreeMap<String, List<String>> model = new TreeMap<>();

    private final TreeMap<String, String> uploads = new TreeMap<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void agreesWithAModel(int seed) throws IOException {
        startDivided(Fleet.TINY, Versioning.ENABLED);
        Random random = new Random(seed);
        Random faults = new Random(-seed);
        fleet.lags = true;
        fleet.leaders = 2;
        fleet.beforeCall = (from, to, message) -> {
            // A lost release would only make the test wait.
            boolean isSpared = message instanceof Message.Release || faults.nextInt(8) > 0;
            return isSpared ? Fleet.Fault.NONE : Fleet.Fault.any(faults);
        };
        fleet.beforeCommit = (node, changes) -> isLogCommit(changes) && faults.nextInt(20) == 0
                ? (faults.nextBoolean() ? Fleet.Fault.REQUEST_LOST : Fleet.Fault.ANSWER_LOST)
                : Fleet.Fault.NONE;
        for (int step = 0; step < STEPS; step++) {
            change(random, anyNode(random), "step " + step);
            disturb(random);
            if (step % 50 == 0) {
                check(anyNode(random));
            }
        }
        fleet.deliverLate();
        assertSound();
        for (FakeNode node : fleet.members()) {
            check(node.objects);
        }
    }

    private static boolean isLogCommit(List<RootChange> changes) {
        return changes.stream().anyMatch(change -> change.name().contains("/log/") && change.target() != null);
    }

    private ObjectStore anyNode(Random random) {
        List<FakeNode> members = fleet.members();
        return members.get(random.nextInt(members.size())).objects;
    }

    private void disturb(Random random) throws IOException {
        fleet.pass(Duration.ofMillis(400));
        switch (random.nextInt(100)) {
            case 0 -> {
                fleet.members().get(random.nextInt(3)).kill();
                fleet.join(InstantSource.offset(InstantSource.system(), Duration.ofHours(random.nextInt(9) - 4)));
            }
            case 1 -> fleet.collect();
            case 2 -> anyNode(random).merge();
            case 3, 4, 5, 6, 7, 8, 9 -> fleet.deliverLate();
            default -> {}
        }
    }

    private void change(Random random, ObjectStore objects, String step) throws IOException {
        String key = key(random);
        String text = step.repeat(random.nextBoolean() ? 1 : 60);
        switch (random.nextInt(10)) {
            case 0 -> {
                List<String> keys = List.of(key, key(random), key(random));
                objects.deleteAll(BUCKET, keys);
                keys.forEach(each -> history(each).add(null));
            }
            case 1 -> removeVersion(random, objects, key);
            case 2 -> stepUpload(objects, key.substring(0, 1), text);
            case 3 -> {
                WriteOptions ifAbsent = PLAIN.withPrecondition(Precondition.ifAbsent());
                if (history(key).isEmpty() || history(key).getLast() == null) {
                    objects.put(BUCKET, key, body(text), ifAbsent);
                    history(key).add(text);
                } else {
                    assertRefused(
                            ObjectStoreException.Reason.PRECONDITION_FAILED,
                            () -> objects.put(BUCKET, key, body(text), ifAbsent));
                }
            }
            default -> {
                objects.put(BUCKET, key, body(text));
                history(key).add(text);
            }
        }
    }

    private void removeVersion(Random random, ObjectStore objects, String key) throws IOException {
        List<Version> versions = objects.listVersions(BUCKET, ListQuery.all().withPrefix(key), "")
                .entries();
        assertThat(versions).hasSameSizeAs(history(key));
        if (!versions.isEmpty()) {
            int age = random.nextInt(versions.size());
            objects.delete(BUCKET, Deletion.of(key, versions.get(age).info().versionId()));
            history(key).remove(versions.size() - 1 - age);
        }
    }

    private void stepUpload(ObjectStore objects, String key, String text) throws IOException {
        String id = uploads.remove(key);
        if (id == null) {
            id = objects.createUpload(BUCKET, key, PLAIN).uploadId();
            objects.putPart(BUCKET, key, id, 1, body("x"), PLAIN);
            uploads.put(key, id);
        } else {
            PartInfo part = objects.putPart(BUCKET, key, id, 2, body(text), PLAIN);
            objects.completeUpload(BUCKET, key, id, List.of(CompletedPart.of(part)), PLAIN);
            history(key).add(text);
        }
    }

    private void check(ObjectStore objects) throws IOException {
        List<String> expected = new ArrayList<>();
        List<String> current = new ArrayList<>();
        long sizeBytes = 0;
        for (Map.Entry<String, List<String>> key : model.entrySet()) {
            for (String text : key.getValue().reversed()) {
                expected.add(key.getKey() + "="
                        + (text == null ? "-" : Fixtures.etag(text.getBytes(StandardCharsets.UTF_8))));
                sizeBytes += text == null ? 0 : text.length();
            }
            if (!key.getValue().isEmpty() && key.getValue().getLast() != null) {
                current.add(key.getKey());
            }
        }
        List<String> found = new ArrayList<>();
        for (Version version : objects.listVersions(BUCKET, ListQuery.all(), "").entries()) {
            found.add(version.info().key() + "=" + digest(objects, version.info()));
        }
        assertThat(found).isEqualTo(expected);
        assertThat(keys(objects)).isEqualTo(current);
        assertThat(objects.list(BUCKET, ListQuery.all().withDelimiter("/")).commonPrefixes())
                .isEqualTo(current.stream()
                        .filter(key -> key.contains("/"))
                        .map(key -> key.substring(0, 2))
                        .distinct()
                        .toList());
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries())
                .map(UploadInfo::uploadId)
                .containsExactlyElementsOf(uploads.values());
        BucketInfo bucket = objects.headBucket(BUCKET);
        assertThat(List.of(bucket.objectCount(), bucket.versionCount(), bucket.sizeBytes(), bucket.uploadBytes()))
                .isEqualTo(List.of((long) current.size(), (long) expected.size() - current.size(), sizeBytes, (long)
                        uploads.size()));
    }

    private static String digest(ObjectStore objects, ObjectInfo version) throws IOException {
        if (version.isDeleteMarker() || version.key().contains("/")) {
            return version.isDeleteMarker() ? "-" : version.etag();
        }
        try (OpenObject joined = objects.get(BUCKET, version.key(), version.versionId());
                InputStream in = joined.read()) {
            return Fixtures.etag(in.readAllBytes());
        }
    }

    private List<String> history(String key) {
        return model.computeIfAbsent(key, unused -> new ArrayList<>());
    }

    private static String key(Random random) {
        return (char) ('a' + 3 * random.nextInt(8)) + "/" + random.nextInt(10);
    }
}
