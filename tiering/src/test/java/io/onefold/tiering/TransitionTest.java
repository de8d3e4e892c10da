package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;

import io.onefold.core.CorruptDataException;
import io.onefold.core.Session;
import io.onefold.core.internal.work.Task;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Deletion;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Transition;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.TierLink;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudException;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.Timing;
import io.onefold.tiering.internal.life.Mover;
import io.onefold.tiering.internal.life.StoreTier;
import io.onefold.tiering.internal.read.TierCheck;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransitionTest extends TierTestBase {
    private static final CloudAddress ADDRESS = new CloudAddress("vault", "", "");
    private static final LifecycleRule AFTER_A_WEEK =
            LifecycleRule.named("cool").withTransitions(List.of(Transition.afterDays(7, "GLACIER_IR")));
    private static final byte[] CONTENT = random(1, 4 * MIB);
    private static final byte[] SHORT = random(6, 200 * KIB);

    private Store paris;
    private StoreTier link;

    @BeforeEach
    void attach() throws IOException {
        paris = store("paris");
        linkThrough(cloud).attach(ADDRESS, "paris", tariffs);
        rules(AFTER_A_WEEK);
    }

    private StoreTier linkThrough(Cloud view) {
        link = StoreTier.link(paris.engine, paris.objects, address -> opening(view));
        return link;
    }

    private void rules(LifecycleRule... rules) throws IOException {
        paris.objects.configure(BUCKET, settings -> settings.withLifecycle(List.of(rules)));
    }

    private Mover.Report moveAfter(int days) throws IOException {
        pass(Duration.ofDays(days));
        Mover.Report report = link.move(Push.Manner.USUAL);
        paris.collect();
        return report;
    }

    private List<TierFile> filesInTier() throws IOException {
        List<TierFile> files = new ArrayList<>();
        Selection.ALL.forEach(tier(), files::add);
        return files;
    }

    private long localBytes() throws IOException {
        return paris.engine.stats().uniqueBytes();
    }

    @Test
    void dataMovesWhenItIsDueAndStillReadsDownloadingOnlyWhatIsNotLocal() throws IOException {
        paris.put("old", CONTENT).put("small", random(2, 100 * KIB));
        ObjectInfo before = paris.objects.head(BUCKET, "old");
        assertThat(moveAfter(6).moved()).isZero();
        assertThat(moveAfter(2).moved()).isEqualTo(1);
        assertThat(localBytes()).isLessThan(200 * KIB);
        ObjectInfo after = paris.objects.head(BUCKET, "old");
        assertThat(List.of(after.storageClass(), after.isLocal(), after.etag(), after.lastModified()))
                .isEqualTo(List.of("GLACIER_IR", false, before.etag(), before.lastModified()));
        assertThat(paris.objects.verify("", "", damage -> assertThat(damage).isNull()))
                .isEqualTo(2);

        try (OpenObject object = paris.objects.get(BUCKET, "old")) {
            assertSame(object.read(2 * MIB, 10).readAllBytes(), Arrays.copyOfRange(CONTENT, 2 * MIB, 2 * MIB + 10));
        }
        assertThat(cloud.containerBytesRead.sumThenReset()).isBetween(1L, (long) MIB);

        paris.put("most of it", Arrays.copyOf(CONTENT, 3 * MIB));
        linkThrough(cloud);
        assertSame(paris.get("old"), CONTENT);
        assertThat(cloud.containerBytesRead.sum()).isBetween((long) MIB, 2L * MIB);
    }

    @Test
    void eachCopyHasItsOwnReferenceWhichOnlyItsDeletionReleases() throws IOException {
        paris.put("old", CONTENT);
        moveAfter(8);
        try (OpenObject source = paris.objects.get(BUCKET, "old")) {
            assertThat(paris.objects
                            .copy(source, BUCKET, "copy", WriteOptions.defaults())
                            .isLocal())
                    .isTrue();
        }
        assertThat(moveAfter(8).uploadedBytes()).isZero();
        assertThat(new Removal(Selection.of("paris", BUCKET, ""), "", false, false, false)
                        .run(tier(), kept -> {})
                        .kept())
                .isEqualTo(2);

        paris.put("old", random(2, KIB));
        assertThat(moveAfter(0).released()).isEqualTo(1);
        gc(cloud).run();
        assertSame(paris.get("copy"), CONTENT);

        paris.objects.deleteAll(BUCKET, List.of("old", "copy"));
        paris.objects.deleteBucket(BUCKET);
        assertThat(moveAfter(0).released()).isEqualTo(1);
        gc(cloud).run();
        assertThat(cloud.names(Ids.DATA)).isEmpty();
    }

    @Test
    void aRestoreBringsTheDataBackForATime() throws IOException {
        paris.put("old", CONTENT);
        assertThatThrownBy(() -> paris.objects.restore(BUCKET, "old", "", 2))
                .hasMessageContaining("nothing to restore");
        moveAfter(8);
        paris.objects.restore(BUCKET, "old", "", 2);
        assertThatThrownBy(() -> paris.objects.restore(BUCKET, "old", "", 2))
                .hasMessageContaining("being restored already");
        link.settleRestores();
        assertThat(paris.objects.restore(BUCKET, "old", "", 5).isLocal()).isTrue();

        assertThat(moveAfter(4).moved()).isZero();
        link.settleRestores();
        assertThat(link.hasDueRestores()).isFalse();
        long requests = cloud.requests.get();
        assertSame(paris.get("old"), CONTENT);
        assertThat(cloud.requests).hasValue(requests);

        pass(Duration.ofDays(2));
        link.settleRestores();
        paris.collect();
        assertThat(paris.objects.head(BUCKET, "old").restoredUntil()).isEmpty();
        assertThat(localBytes()).isZero();
        assertSame(paris.get("old"), CONTENT);
    }

    @Test
    void noncurrentVersionsMoveByTheirOwnRulesAndKeepTheirLocks() throws IOException {
        paris.objects.configure(
                BUCKET, settings -> settings.withVersioning(Versioning.ENABLED).withObjectLock());
        rules(LifecycleRule.named("history")
                .withLargerThan(0)
                .withNoncurrentDays(100, 0)
                .withTransitions(List.of(
                        Transition.ofNoncurrent(1, 1, "STANDARD_IA"), Transition.ofNoncurrent(30, 0, "GLACIER"))));
        paris.put("a", random(0, KIB));
        String oldest = paris.objects
                .configure(BUCKET, "a", "", info -> info.settings().withLegalHold(true))
                .versionId();
        paris.put("a", random(1, KIB)).put("a", random(2, KIB));
        Task.Work<List<String>> classes =
                () -> paris.objects.listVersions(BUCKET, ListQuery.all(), "").entries().stream()
                        .map(version -> version.info().storageClass())
                        .toList();
        moveAfter(2);
        assertThat(classes.call()).containsExactly("STANDARD", "STANDARD", "STANDARD_IA");
        assertThat(filesInTier().getFirst().need().daysLeft(Timing.dayOf(now.get())))
                .isEqualTo(99);
        moveAfter(30);
        assertThat(classes.call()).containsExactly("STANDARD", "GLACIER", "GLACIER");

        pass(Duration.ofDays(100));
        assertThat(paris.objects.expire()).isEqualTo(1);
        assertThat(moveAfter(0).released()).isEqualTo(1);
        paris.objects.delete(
                BUCKET, Deletion.of("a", paris.objects.head(BUCKET, "a").versionId()));
        assertThat(paris.objects.head(BUCKET, "a").versionId()).isEqualTo(oldest);
        assertSame(paris.get("a"), random(0, KIB));
    }

    @Test
    void tagsGoBeforeWhatTheRulesExpect() throws IOException {
        rules(AFTER_A_WEEK.withExpiryDays(50));
        paris.put("plain", CONTENT).put("tagged", CONTENT).put("typo", CONTENT);
        paris.objects.configure(
                BUCKET,
                "tagged",
                "",
                info -> info.settings()
                        .withTags(Map.of(Versions.EXPIRY_TAG, "2100-01-01", Versions.RESTORES_TAG, "365.25")));
        paris.objects.configure(
                BUCKET,
                "typo",
                "",
                info -> info.settings().withTags(Map.of(Versions.EXPIRY_TAG, "soon", Versions.RESTORES_TAG, "NaN")));
        Need byTheRules = new Need(Timing.dayOf(now.get()) + 51, (float) (4 / 365.25), 1);
        moveAfter(8);
        assertThat(filesInTier())
                .extracting(TierFile::need)
                .containsExactly(
                        byTheRules, new Need((int) LocalDate.of(2100, 1, 1).toEpochDay(), 1, 1), byTheRules);
    }

    @Test
    void aVersionThatIsReplacedOnItsWayLeavesNothingBehind() throws IOException {
        paris.put("a", CONTENT);
        cloud.after = (verb, name) -> {
            if (verb.equals("put") && name.startsWith(Ids.DATA)) {
                paris.put("a", random(2, MIB));
            }
        };
        assertThat(moveAfter(8).moved()).isZero();
        assertSame(paris.get("a"), random(2, MIB));
        assertThat(filesInTier()).isEmpty();
    }

    @Test
    void aPassMayDieAfterAnyRequest() throws IOException {
        byte[] content = random(1, 130 * KIB);
        paris.put("0", content);
        moveAfter(8);
        cloud = cloud.copy();
        boolean crashed = true;
        for (int requests = 1; crashed; requests++) {
            paris.put("" + requests, content).objects.delete(BUCKET, "" + (requests - 1));
            pass(Duration.ofDays(8));
            SpyCloud dying = cloud.another();
            dying.requestsToLive = requests;
            crashed = catchThrowable(() -> linkThrough(dying).move(Push.Manner.USUAL)) instanceof SpyCloud.Crash;
            linkThrough(cloud);
            assertSame(paris.get("" + requests), content);
            pass(Duration.ofHours(2));
            link.move(Push.Manner.USUAL);
            assertThat(paris.objects.head(BUCKET, "" + requests).isLocal()).isFalse();
            assertThat(filesInTier()).extracting(file -> file.name().key()).containsExactly("" + requests);
            assertThat(crashed || requests > 30).isTrue();
        }
    }

    @Test
    void aStoreKeepsItsTierOnceItHasMovedData() throws IOException {
        assertThatThrownBy(() -> store("lyon")
                        .objects
                        .configure(BUCKET, settings -> settings.withLifecycle(List.of(AFTER_A_WEEK))))
                .hasMessageContaining("no cloud tier");
        paris.put("a", CONTENT);
        moveAfter(8);
        CloudAddress elsewhere = new CloudAddress("another", "", "");
        assertThatThrownBy(() -> link.attach(ADDRESS, "lyon", tariffs)).hasMessageContaining("as site paris");
        assertThatThrownBy(() -> linkThrough(Buckets.fresh()).attach(elsewhere, "paris", tariffs))
                .hasMessageContaining("cannot take another tier");
        linkThrough(cloud.copy()).attach(elsewhere, "paris", tariffs);
        assertSame(paris.get("a"), CONTENT);
    }

    @Test
    void nothingLetsGoIntoATierThatTheStoreHasJustLeft() throws IOException {
        paris.put("a", SHORT);
        SpyCloud next = Buckets.forManyRequests();
        CloudAddress elsewhere = new CloudAddress("another", "", "");
        Function<CloudAddress, Opening> connector = address -> opening(address.equals(elsewhere) ? next : cloud);
        StoreTier ofAnotherNode = StoreTier.link(paris.engine, paris.objects, connector);
        link = StoreTier.link(paris.engine, paris.objects, connector);
        cloud.before = (verb, name) -> {
            if (verb.equals("list")) {
                ofAnotherNode.attach(elsewhere, "paris", tariffs);
            }
        };

        assertThatThrownBy(() -> moveAfter(8)).hasMessageContaining("another tier during this pass");
        assertThat(moveAfter(0).moved()).isEqualTo(1);
        assertSame(paris.get("a"), SHORT);
    }

    @Test
    void nothingLetsGoWhileAnotherTierIsBeingChecked() throws IOException {
        paris.put("a", SHORT);
        SpyCloud next = Buckets.forManyRequests();
        CloudAddress elsewhere = new CloudAddress("another", "", "");
        StoreTier ofAnotherNode = StoreTier.link(paris.engine, paris.objects, address -> opening(next));
        link = linkThrough(cloud);
        List<Throwable> passes = new ArrayList<>();
        // The new tier is written to once the check for moved versions has found none.
        next.before = (verb, name) -> {
            if (!verb.equals("get") && !verb.equals("list") && passes.isEmpty()) {
                passes.add(catchThrowable(() -> moveAfter(8)));
            }
        };

        ofAnotherNode.attach(elsewhere, "paris", tariffs);

        assertThat(passes).singleElement(THROWABLE).hasMessageContaining("is being given another tier");
        link = linkThrough(next);
        assertSame(paris.get("a"), SHORT);
        assertThat(moveAfter(0).moved()).isEqualTo(1);
        assertSame(paris.get("a"), SHORT);
    }

    @Test
    void movesGoOnAfterAnotherTierWasRefused() throws IOException {
        paris.put("a", SHORT);
        moveAfter(8);
        StoreTier ofAnotherNode = linkThrough(Buckets.forManyRequests());
        assertThatThrownBy(() -> ofAnotherNode.attach(new CloudAddress("another", "", ""), "paris", tariffs))
                .hasMessageContaining("cannot take another tier");

        link = linkThrough(cloud);
        paris.put("b", SHORT);
        assertThat(moveAfter(8).moved()).isEqualTo(1);
    }

    @Test
    void aBucketWithTransitionsCanBeChangedWhereTheTierIsNotAtHand() throws IOException {
        paris.objects.link(TierLink.NONE);

        assertThat(paris.objects
                        .configure(BUCKET, settings -> settings.withVersioning(Versioning.ENABLED))
                        .lifecycle())
                .hasSize(1);
        assertThatThrownBy(() -> rules(AFTER_A_WEEK.withPrefix("new/"))).hasMessageContaining("no cloud tier");
    }

    @Test
    void aVersionThatIsPushedAfterItHasMovedOutlivesItsDeletion() throws IOException {
        paris.put("a", SHORT);
        moveAfter(8);
        gc(cloud).run();
        paris.objects.configure(BUCKET, "a", "", info -> info.settings().withTags(Map.of("set", "later")));
        Push.Report report = paris.push("");
        assertThat(List.of(report.files(), report.bytes(), report.uploadedBytes()))
                .containsExactly(1L, (long) SHORT.length, 0L);
        assertThat(paris.push("").present()).isEqualTo(1);

        paris.objects.delete(BUCKET, "a");
        assertThat(moveAfter(0).released()).isEqualTo(1);
        gc(cloud).run();
        assertSame(restore("paris", "a"), SHORT);
        assertThat(filesInTier().getFirst().info().settings().tags()).containsEntry("set", "later");
    }

    @Test
    void aPushToAnotherTierFailsTheVersionsThatHaveMoved() throws IOException {
        paris.put("a", SHORT);
        moveAfter(8);
        Push.Report report = paris.put("b", random(2, KIB))
                .push(Buckets.forManyRequests(), "", Versions.Expectation.NONE, Push.Manner.USUAL);
        assertThat(List.of(report.files(), report.present())).containsExactly(1L, 0L);
        assertThat(report.failures()).singleElement().asString().startsWith("backups/a: its data has moved");
    }

    @Test
    void dataThatIsStoredAgainAfterAReadHasMetDamageDoesNotMoveIntoThatDamage() throws IOException {
        paris.put("a", SHORT);
        moveAfter(8);
        cloud.delete(cloud.names(Ids.DATA));
        assertThatThrownBy(() -> paris.get("a")).isInstanceOf(CorruptDataException.class);

        linkThrough(cloud);
        paris.put("again", SHORT);
        assertThat(moveAfter(8).moved()).isEqualTo(1);
        assertSame(paris.get("again"), SHORT);
    }

    @Test
    void damageThatIsFoundDuringABatchIsHealedBeforeAVersionLetsGo() throws IOException {
        paris.put("a", SHORT).push("");
        cloud.delete(cloud.names(Ids.DATA));
        OpenTier elsewhere = opening(cloud.another()).unlock(null);
        cloud.after = (verb, name) -> {
            if (name.endsWith("/plan")) {
                new TierCheck(elsewhere).verify();
            }
        };
        assertThat(moveAfter(8).moved()).isEqualTo(1);
        assertSame(paris.get("a"), SHORT);
    }

    @Test
    void aVersionThatASalvageHasRenamedIsStillReadAndReleased() throws IOException {
        paris.objects.createBucket("archive");
        paris.objects.put("archive", "key", new ByteArrayInputStream(random(2, KIB)));
        new FolderPush("archive", "", Versions.Expectation.NONE, Push.Manner.USUAL).run(tier(), paris.site);
        paris.put("before", random(3, KIB))
                .put("key", random(4, KIB))
                .put("later", random(5, KIB))
                .push("");
        paris.put("key", SHORT);
        moveAfter(8);

        // As a salvage writes it if the bucket's name is lost and the key has two null versions.
        paris.objects.createBucket(
                "lost-1", Users.FIRST, BucketSettings.defaults().withVersioning(Versioning.ENABLED));
        try (Session session = paris.engine.session()) {
            ObjectEntry moved = paris.objects
                    .transfers()
                    .export(session, BUCKET, (ObjectEntry.Summary) paris.objects.head(BUCKET, "key"))
                    .orElseThrow();
            paris.objects.transfers().adopt("lost-1", moved.withSequence(1), blob -> InputStream.nullInputStream());
        }
        try (OpenObject renamed = paris.objects.get("lost-1", "key")) {
            assertSame(renamed.read().readAllBytes(), SHORT);
            paris.objects.delete("lost-1", Deletion.of("key", renamed.info().versionId()));
        }
        link.move(Push.Manner.USUAL);
        assertThat(filesInTier())
                .hasSize(4)
                .allMatch(file -> file.name().reference().isEmpty());
    }

    @Test
    void aNodeThatStillReadsTheOldTierTurnsToItsCopyWhenThatFails() throws IOException {
        paris.put("a", SHORT).put("b", CONTENT);
        moveAfter(8);
        SpyCloud copy = cloud.copy();
        CloudAddress elsewhere = new CloudAddress("another", "", "");
        Function<CloudAddress, Opening> connector = address -> opening(address.equals(elsewhere) ? copy : cloud);
        StoreTier ofAnotherNode = StoreTier.link(paris.engine, paris.objects, connector);
        StoreTier.link(paris.engine, paris.objects, connector);
        assertSame(paris.get("a"), SHORT);

        ofAnotherNode.attach(elsewhere, "paris", tariffs);
        cloud.delete(cloud.names(""));
        assertSame(paris.get("b"), CONTENT);
    }

    @Test
    void aRestoreThatWasAskedForBeforeARestartIsDoneAfterIt() throws IOException {
        paris.put("a", SHORT);
        moveAfter(8);
        paris.objects.restore(BUCKET, "a", "", 1);
        linkThrough(cloud).settleRestores();
        assertThat(paris.objects.head(BUCKET, "a").isLocal()).isTrue();
        pass(Duration.ofDays(3));
        assertThat(link.hasDueRestores()).isTrue();
    }

    @Test
    void aRestoreThatKeepsFailingHoldsUpNoOther() throws IOException {
        paris.put("refused", random(2, SHORT.length));
        moveAfter(8);
        List<String> refused = cloud.names(Ids.DATA);
        paris.put("a", SHORT);
        moveAfter(8);
        cloud.before = (verb, name) -> {
            if (refused.contains(name)) {
                throw new CloudException("InvalidObjectState", new IOException());
            }
        };
        for (String key : List.of("refused", "a")) {
            paris.objects.restore(BUCKET, key, "", 1);
            pass(Duration.ofSeconds(1));
        }
        assertThatThrownBy(link::settleRestores).isInstanceOf(CloudException.class);
        link.settleRestores();
        assertThat(paris.objects.head(BUCKET, "a").isLocal()).isTrue();

        cloud.before = (verb, name) -> {};
        pass(Duration.ofMinutes(1));
        link.settleRestores();
        assertThat(paris.objects.head(BUCKET, "refused").isLocal()).isTrue();
    }

    @Test
    void aTrickleOfDeletionsDoesNotKeepAPassFromEnding() throws IOException {
        for (int key = 0; key < 4; key++) {
            paris.put("" + key, SHORT);
        }
        moveAfter(8);
        paris.objects.delete(BUCKET, "0");
        AtomicInteger deleted = new AtomicInteger();
        cloud.after = (verb, name) -> {
            if (verb.equals("put") && name.contains("/catalog-")) {
                paris.objects.delete(BUCKET, "" + deleted.incrementAndGet());
            }
        };
        assertThat(link.move(Push.Manner.USUAL).released()).isEqualTo(2);
        assertThat(link.move(Push.Manner.USUAL).released()).isEqualTo(2);
    }

    @Test
    void aCopyOfTheTierThatIsOutOfDateIsTakenOnlyIfTheOriginalIsGone() throws IOException {
        paris.put("early", SHORT);
        moveAfter(8);
        SpyCloud copy = cloud.copy();
        paris.put("late", SHORT);
        moveAfter(8);
        CloudAddress elsewhere = new CloudAddress("another", "", "");
        link = StoreTier.link(
                paris.engine, paris.objects, address -> opening(address.equals(elsewhere) ? copy : cloud));
        assertThatThrownBy(() -> link.attach(elsewhere, "paris", tariffs)).hasMessageContaining("lacks backups/late");
        assertSame(paris.get("late"), SHORT);

        cloud.delete(cloud.names(""));
        link.attach(elsewhere, "paris", tariffs);
        assertSame(paris.get("early"), SHORT);
    }
}
