package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.objects.CompletedPart;
import io.onefold.objects.ContentHeader;
import io.onefold.objects.CustomerKey;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.objects.Version;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.StoreRestore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoreRestoreTest extends TierTestBase {
    private static List<ObjectInfo> versionsOf(Store store) throws IOException {
        return store.objects.listVersions(BUCKET, ListQuery.all(), "").entries().stream()
                .map(Version::info)
                .toList();
    }

    private StoreRestore.Report restoreInto(Store target) throws IOException {
        return StoreRestore.into(tier(), target.engine, target.objects).run(Selection.of("paris", "", ""));
    }

    @Test
    void aNewStoreGetsEveryVersionWithItsIdTimeMetadataPartsAndLock() throws IOException {
        Store paris = store("paris").put("history", random(1, 100 * KIB));
        paris.objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.ENABLED));
        paris.put("history", random(2, 100 * KIB))
                .put("gone", random(3, KIB))
                .objects
                .delete(BUCKET, "gone");
        paris.objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.SUSPENDED));
        paris.put("suspended", random(4, KIB));
        paris.objects.configure(
                BUCKET, settings -> settings.withVersioning(Versioning.ENABLED).withObjectLock());
        paris.put("suspended", random(5, KIB));
        CustomerKey own = CustomerKey.of(random(6, 32));
        paris.objects.put(
                BUCKET,
                "sealed",
                new ByteArrayInputStream(random(6, 200 * KIB)),
                WriteOptions.defaults()
                        .withCustomerKey(own)
                        .withMetadata(ObjectMetadata.none()
                                .withUser(Map.of("mode", "0600"))
                                .withHeader(ContentHeader.CONTENT_TYPE, "text/x-sql"))
                        .withSettings(ObjectSettings.none()
                                .withTags(Map.of("kind", "full"))
                                .withRetention(new Retention(
                                        RetentionMode.COMPLIANCE, now.get().plus(Duration.ofDays(9))))));
        String upload = paris.objects
                .createUpload(BUCKET, "parts", WriteOptions.defaults())
                .uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        for (int number = 1; number <= 14; number++) {
            parts.add(CompletedPart.of(
                    number,
                    paris.objects
                            .putPart(
                                    BUCKET,
                                    "parts",
                                    upload,
                                    number,
                                    new ByteArrayInputStream(join(random(number, KIB), new byte[5 * MIB])),
                                    WriteOptions.defaults())
                            .etag()));
        }
        paris.objects.completeUpload(BUCKET, "parts", upload, parts, WriteOptions.defaults());
        paris.push("");

        Store fresh = new Store("paris", builder -> builder);
        assertThat(restoreInto(fresh).objects()).isEqualTo(8);
        assertThat(versionsOf(fresh))
                .usingRecursiveFieldByFieldElementComparator()
                .isEqualTo(versionsOf(paris));
        assertThat(fresh.objects.headBucket(BUCKET).versionCount())
                .isEqualTo(paris.objects.headBucket(BUCKET).versionCount());
        assertThat(fresh.objects.settings(BUCKET).hasObjectLock()).isTrue();
        assertSame(fresh.get("history"), random(2, 100 * KIB));
        assertSame(fresh.get("parts"), paris.get("parts"));
        assertThat(fresh.objects.head(BUCKET, "suspended", "null").sizeBytes()).isEqualTo(KIB);
        try (OpenObject sealed = fresh.objects.get(BUCKET, "sealed");
                OpenObject joined = fresh.objects.get(BUCKET, "parts")) {
            sealed.unlock(own);
            assertSame(sealed.read().readAllBytes(), random(6, 200 * KIB));
            assertThat(joined.parts()).hasSize(14);
        }
        assertThatThrownBy(() -> restore("paris", "gone")).hasMessageContaining("had deleted");
        assertThatThrownBy(() -> restore("paris", "sealed")).hasMessageContaining("SSE-C");
        assertThat(new Removal(Selection.of("paris", BUCKET, "sealed"), "", false, true, false)
                        .run(tier(), kept -> {})
                        .kept())
                .isEqualTo(1);

        assertThat(restoreInto(fresh).skipped()).isEqualTo(8);
        // All but the multipart object, which is now cut as one stream.
        assertThat(fresh.push("").present()).isEqualTo(7);
        assertThat(restoreInto(store("lyon")).failures()).isNotEmpty().allMatch(failure -> failure.contains("needs"));
    }

    @Test
    void withoutVersioningTheNewestWinsAlsoOverTheTiers() throws IOException {
        Store paris = store("paris");
        for (int seed = 0; seed < 3; seed++) {
            paris.put("a", random(seed, KIB)).put("b", random(seed, KIB)).push("");
        }
        Store lyon = store("lyon").put("b", random(9, KIB));
        restoreInto(lyon);
        assertSame(lyon.get("a"), random(2, KIB));
        assertSame(lyon.get("b"), random(9, KIB));
        assertThat(lyon.objects.headBucket(BUCKET).objectCount()).isEqualTo(2);
    }
}
