package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.unread;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockTest extends ClockTestBase {
    @BeforeEach
    void lock() throws IOException {
        objects.configure(BUCKET, BucketSettings::withObjectLock);
    }

    private ObjectSettings retained(RetentionMode mode, int days) {
        return ObjectSettings.none().withRetention(new Retention(mode, now.plus(Duration.ofDays(days))));
    }

    @Test
    void nothingRemovesAVersionUnderComplianceOrAHold() throws IOException {
        List<ObjectInfo> locked = List.of(
                put("held", ObjectSettings.none().withLegalHold(true)),
                put("retained", retained(RetentionMode.COMPLIANCE, 100)));
        objects.configure(
                BUCKET,
                settings -> settings.withLifecycle(
                        List.of(LifecycleRule.named("all").withExpiryDays(1).withNoncurrentDays(1, 0))));
        for (ObjectInfo info : locked) {
            assertRefused(
                    Reason.LOCKED,
                    () -> objects.delete(
                            BUCKET, Deletion.of(info.key(), info.versionId()).bypassingGovernance()));
            put(info.key(), "newer");
            objects.delete(BUCKET, info.key());
        }
        assertRefused(
                Reason.INVALID_BUCKET_STATE,
                () -> objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.SUSPENDED)));
        assertRefused(Reason.INVALID_BUCKET_STATE, () -> objects.configure(BUCKET, settings -> VERSIONED));
        assertRefused(Reason.BUCKET_NOT_EMPTY, () -> objects.deleteBucket(BUCKET));
        passDays(99);
        objects.expire();
        collectAndReopen();
        assertThat(versions()).containsExactly("held=-", "held=held", "retained=-", "retained=retained");

        passDays(1);
        objects.expire();
        assertThat(versions()).containsExactly("held=-", "held=held", "retained=-");
        objects.configure(
                BUCKET,
                "held",
                locked.getFirst().versionId(),
                info -> info.settings().withLegalHold(false));
        objects.expire();
        objects.expire();
        assertThat(versions()).isEmpty();
    }

    @Test
    void complianceCanOnlyBeExtended() throws IOException {
        put("key", retained(RetentionMode.COMPLIANCE, 10));
        for (ObjectSettings weaker : List.of(
                ObjectSettings.none(), retained(RetentionMode.COMPLIANCE, 9), retained(RetentionMode.GOVERNANCE, 11))) {
            assertRefused(Reason.LOCKED, () -> objects.configureBypassingGovernance(BUCKET, "key", "", info -> weaker));
        }
        ObjectSettings longer = retained(RetentionMode.COMPLIANCE, 11).withTags(Map.of("a", "b"));
        objects.configure(BUCKET, "key", "", info -> longer);
        collectAndReopen();
        assertThat(objects.head(BUCKET, "key").settings()).isEqualTo(longer);
    }

    @Test
    void governanceYieldsOnlyToABypass() throws IOException {
        Deletion deletion = Deletion.of(
                "key", put("key", retained(RetentionMode.GOVERNANCE, 10)).versionId());
        ObjectSettings shorter = retained(RetentionMode.GOVERNANCE, 5);
        assertRefused(Reason.LOCKED, () -> objects.configure(BUCKET, "key", "", info -> shorter));
        objects.configureBypassingGovernance(BUCKET, "key", "", info -> shorter);
        assertThat(objects.deleteEach(BUCKET, List.of(deletion, deletion.bypassingGovernance())))
                .map(result -> result.refusal().isPresent())
                .containsExactly(true, false);
        assertThat(versions()).isEmpty();
    }

    @Test
    void theDefaultReachesPutsCopiesAndUploadsButACopyLeavesItsSourcesLockBehind() throws IOException {
        put("source", retained(RetentionMode.GOVERNANCE, 3).withLegalHold(true).withTags(Map.of("a", "b")));
        objects.configure(
                BUCKET,
                settings -> settings.withDefaultRetention(
                        new DefaultRetention(RetentionMode.COMPLIANCE, Period.ofYears(1))));
        collectAndReopen();
        ObjectSettings aYear = retained(RetentionMode.COMPLIANCE, 365);
        assertThat(put("put", "text").settings()).isEqualTo(aYear);
        try (OpenObject source = objects.get(BUCKET, "source")) {
            assertThat(objects.copy(source, BUCKET, "copy", PLAIN).settings())
                    .isEqualTo(aYear.withTags(Map.of("a", "b")));
        }
        String id = objects.createUpload(BUCKET, "upload", PLAIN).uploadId();
        PartInfo part = objects.putPart(BUCKET, "upload", id, 1, body("text"), PLAIN);
        assertThat(objects.completeUpload(BUCKET, "upload", id, List.of(CompletedPart.of(part)), PLAIN)
                        .settings())
                .isEqualTo(aYear);
    }

    @Test
    void aLockThatCouldNotHoldIsRefused() throws IOException {
        assertRefused(Reason.INVALID_ARGUMENT, () -> put("key", retained(RetentionMode.COMPLIANCE, 0)));
        objects.createBucket("plain");
        WriteOptions held = PLAIN.withSettings(ObjectSettings.none().withLegalHold(true));
        assertRefused(Reason.INVALID_REQUEST, () -> objects.put("plain", "key", unread(), held));
        assertRefused(Reason.INVALID_REQUEST, () -> objects.createUpload("plain", "key", held));
        assertRefused(Reason.INVALID_BUCKET_STATE, () -> objects.configure("plain", BucketSettings::withObjectLock));
    }

    @Test
    void theStoresOwnNamesCannotReachTheObjects() throws IOException {
        put("key", retained(RetentionMode.COMPLIANCE, 1));
        assertThat(store.delete("objects")).isFalse();
        store.put("objects", body("something else"));
        collectAndReopen();
        assertThat(versions()).containsExactly("key=key");
    }
}
