package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.dedup.SharedBatch;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.FencedException;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.Timing;
import io.onefold.tiering.internal.read.TierCheck;
import io.onefold.tiering.internal.read.TierReader;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that overlap, stall or die beside each other. */
class RaceTest extends TierTestBase {
    private static final byte[] SHARED = random(1, MIB);
    private static final Map<String, byte[]> FILES =
            Map.of("shared", SHARED, "edit", touched(SHARED, 1), "own", random(2, MIB), "long", random(3, 12 * MIB));

    /** Runs something else, once, just before a view's first request of this kind. */
    private SpyCloud overtaken(String verb, String part, Task.Work<?> other) {
        SpyCloud view = cloud.another();
        AtomicBoolean isDone = new AtomicBoolean();
        view.before = (made, name) -> {
            if (made.equals(verb) && name.contains(part) && !isDone.getAndSet(true)) {
                other.call();
            }
        };
        return view;
    }

    private Store with(String name, String... keys) throws IOException {
        Store store = store(name);
        for (String key : keys) {
            store.put(key, FILES.get(key));
        }
        return store;
    }

    @Test
    void aCollectionThatStallsAndWakesCannotCommit() throws IOException {
        Store paris = with("paris", "shared", "own");
        paris.push("");
        remove("paris", "shared");
        SpyCloud stalling = overtaken("put", "/recipe-", () -> {
            pass(Duration.ofHours(2));
            return paris.push("shared");
        });
        assertThatThrownBy(() -> gc(stalling).run()).isInstanceOf(FencedException.class);
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("paris/own", "paris/shared");
    }

    @Test
    void aCollectionThatStallsReportsNoDamageInWhatItsSuccessorHasDeleted() throws IOException {
        cloud = Buckets.forManyRequests();
        with("paris", "shared", "own").push("");
        remove("paris", "shared");
        SpyCloud stalling = overtaken("get", Ids.DATA, () -> {
            pass(Duration.ofHours(2));
            return gc(cloud).run();
        });
        assertThatThrownBy(() -> gc(stalling).run()).isInstanceOf(FencedException.class);
        assertThat(tier().manifest().read().damaged()).isEmpty();
    }

    @Test
    void aStreamOfShortJobsMakesABatchMergeTheIndexOnlyTwice() throws IOException {
        cloud = Buckets.forManyRequests();
        Store paris = with("paris", "shared", "own");
        paris.push("own");
        Store lyon = store("lyon");
        List<CompletableFuture<?>> others = new CopyOnWriteArrayList<>();
        SpyCloud view = cloud.another();
        view.before = (verb, name) -> {
            // At each merge another push comes, and gets as far as it can.
            if (verb.equals("put") && name.endsWith("/index-0") && others.size() < 5) {
                String key = "short" + others.size();
                lyon.put(key, random(others.size(), KIB));
                CompletableFuture<String> waits = new CompletableFuture<>();
                OpenTier tier = opening(cloud)
                        .telling(notice -> Optional.of(notice)
                                .filter(text -> text.startsWith("waiting"))
                                .ifPresent(waits::complete))
                        .unlock(null);
                others.add(inBackground(() -> new FolderPush(BUCKET, key, Versions.Expectation.NONE, Push.Manner.USUAL)
                        .run(tier, lyon.site)));
                CompletableFuture.anyOf(waits, others.getLast()).join();
            }
        };
        paris.push(view, "shared", Versions.Expectation.NONE, Push.Manner.USUAL);
        others.forEach(CompletableFuture::join);
        assertThat(others).as("one for each merge").hasSize(2);
        assertSame(restore("paris", "shared"), SHARED);
        assertSame(restore("lyon", "short1"), random(1, KIB));
    }

    @Test
    void aJobThatDiesInTheQueueHoldsOthersUpOnlyForItsLease() throws IOException {
        cloud = Buckets.forManyRequests();
        Store paris = with("paris", "shared", "own");
        paris.push("own");
        long until = now.get().plusSeconds(60).toEpochMilli();
        tier().manifest()
                .update(old -> old.with(
                        new Job(old.lastJob() + 1, old.lastJob() + 1, Job.Kind.OWN_BATCH, "dead", false, true, until)));
        OpenTier tier = opening(cloud)
                .telling(notice -> pass(Duration.ofSeconds(notice.startsWith("waiting") ? 10 : 0)))
                .unlock(null);
        new FolderPush(BUCKET, "", Versions.Expectation.NONE, Push.Manner.USUAL).run(tier, paris.site);
        assertThat(now.get().toEpochMilli()).isEqualTo(until);
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);
    }

    @Test
    void aSweepThatComesLateDeletesNothingNewer() throws IOException {
        Store paris = with("paris", "shared", "own");
        paris.push("");
        remove("paris", "shared");
        gc(overtaken("delete", Ids.DATA, () -> {
                    paris.push("shared");
                    remove("paris", "own");
                    gc(cloud).run();
                    return paris.push("own");
                }))
                .run();
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("paris/own", "paris/shared");
    }

    @ParameterizedTest
    @CsvSource({"get, /index-", "put, /recipe-", "put, data/", "list, data/", "put, /catalog-"})
    void aPushThatStallsWhileItsDuplicatesAreCollectedStartsAgain(String verb, String part) throws IOException {
        with("lyon", "shared").push("");
        remove("lyon", "shared");
        SpyCloud stalling = overtaken(verb, part, () -> {
            pass(Duration.ofHours(2));
            return gc(cloud).run();
        });
        assertThat(with("paris", "shared", "edit")
                        .push(stalling, "", Versions.Expectation.NONE, Push.Manner.USUAL)
                        .files())
                .isEqualTo(2);
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("paris/edit", "paris/shared");
    }

    @Test
    void aCollectionAndABatchWaitForEachOther() throws IOException {
        Store paris = with("paris", "shared", "own");
        paris.push("own");
        for (Job.Kind held : List.of(Job.Kind.OWN_BATCH, Job.Kind.COLLECTION)) {
            CompletableFuture<String> waits = new CompletableFuture<>();
            OpenTier waiting = opening(cloud)
                    .telling(notice -> Optional.of(notice)
                            .filter(text -> text.startsWith("waiting"))
                            .ifPresent(waits::complete))
                    .unlock(null);
            try (Lease lease = Jobs.begin(tier(), held, "")) {
                CompletableFuture<?> other = inBackground(() -> held == Job.Kind.COLLECTION
                        ? new FolderPush(BUCKET, "", Versions.Expectation.NONE, Push.Manner.USUAL)
                                .run(waiting, paris.site)
                        : new BatchGc(waiting, RewritePolicy.Strategy.EMPTY, 0, false).run());
                CompletableFuture.anyOf(waits, other).join();
                assertThat(other).isNotDone();
                assertSame(restore("paris", "own"), FILES.get("own"));
                lease.end(UnaryOperator.identity());
                Task.await(other);
            }
        }
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);
    }

    @Test
    void aLeaseIsRenewedWhileItsJobRuns() throws IOException {
        with("paris", "own").push("");
        OpenTier tier = new Opening(
                        cloud,
                        engine,
                        new Timing(now::get, Duration.ofMillis(60), Duration.ZERO, Duration.ZERO),
                        notice -> {})
                .unlock(null);
        try (Lease lease = Jobs.begin(tier, Job.Kind.COLLECTION, "")) {
            pass(Duration.ofHours(1));
            while (tier.manifest().read().jobs().getFirst().untilMillis()
                    < now.get().toEpochMilli()) {
                Threads.sleep(Duration.ofMillis(10));
            }
            Jobs.endAbandoned(tier, job -> false);
            assertThat(lease.end(UnaryOperator.identity()).jobs()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"put, data/", "put, /catalog-"})
    void twoPushesAtOnceBothCommitAndACollectionKeepsOneCopy(String verb, String part) throws IOException {
        Store lyon = with("lyon", "shared", "own");
        with("paris", "shared", "edit")
                .push(overtaken(verb, part, () -> lyon.push("")), "", Versions.Expectation.NONE, Push.Manner.USUAL);
        assertThat(assertReadyFilesRestore(FILES)).hasSize(4);
        assertThat(cloud.bytes(Ids.DATA)).isGreaterThan(3 * MIB);
        gc(cloud).run();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(4);
        assertThat(cloud.bytes(Ids.DATA)).isLessThan(MIB * 22 / 10);
    }

    @Test
    void aRestoreGoesOnWhileACollectionMovesItsBlocks() throws IOException {
        with("paris", "long", "own").push("");
        OpenTier tier = tier();
        InputStream in = new TierReader(tier, null)
                .readPlain(Selection.of("paris", BUCKET, "long").require(tier, ""));
        byte[] start = in.readNBytes(100);
        List<String> before = cloud.names(Ids.DATA);
        remove("paris", "own");
        gc(cloud).run();
        assertThat(cloud.names(Ids.DATA)).doesNotContainAnyElementsOf(before);
        assertSame(join(start, in.readAllBytes()), FILES.get("long"));
    }

    /** Either may be given the blocks that both have, since the order is that of their blinded names. */
    @ParameterizedTest
    @CsvSource({"paris, lyon", "lyon, paris"})
    void aSiteThatDiesInASharedBatchBreaksNoOthersFile(String deadName, String liveName) throws IOException {
        Push.Manner elsewhere = new Push.Manner(false, 0);
        SpyCloud dying = cloud.another();
        dying.after = (verb, name) -> dying.requestsToLive = name.endsWith(Shipment.OFFERED) ? 0 : dying.requestsToLive;
        Store dead = with(deadName, "shared", "own");
        assertThatThrownBy(() -> dead.push(dying, "", Versions.Expectation.NONE, elsewhere))
                .isInstanceOf(SpyCloud.Crash.class);

        Store live = with(liveName, "shared", "edit");
        CompletableFuture<Push.Report> push =
                inBackground(() -> live.push(cloud.another(), "", Versions.Expectation.NONE, elsewhere));
        while (cloud.names(Ids.INBOX).stream()
                        .filter(name -> name.endsWith(Shipment.OFFERED))
                        .count()
                < 2) {
            Threads.sleep(Duration.ofMillis(10));
        }
        // Its patience runs out as soon as the live site has uploaded.
        SpyCloud ofTheRunner = cloud.another();
        ofTheRunner.after = (verb, name) -> pass(Duration.ofMinutes(
                verb.equals("list")
                                && name.startsWith(Ids.DATA)
                                && !cloud.names(name).isEmpty()
                        ? 6
                        : 0));
        assertThat(new SharedBatch(opening(ofTheRunner).unlock(null)).run().waitingShipments())
                .isEqualTo(1);
        assertThat(Task.await(push).files()).isEqualTo(2);
        assertThat(assertReadyFilesRestore(FILES)).containsExactly(liveName + "/edit", liveName + "/shared");

        pass(Duration.ofDays(8));
        gc(cloud).run();
        assertThat(cloud.names(Ids.INBOX)).isEmpty();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);
    }

    @Test
    void aSlowSiteInASharedBatchIsWaitedFor() throws IOException {
        cloud = Buckets.forManyRequests();
        Store paris = with("paris", "own");
        CompletableFuture<Boolean> hasWaitedLong = new CompletableFuture<>();
        SpyCloud slow = cloud.another();
        slow.before = (verb, name) -> {
            if (verb.equals("put") && name.startsWith(Ids.DATA)) {
                hasWaitedLong.join();
            }
        };
        Timing hasty = new Timing(now::get, Duration.ofHours(1), Duration.ofMillis(10), Duration.ofMillis(30));
        OpenTier ofTheSite = new Opening(slow, engine, hasty, notice -> {})
                .join(paris.site.engine().identity(), tariffs);
        CompletableFuture<Push.Report> push =
                inBackground(() -> new FolderPush(BUCKET, "", Versions.Expectation.NONE, new Push.Manner(false, 0))
                        .run(ofTheSite, paris.site));
        while (!push.isDone() && cloud.names(Ids.INBOX).stream().noneMatch(name -> name.endsWith(Shipment.OFFERED))) {
            Threads.sleep(Duration.ofMillis(10));
        }

        // The runner's patience runs out once, after a beat. The container arrives only if it then looks again.
        AtomicBoolean hasRunOut = new AtomicBoolean();
        SpyCloud ofTheRunner = cloud.another();
        ofTheRunner.after = (verb, name) -> {
            if (name.equals(Ids.containersOf(1)) && !cloud.names(Ids.pulses(1)).isEmpty()) {
                if (hasRunOut.getAndSet(true)) {
                    hasWaitedLong.complete(true);
                } else {
                    pass(Duration.ofMinutes(6));
                }
            }
        };
        assertThat(new SharedBatch(opening(ofTheRunner).unlock(null)).run().readyFiles())
                .isEqualTo(1);
        assertThat(Task.await(push).files()).isEqualTo(1);
    }

    @Test
    void ofTwoDeltasACollectionKeepsTheOneWhoseBaseIsSound() throws IOException {
        cloud = Buckets.forManyRequests();
        Store paris = store("paris").put("base", touched(SHARED, 1)).put("shared", SHARED);
        Store lyon = store("lyon").put("base", touched(SHARED, 2)).put("shared", SHARED);
        lyon.push("base");
        List<String> ofLyonsBase = cloud.names(Ids.DATA);
        paris.push("base");
        paris.push(
                overtaken("put", Ids.DATA, () -> lyon.push("shared")),
                "shared",
                Versions.Expectation.NONE,
                Push.Manner.USUAL);
        cloud.delete(ofLyonsBase);
        assertThat(new TierCheck(tier()).verify().affected())
                .extracting(TierCheck.Affected::site)
                .containsExactly("lyon", "lyon");

        gc(cloud).run();
        assertSame(restore("paris", "shared"), SHARED);
        assertSame(restore("lyon", "shared"), SHARED);
    }

    @Test
    void aSlowLookAtTheManifestDoesNotHideAFileThatALaterOneSaw() throws IOException {
        cloud = Buckets.forManyRequests();
        Store paris = with("paris", "shared", "own");
        paris.push("own");
        SpyCloud view = cloud.another();
        OpenTier tier = opening(view).unlock(null);
        Selection.of("paris", BUCKET, "own").require(tier, "");
        view.after = (verb, name) -> {
            view.after = (later, other) -> {};
            paris.push("shared");
            tier.files().refresh();
        };
        tier.files().refresh();
        assertThat(tier.files()
                        .find(Selection.of("paris", BUCKET, "shared")
                                .require(tier(), "")
                                .name()))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"replace, manifest", "put, /catalog-"})
    void aFileThatAPushRenewsWhileItIsBeingRemovedAsExpiredStays(String verb, String part) throws IOException {
        Store paris = with("paris", "shared", "own");
        paris.push(cloud, "", expecting(1, 1), Push.Manner.USUAL);
        paris.put("edit", FILES.get("edit")).push("edit");
        pass(Duration.ofDays(3));
        SpyCloud view = overtaken(verb, part, () -> paris.push(cloud, "own", expecting(100, 1), Push.Manner.USUAL));

        Removal.Report report = new Removal(Selection.of("paris", BUCKET, ""), "", true, false, false)
                .run(opening(view).unlock(null), kept -> {});

        assertThat(report.files()).isEqualTo(1);
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("paris/edit", "paris/own");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aCollectionDropsNoCopyForOneThatIsMissingOrCutShort(boolean isMissing) throws IOException {
        Store lyon = with("lyon", "shared");
        with("paris", "shared")
                .push(
                        overtaken("put", Ids.DATA, () -> lyon.push("")),
                        "",
                        Versions.Expectation.NONE,
                        Push.Manner.USUAL);
        if (isMissing) {
            cloud.delete(List.of(cloud.names(Ids.DATA).getLast()));
        } else {
            cloud.overwrite(cloud.names(Ids.DATA).getLast(), Bytes.EMPTY);
        }

        assertThat(gc(cloud).run().damagedContainers()).isEmpty();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);

        cloud.delete(cloud.names(Ids.DATA));
        assertThat(gc(cloud).run().damagedContainers()).hasSize(1);
    }

    @Test
    void aCollectionStartsAgainIfAReaderMeetsDamageInTheCopyThatItChose() throws IOException {
        cloud = Buckets.forManyRequests();
        Store lyon = with("lyon", "shared");
        with("paris", "shared")
                .push(
                        overtaken("put", Ids.DATA, () -> lyon.push("")),
                        "",
                        Versions.Expectation.NONE,
                        Push.Manner.USUAL);
        cloud.overwrite(cloud.names(Ids.DATA).getLast(), Bytes.EMPTY);

        gc(overtaken(
                        "put",
                        "/recipe-",
                        () -> assertThatThrownBy(() -> restore("lyon", "shared"))
                                .hasMessageContaining("is damaged")))
                .run();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);
    }
}
