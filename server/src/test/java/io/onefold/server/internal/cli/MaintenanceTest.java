package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** gc, verify and repair on one folder. */
class MaintenanceTest extends StoreTestBase {
    @BeforeEach
    void fill() {
        useFolders("store");
        put(FIRST, "bucket/a\tb").succeeds();
        put(SECOND, "bucket/a").succeeds();
    }

    @Test
    void gcFreesWhatWasJustRemovedAndKeepsTheRest() throws IOException {
        hold();
        assertThat(protection().get("lastCollection").isNull()).isTrue();
        assertThat(onefold("gc", "--json").succeeds().json().get("freedBytes").asLong())
                .isBetween(0L, 100_000L);
        onefold("rm", "bucket/a\tb").succeeds();

        JsonNode report = onefold("gc", "--json").succeeds().json();

        assertThat(report.get("freedBytes").asLong()).isGreaterThan(FIRST.length - 100_000);
        assertThat(Files.size(Fixtures.largestPack(folders.getFirst()))).isLessThan(FIRST.length);
        assertThat(protection().get("lastCollection").isTextual()).isTrue();
        assertThat(assertHolds("bucket/a", SECOND).err()).isEmpty();
        assertThat(onefold("verify").succeeds().out()).contains("checked 1 object", "no damage");
        assertThat(onefold("gc", "bucket").exits(0, "the whole store").out()).startsWith("freed ");
    }

    @Test
    void verifyNamesOnlyTheDamagedObjectAndStoringItAgainHeals() throws IOException {
        Fixtures.flipMiddleByte(Fixtures.largestPack(folders.getFirst()));
        hold();

        onefold("verify", "bucket/a").succeeds();
        for (String part : List.of("bucket", "bucket/", "bucket/a\tb")) {
            assertThat(onefold("verify", part).exits(1, "").out()).contains("damaged: bucket/a\\tb\n");
        }
        JsonNode report = onefold("verify", "--json").exits(1, "").json();
        assertThat(report.get("affected").findValuesAsText("key")).containsExactly("a\tb");
        assertThat(report.get("problems")).isNotEmpty();
        onefold("repair").exits(1, "");

        put(FIRST, "bucket/a\tb").succeeds();
        assertHolds("bucket/a\tb", FIRST);
        onefold("verify").succeeds();
    }

    @Test
    void verifyingWhatIsNotThereFails() throws IOException {
        hold();

        onefold("verify", "other").exits(1, "bucket");
        onefold("verify", "bucket/none").exits(1, "there is no object bucket/none");
        onefold("verify", "bucket/none/").exits(1, "there are no objects under");
    }

    @Test
    void forgettingALostTreeKeepsWhatCameLaterAndLetsCollectionResume() throws IOException {
        onefold("gc").succeeds();
        List<Path> packs = Fixtures.filesUnder(folders.getFirst().resolve("packs"));
        byte[] later = Fixtures.randomBytes(3, 100_000);
        put(later, "bucket/later").succeeds();
        for (Path pack : packs) {
            if (Files.size(pack) < SECOND.length) {
                Files.write(pack, new byte[(int) Files.size(pack)]);
            }
        }
        hold();
        assertThat(onefold("verify").exits(1, "").out()).contains("repair --forget-lost");
        onefold("gc").exits(1, "repair --forget-lost");
        onefold("repair").exits(1, "");
        if (holder == Fixtures.Holder.SERVER) {
            onefold("repair", "--forget-lost").exits(1, "a server holds this store");
            release();
        }

        onefold("repair", "--forget-lost").exits(0, "lost: the objects of bucket");

        assertThat(onefold("verify").succeeds().out()).contains("checked 1 object", "no damage");
        assertThat(Files.size(Fixtures.largestPack(folders.getFirst()))).isLessThan(SECOND.length);
        onefold("gc").succeeds();
        assertHolds("bucket/later", later);
        assertThat(onefold("repair", "--forget-lost").succeeds().err()).isEmpty();
    }

    @Test
    void verifySaysSoWhenNotEvenTheNamesCanBeRead() throws IOException {
        onefold("gc").succeeds();
        for (Path pack : Fixtures.filesUnder(folders.getFirst().resolve("packs"))) {
            if (Files.size(pack) < SECOND.length) {
                Files.write(pack, new byte[(int) Files.size(pack)]);
            }
        }

        assertThat(onefold("verify").exits(1, "").out()).contains("damaged: all buckets and objects");
        assertThat(onefold("verify", "bucket").exits(1, "").out()).contains("damaged: the objects of bucket");
        onefold("gc").exits(1, "");
        assertThat(Files.size(Fixtures.largestPack(folders.getFirst()))).isGreaterThan(FIRST.length);
    }
}
