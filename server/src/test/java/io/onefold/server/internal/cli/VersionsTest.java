package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.CustomerKey;
import io.onefold.objects.Deletion;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.server.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands on a bucket with versioning and Object Lock. */
class VersionsTest extends CommandTestBase {
    private static final Instant LATER = Instant.parse("2999-01-01T00:00:00Z");
    private static final ObjectSettings FREE = ObjectSettings.none();
    private static final ObjectSettings GOVERNED = FREE.withRetention(new Retention(RetentionMode.GOVERNANCE, LATER));
    private static final ObjectSettings COMPLIANT = FREE.withRetention(new Retention(RetentionMode.COMPLIANCE, LATER));

    @BeforeEach
    void makeBucket() throws IOException {
        inJava(objects -> objects.createBucket(
                "bucket",
                Users.FIRST,
                BucketSettings.defaults().withVersioning(Versioning.ENABLED).withObjectLock()));
    }

    private String put(String key, String content, ObjectSettings settings) throws IOException {
        WriteOptions options = WriteOptions.defaults().withSettings(settings);
        return inJava(objects -> objects.put("bucket", key, new ByteArrayInputStream(content.getBytes(UTF_8)), options))
                .versionId();
    }

    private List<String> versionIds() throws IOException {
        return onefold("ls", "--versions", "bucket", "--json").succeeds().json().findValuesAsText("versionId");
    }

    @Test
    void aPlainRemovalCanBeUndone() throws IOException {
        String old = put("key", "old", FREE);
        put("key", "newer", FREE);

        assertThat(onefold("rm", "bucket/key").exits(0, "the data stays").out())
                .isEqualTo("removed 1 object, 5 B, by adding 1 delete marker\n");
        onefold("get", "bucket/key", "-").exits(1, "has been deleted", "ls --versions bucket/key");
        onefold("verify", "bucket/key").succeeds();
        assertThat(onefold("get", "bucket/key", "-", "--version-id", old)
                        .succeeds()
                        .out())
                .isEqualTo("old");
        String marker = versionIds().getFirst();
        assertThat(onefold("ls", "--versions", "bucket").succeeds().out())
                .containsSubsequence("deleted  " + marker + "  key  (latest)\n", "5 B", "3 B  " + old + "  key\n");
        onefold("get", "bucket/key", "-", "--version-id", marker).exits(1, "delete marker");

        onefold("rm", "bucket/key", "--version-id", marker).succeeds();
        assertThat(onefold("get", "bucket/key", "-").succeeds().out()).isEqualTo("newer");
        onefold("rm", "bucket/key", "--version-id", marker).exits(1, "has no version " + marker);
        onefold("get", "bucket/key", "-", "--version-id", marker).exits(1, "ls --versions");
    }

    @Test
    void versionsGoOnlyWhenThatIsAsked() throws IOException {
        put("a", "1", FREE);
        put("a", "22", FREE);
        String neighbour = put("ab", "333", FREE);
        onefold("rm", "-r", "bucket").exits(1, "2 objects, 1 noncurrent version", "--recursive --versions");
        onefold("rm", "bucket/a").succeeds();

        assertThat(onefold("rm", "--versions", "--dry-run", "bucket/a")
                        .succeeds()
                        .out())
                .isEqualTo("would remove 2 versions, 3 B, and 1 delete marker\n");
        assertThat(versionIds()).hasSize(4);
        onefold("rm", "--versions", "bucket/a").succeeds();
        assertThat(versionIds()).containsExactly(neighbour);
        onefold("rm", "--versions", "bucket/a").exits(1, "there is no object");

        onefold("rm", "-r", "--versions", "bucket").succeeds();
        assertThat(onefold("ls").succeeds().out()).isEmpty();
    }

    @Test
    void nothingRemovesAVersionUnderComplianceOrAHold() throws IOException {
        String compliant = put("in/compliant", "kept", COMPLIANT);
        String held = put("in/held", "kept too", GOVERNED.withLegalHold(true));
        put("in/compliant", "newer", FREE);
        inJava(objects -> objects.configure(
                "bucket",
                settings -> settings.withLifecycle(
                        List.of(LifecycleRule.named("all").withExpiryDate(LocalDate.of(2020, 1, 1))))));

        onefold("rm", "bucket/in/compliant", "--version-id", compliant, "--bypass-governance")
                .exits(1, "compliance retention until 2999");
        onefold("rm", "bucket/in/held", "--version-id", held, "--bypass-governance")
                .exits(1, "legal hold");
        onefold("rm", "bucket/in/held", "--versions", "--bypass-governance").exits(1, "legal hold");
        onefold("rm", "-r", "bucket/in/").succeeds();
        onefold("rm", "-r", "bucket/in/", "--versions", "--dry-run")
                .exits(1, compliant + " of 'in/compliant' is locked");
        onefold("rm", "-r", "bucket", "--versions", "--bypass-governance")
                .exits(1, "an older one would become current");
        onefold("rm", "bucket").exits(1, "keeps versions");
        onefold("gc").succeeds();

        assertThat(keys()).isEmpty();
        assertThat(versionIds()).hasSize(4).contains(compliant, held);
        assertThat(onefold("ls", "--versions", "bucket").out()).contains("(compliance until ", ", legal hold)");
        assertThat(onefold("get", "bucket/in/compliant", "-", "--version-id", compliant)
                        .out())
                .isEqualTo("kept");
        assertThat(onefold("get", "bucket/in/held", "-", "--version-id", held).out())
                .isEqualTo("kept too");
    }

    @Test
    void governanceYieldsOnlyToTheOption() throws IOException {
        String governed = put("key", "text", GOVERNED);

        onefold("rm", "bucket/key", "--version-id", governed).exits(1, "governance retention", "--bypass-governance");
        assertThat(versionIds()).containsExactly(governed);
        onefold("rm", "bucket/key", "--version-id", governed, "--bypass-governance")
                .succeeds();
        assertThat(versionIds()).isEmpty();
    }

    @Test
    void aKeysVersionsMaySpanPages() throws IOException {
        String oldest = put("a/long", "held", FREE.withLegalHold(true));
        inJava(objects -> objects.deleteEach("bucket", Collections.nCopies(1000, Deletion.of("a/long"))));
        String latest = put("a/long", "latest", FREE);
        put("b", "next", FREE);
        assertThat(versionIds()).hasSize(1003).doesNotHaveDuplicates();

        JsonNode report = onefold("rm", "-r", "--versions", "bucket", "--json")
                .exits(1, "legal hold")
                .json();

        assertThat(report.get("markersRemoved").asInt()).isEqualTo(1000);
        assertThat(report.get("kept").asInt()).isEqualTo(2);
        assertThat(report.get("bucketRemoved").asBoolean()).isFalse();
        assertThat(versionIds()).containsExactly(latest, oldest);
    }

    @Test
    void statsCountsNoncurrentVersions() throws IOException {
        put("a/key", "old", FREE);
        put("a/key", "newer", FREE);
        put("b", "1", FREE);

        assertThat(onefold("stats").succeeds().out()).contains("9 B  in 2 objects, 1 noncurrent version and 1 bucket");
        assertThat(onefold("stats", "bucket/a/").succeeds().out()).contains("8 B  in 1 object, 1 noncurrent version\n");
        assertThat(onefold("stats", "bucket", "--json")
                        .json()
                        .get("noncurrentVersions")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void gcAppliesLifecycleRulesAndFreesWhatTheyDeleted() throws IOException {
        inJava(objects -> {
            objects.createBucket("logs");
            objects.put("logs", "old", new ByteArrayInputStream(Fixtures.randomBytes(1, 2 << 20)));
            return objects.configure(
                    "logs",
                    settings -> settings.withLifecycle(
                            List.of(LifecycleRule.named("all").withExpiryDate(LocalDate.of(2020, 1, 1)))));
        });

        JsonNode report = onefold("gc", "--json").succeeds().json();

        assertThat(report.get("expired").asInt()).isEqualTo(1);
        assertThat(report.get("freedBytes").asInt()).isGreaterThan(1 << 20);
        assertThat(onefold("ls", "logs").succeeds().out()).isEmpty();
    }

    @Test
    void verifyNamesTheDamagedVersion() throws IOException {
        String old = inJava(objects ->
                        objects.put("bucket", "key", new ByteArrayInputStream(Fixtures.randomBytes(1, 3 << 20))))
                .versionId();
        put("key", "whole", FREE);
        Fixtures.flipMiddleByte(Fixtures.largestPack(store));

        assertThat(onefold("verify", "bucket/key").exits(1, "").out()).contains("damaged: bucket/key, version " + old);
        assertThat(onefold("verify", "--json").json().findValuesAsText("versionId"))
                .containsExactly(old);
    }

    @Test
    void getNamesACustomersKeyAndRestoresTheRest() throws IOException {
        WriteOptions encrypted = WriteOptions.defaults().withCustomerKey(CustomerKey.of(Fixtures.randomBytes(1, 32)));
        inJava(objects -> objects.put("bucket", "a", new ByteArrayInputStream(new byte[10]), encrypted));
        put("b", "plain", FREE);
        Path target = temp.resolve("restored");

        assertThat(onefold("get", "bucket/a", "-")
                        .exits(1, "SSE-C", "S3 client")
                        .out())
                .isEmpty();
        onefold("get", "bucket/", target).exits(1, "not restored: bucket/a", "SSE-C");
        assertThat(Fixtures.namesUnder(target)).containsExactly("b");
        onefold("verify").succeeds();
    }
}
