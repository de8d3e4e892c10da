package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.core.Secret;
import io.onefold.objects.ListQuery;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tier's commands, with another node as the cloud. */
class TierCommandTest extends StoreTestBase {
    @TempDir
    static Path cloudHome;

    private static Node cloud;

    private final String url = "s3://vault/" + UUID.randomUUID();

    @BeforeAll
    static void startTheCloud() throws IOException {
        cloud = Fixtures.startCloud(cloudHome.resolve(UUID.randomUUID().toString()));
    }

    @AfterAll
    static void stopTheCloud() throws IOException {
        cloud.close();
    }

    @BeforeEach
    void useOneFolder() {
        useFolders("store");
    }

    private Run tier(String action, Object... args) {
        return shell.run(
                Stream.concat(Stream.of("tier", action, "--cloud", url, "--endpoint", cloud.s3Url()), Stream.of(args))
                        .toArray());
    }

    private Run push(Object... args) {
        return tier(
                "push",
                Stream.concat(Stream.of("--data", folders.getFirst(), "--site", "paris"), Stream.of(args))
                        .toArray());
    }

    @Test
    void filesRestoreFromTheBucketAloneAfterTheStoreIsGone() throws IOException {
        hold();
        Path source = Files.createDirectories(temp.resolve("source/inner")).getParent();
        Files.setPosixFilePermissions(
                Files.write(source.resolve("inner/first"), FIRST), PosixFilePermissions.fromString("rw-r-----"));
        Files.write(source.resolve("second"), SECOND);
        onefold("put", source, "backups/monday/").succeeds();
        JsonNode report = push("backups", "--expires", "7 years", "--bandwidth", "1GB/s", "--json")
                .succeeds()
                .json();
        assertThat(report.get("bytes").asLong()).isEqualTo(FIRST.length + SECOND.length);
        assertThat(push("backups/mon", "--expires=7y").succeeds().out()).contains("pushed 0 files", "had 2 already");
        release();
        Fixtures.wipe(folders.getFirst());

        JsonNode listed = tier("ls", "--json").succeeds().json();
        assertThat(listed.findValuesAsText("key")).containsExactly("monday/inner/first", "monday/second");
        assertThat(listed.findValuesAsText("expires"))
                .containsOnly(LocalDate.now(ZoneOffset.UTC).plusYears(7).toString());
        assertThat(tier("ls", "backups/monday/s").succeeds().out())
                .hasLineCount(1)
                .contains("paris  backups/monday/second");
        tier("restore", "--site", "paris", "backups/monday/second", temp.resolve("one"))
                .succeeds();
        assertThat(temp.resolve("one")).hasBinaryContent(SECOND);
        tier("restore", "--site", "paris", "backups/monday/", temp.resolve("all"))
                .succeeds();
        assertThat(temp.resolve("all/inner/first")).hasBinaryContent(FIRST);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(temp.resolve("all/inner/first"))))
                .isEqualTo("rw-r-----");
        assertThat(tier("restore", "--site", "paris", "--data", folders.getFirst())
                        .succeeds()
                        .out())
                .contains("restored 2 versions");
        assertHolds("backups/monday/inner/first", FIRST);

        tier("rm", "--site", "paris", "backups/monday/").exits(2, "--recursive");
        tier("rm", "--site", "paris", "backups/monday/inner/first").succeeds();
        assertThat(tier("gc", "--days=365", "--dry-run").succeeds().out())
                .contains("would rewrite", "1 container, at a cost of $0.0004", "3.0 MiB");
        assertThat(tier("gc", "--strategy=empty", "--json")
                        .succeeds()
                        .json()
                        .get("freedBytes")
                        .asLong())
                .isZero();
        assertThat(tier("gc", "--inside-cloud", "--json")
                        .succeeds()
                        .json()
                        .get("freedBytes")
                        .asLong())
                .isCloseTo(FIRST.length, within(20_000L));
        assertThat(tier("verify").succeeds().out()).contains("no damage");
    }

    @Test
    void aSecondEncryptedSiteSharesTheKeyAndABatchCanRunElsewhere() throws Exception {
        Path key = Files.writeString(temp.resolve("key"), "k".repeat(64));
        Secret secret = Secret.keyFile(key);
        hold(builder -> builder.encryption(secret));
        put(FIRST, "backups/a", "--key-file", key).succeeds();
        push("backups", "--key-file", key).succeeds();
        tier("ls").exits(1, "is encrypted", "--key-file");

        Path second = temp.resolve("second");
        tier("init", "--data", second, "--key-file", key).succeeds();
        tier("init", "--data", second, "--key-file", key).exits(1, "holds a store already");
        shell.run("put", Files.write(temp.resolve("a"), FIRST), "backups/a", "--data", second, "--key-file", key)
                .succeeds();
        CompletableFuture<Run> push = CompletableFuture.supplyAsync(
                () -> tier(
                        "push",
                        "--site",
                        "lyon",
                        "backups",
                        "--no-batch",
                        "--json",
                        "--data",
                        second,
                        "--key-file",
                        key),
                Thread::startVirtualThread);
        Fixtures.await(() -> push.isDone()
                || tier("batch", "--key-file", key, "--json")
                                .succeeds()
                                .json()
                                .get("readyFiles")
                                .asInt()
                        == 1);
        assertThat(push.get().succeeds().json().get("uploadedBytes").asLong()).isZero();
        tier("restore", "--site", "lyon", "backups/a", temp.resolve("back"), "--key-file", key)
                .succeeds();
        assertThat(temp.resolve("back")).hasBinaryContent(FIRST);
    }

    @Test
    void aDamagedContainerNamesItsFilesAndLeavesNoneHalfWritten() throws IOException {
        hold();
        put(FIRST, "backups/a").succeeds();
        put(FIRST, "backups/twin").succeeds();
        push("backups").succeeds();
        String container = cloud.objects()
                .list("vault", ListQuery.all().withPrefix(url.replace("s3://vault/", "") + "/data/"))
                .entries()
                .getFirst()
                .key();
        cloud.objects().put("vault", container, new ByteArrayInputStream(SECOND));
        tier("restore", "--site", "paris", "backups/a", temp.resolve("a"))
                .exits(1, container, "damaged: backups/twin, of site paris");
        assertThat(temp.resolve("a")).doesNotExist();
        assertThat(tier("verify").exits(1, "").out()).contains("damage affects 2 files");
        push("backups/a").succeeds();
        tier("restore", "--site", "paris", "backups/a", temp.resolve("a")).succeeds();
    }

    @Test
    void mistakesAreNamedAndMakeNoTier() throws IOException {
        hold();
        put(SECOND, "backups/a").succeeds();
        shell.run("tier").exits(2, "needs an action");
        shell.run("tier", "ls").exits(2, "--cloud");
        shell.run("tier", "ls", "--cloud", "vault/onefold").exits(2, "s3://BUCKET/PREFIX");
        shell.run("tier", "ls", "--cloud", url, "--endpoint", "127.0.0.1:1").exits(2, "http://");
        shell.run("tier", "ls", "--cloud", "s3://nowhere", "--endpoint", cloud.s3Url())
                .exits(1, "NoSuchBucket");
        push("backups", "--expires", "3m").exits(2, "18mo");
        push("backups", "--expires", "2001-01-01").exits(2, "has passed");
        push("backups", "--bandwidth", "10").exits(2, "unit");
        push("backups", "--bandwidth", "100Mbit").exits(2, "bytes a second");
        push("backups", "--restores-per-year", "NaN").exits(2, "--restores-per-year");
        push("backups", "--storage", "warm").exits(2, "hot, cold or mixed");
        push("backups/b").exits(1, "starts with 'b'");
        push("missing").exits(1, "missing");
        tier("push", "--site", "a/b", "backups").exits(2, "a site's name");
        tier("ls").exits(1, "there is no tier at " + url);
        shell.environment = Map.of("AWS_ACCESS_KEY_ID", "stranger", "AWS_SECRET_ACCESS_KEY", "a guess at the secret");
        assertThat(push("backups").exits(1, "InvalidAccessKeyId").err()).doesNotContain("a guess");
        shell.environment = Map.of();

        push("backups").succeeds();
        tier("restore", "--site", "lyon", "--data", temp.resolve("new")).exits(1, "site lyon has nothing");
        assertThat(temp.resolve("new")).doesNotExist();
        tier("restore", "--site", "paris", "backups/b", temp.resolve("b")).exits(1, "no backups/b");
        tier("restore", "--site", "paris", "backups/a").exits(2, "--data");
        tier("gc", "--strategy", "empty", "--days", "3").exits(2, "payback");
        assertThat(shell.run("tier", "push", "--help").succeeds().out()).contains("--bandwidth", "Example");
    }
}
