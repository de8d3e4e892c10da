package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What versions ask of the store below them: reads, room and collection. */
class VersionUpkeepTest extends MachineTestBase {
    @BeforeEach
    void enable() throws IOException {
        switchTo(Versioning.ENABLED);
    }

    @Test
    void theNullVersionIsFoundWithoutReadingTheOthers() throws IOException {
        switchTo(Versioning.SUSPENDED);
        put("buried", new byte[1]);
        switchTo(Versioning.ENABLED);
        for (String key : List.of("buried", "none")) {
            objects.deleteAll(BUCKET, Collections.nCopies(1000, key));
        }
        switchTo(Versioning.SUSPENDED);
        objects.merge();
        int leavesOfAKey = 1000 / 4;

        spy.resetCounts();
        assertThat(objects.head(BUCKET, "buried", "null").sizeBytes()).isEqualTo(1);
        put("none", new byte[2]);

        assertThat(spy.blocksRead).hasValueLessThan(leavesOfAKey);
    }

    @Test
    void aKeyThatIsEmptiedLeavesNoEntryBehind() throws IOException {
        switchTo(Versioning.SUSPENDED);
        for (int i = 0; i < 20; i++) {
            put("key" + i, new byte[1]);
            if (i % 2 == 0) {
                objects.delete(BUCKET, "key" + i);
            }
            objects.delete(BUCKET, Deletion.of("key" + i, "null"));
        }
        objects.merge();
        assertThat(spy.leavesWritten).hasSize(1);
    }

    @Test
    void aFullDiskStillTakesSettingsExpiryAndDeletions() throws IOException {
        for (int i = 0; i < 20; i++) {
            put("key" + i % 10, randomBytes(i, 200_000));
        }
        mergeAndCollect();
        machine.device(0).leaveFree(500_000);
        assertThatThrownBy(() -> put("new", randomBytes(41, 100_000))).isInstanceOf(StoreFullException.class);

        objects.configure(
                BUCKET,
                settings -> settings.withLifecycle(
                        List.of(LifecycleRule.named("all").withExpiryDate(LocalDate.of(2020, 1, 1)))));
        objects.configure(BUCKET, "key0", "", info -> info.settings().withTags(Map.of("a", "b")));
        objects.users().replaceKeys(Users.FIRST);
        assertThat(objects.expire()).isEqualTo(10);
        for (Version version : objects.listVersions(BUCKET, ListQuery.all(), "").entries()) {
            objects.delete(
                    BUCKET, Deletion.of(version.info().key(), version.info().versionId()));
        }

        assertThat(mergeAndCollect().freedBytes()).isGreaterThan(3_900_000);
    }

    @Test
    void aVersionKeepsItsDataWhenCollectionsOvertakeItsMoves() throws IOException {
        byte[] data = randomBytes(1, 300_000);
        objects.put(BUCKET, "key", body(data));
        String marker = "";
        for (int move = 0; move < 4; move++) {
            objects.merge();
            spy.beforeCommit = () -> {
                spy.beforeCommit = SpyStore.Hook.NONE;
                collect();
            };
            marker = objects.delete(BUCKET, Deletion.of("key", marker))
                    .marker()
                    .map(ObjectInfo::versionId)
                    .orElse("");
            mergeAndCollect();
        }
        assertThat(read("key")).isEqualTo(data);
        assertSound();
    }

    private void switchTo(Versioning mode) throws IOException {
        objects.configure(BUCKET, settings -> settings.withVersioning(mode));
    }
}
