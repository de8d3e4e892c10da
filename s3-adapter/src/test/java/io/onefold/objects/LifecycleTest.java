package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifecycleTest extends ClockTestBase {
    private static final LifecycleRule RULE = LifecycleRule.named("rule");

    private void follow(LifecycleRule... rules) throws IOException {
        objects.configure(BUCKET, settings -> settings.withLifecycle(List.of(rules)));
    }

    @Test
    void eachDeletionIsTold() throws IOException {
        follow(RULE.withExpiryDays(1).withNoncurrentDays(1, 0).withUploadDays(1));
        String version = put("key", "text").versionId();
        String upload = objects.createUpload(BUCKET, "unfinished", WriteOptions.defaults())
                .uploadId();
        List<Expired> told = new ArrayList<>();
        for (int pass = 0; pass < 2; pass++) {
            now = now.plus(Duration.ofDays(3));
            objects.expire(told::addAll);
        }
        assertThat(told)
                .contains(
                        new Expired(BUCKET, "unfinished", "", upload),
                        new Expired(BUCKET, "key", "", ""),
                        new Expired(BUCKET, "key", version, ""));
    }

    @Test
    void aTermEndsAtTheMidnightAfterIt() throws IOException {
        follow(RULE.withExpiryDays(2));
        put("key", "text");
        now = Instant.parse("2030-01-03T23:59:59Z");
        assertThat(objects.expire()).isZero();
        now = now.plusSeconds(1);
        assertThat(objects.expire()).isEqualTo(1);
        assertThat(objects.expire()).isZero();
        assertThat(versions()).containsExactly("key=-", "key=text");
    }

    @Test
    void onlyWhatAnEnabledFilterCoversExpires() throws IOException {
        objects.deleteBucket(BUCKET);
        objects.createBucket(BUCKET);
        LifecycleRule past = RULE.withExpiryDate(LocalDate.of(2020, 1, 1));
        follow(
                past.withPrefix("log")
                        .withTags(Map.of("a", "1", "b", "2"))
                        .withLargerThan(4)
                        .withSmallerThan(7),
                LifecycleRule.named("off")
                        .withExpiryDate(LocalDate.of(2020, 1, 1))
                        .withEnabled(false));
        collectAndReopen();
        ObjectSettings tagged = ObjectSettings.none().withTags(Map.of("a", "1", "b", "2", "c", "3"));
        for (String key : List.of("log4", "log_5", "log__6", "log___7", "other")) {
            put(key, tagged);
        }
        put("log_a", ObjectSettings.none().withTags(Map.of("a", "1")));
        assertThat(objects.expire()).isEqualTo(2);
        assertThat(objects.list(BUCKET, ListQuery.all()).entries())
                .map(ObjectInfo::key)
                .containsExactly("log4", "log___7", "log_a", "other");
    }

    @Test
    void aVersionAgesFromWhenItWasSucceeded() throws IOException {
        follow(RULE.withNoncurrentDays(5, 0));
        put("key", "old");
        passDays(100);
        put("key", "new");
        passDays(5);
        assertThat(objects.expire()).isZero();
        passDays(1);
        objects.expire();
        assertThat(versions()).containsExactly("key=new");
    }

    @Test
    void theNewestNoncurrentVersionsAreKeptAcrossSteps() throws IOException {
        follow(RULE.withNoncurrentDays(1, 2));
        for (int i = 0; i < 254; i++) {
            put("a", "" + i);
        }
        for (int i = 0; i < 300; i++) {
            put("b", "" + i);
        }
        passDays(2);
        assertThat(objects.expire()).isEqualTo(548);
        assertThat(versions()).containsExactly("a=253", "a=252", "a=251", "b=299", "b=298", "b=297");
    }

    @Test
    void aVersionThatWasRestoredDuringAPassAgesAnew() throws IOException {
        follow(RULE.withNoncurrentDays(1, 0));
        put("key", "restored");
        objects.deleteAll(BUCKET, Collections.nCopies(255, "key"));
        String newest = put("key", "newest").versionId();
        passDays(2);
        afterTheFirstStep(() -> {
            objects.delete(BUCKET, Deletion.of("key", newest));
            put("key", "today's");
        });
        objects.expire();
        assertThat(versions()).containsExactly("key=today's", "key=restored");
    }

    @Test
    void versionsThatAreDeletedDuringAPassDoNotCountAsKept() throws IOException {
        follow(RULE.withNoncurrentDays(1, 1));
        put("key", "oldest");
        objects.deleteAll(BUCKET, Collections.nCopies(254, "key"));
        String kept = put("key", "kept").versionId();
        put("key", "newest");
        passDays(2);
        afterTheFirstStep(() -> objects.delete(BUCKET, Deletion.of("key", kept)));
        objects.expire();
        assertThat(versions()).containsExactly("key=newest", "key=oldest");
    }

    /** Each step reads the clock, first on the caller's thread. */
    private void afterTheFirstStep(SpyStore.Hook action) throws IOException {
        Thread caller = Thread.currentThread();
        long before = objects.headBucket(BUCKET).versionCount();
        beforeClockRead = () -> assertThatCode(() -> {
                    if (Thread.currentThread().equals(caller)
                            && objects.headBucket(BUCKET).versionCount() < before) {
                        beforeClockRead = () -> {};
                        action.run();
                    }
                })
                .doesNotThrowAnyException();
    }

    @Test
    void aMarkerGoesOnlyWhenItHidesNothing() throws IOException {
        follow(RULE.withLoneMarkersRemoved(true));
        put("hidden", "text");
        objects.deleteAll(BUCKET, List.of("hidden", "lone"));
        objects.expire();
        assertThat(versions()).containsExactly("hidden=-", "hidden=text");
    }

    @Test
    void expiryInASuspendedBucketUncoversNothing() throws IOException {
        put("key", "oldest");
        objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.SUSPENDED));
        put("key", "null");
        objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.ENABLED));
        put("key", ObjectSettings.none());
        objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.SUSPENDED));
        follow(RULE.withExpiryDays(1).withNoncurrentDays(1, 0));
        passDays(2);
        objects.expire();
        assertThat(versions()).containsExactly("key=-", "key=key");
    }

    @Test
    void abortingStaleUploadsSparesWhatFinishedObjectsShare() throws IOException {
        follow(RULE.withUploadDays(3));
        byte[] data = randomBytes(1, 300_000);
        String stale = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        objects.putPart(BUCKET, "key", stale, 1, body(data), PLAIN);
        String finished = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        PartInfo part = objects.putPart(BUCKET, "key", finished, 1, body(data), PLAIN);
        objects.completeUpload(BUCKET, "key", finished, List.of(CompletedPart.of(part)), PLAIN);
        passDays(3);
        String fresh = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        passDays(1);
        assertThat(objects.expire()).isEqualTo(1);
        collectAndReopen();
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries())
                .map(UploadInfo::uploadId)
                .containsExactly(fresh);
        assertThat(objects.headBucket(BUCKET).uploadBytes()).isZero();
        assertThat(Fixtures.read(objects, BUCKET, "key")).isEqualTo(data);
    }

    @Test
    void aThousandLongRulesAreKeptAndCanBeTakenBack() throws IOException {
        LifecycleRule[] rules = IntStream.range(0, 1000)
                .mapToObj(i -> LifecycleRule.named("i".repeat(250) + i)
                        .withPrefix("p".repeat(500) + i)
                        .withExpiryDays(i + 1))
                .toArray(LifecycleRule[]::new);
        follow(rules);
        collectAndReopen();
        assertThat(objects.settings(BUCKET).lifecycle())
                .usingRecursiveComparison()
                .isEqualTo(List.of(rules));
        follow();
        assertThat(objects.settings(BUCKET).lifecycle()).isEmpty();
    }

    @Test
    void rulesThatContradictThemselvesAreRefused() {
        assertRefused(Reason.INVALID_ARGUMENT, () -> follow(RULE.withExpiryDays(1), RULE.withExpiryDays(2)));
        assertRefused(Reason.INVALID_ARGUMENT, () -> follow(RULE.withExpiryDays(-1)));
        assertRefused(
                Reason.INVALID_ARGUMENT,
                () -> follow(RULE.withExpiryDays(1).withLargerThan(5).withSmallerThan(5)));
        assertRefused(
                Reason.INVALID_REQUEST, () -> follow(RULE.withUploadDays(1).withTags(Map.of("a", "b"))));
        assertRefused(Reason.INVALID_REQUEST, () -> follow(RULE));
    }
}
