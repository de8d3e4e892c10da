package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.onefold.core.internal.work.Task;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.dedup.SharedBatch;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each job dies after each of its requests in turn. All ready files must restore, and the next run must finish. */
class CrashTest extends TierTestBase {
    private static final byte[] OLD = random(1, 300 * KIB);
    private static final Map<String, byte[]> FILES = Map.of(
            "old",
            OLD,
            "new/edit",
            touched(OLD, 1),
            "new/more",
            join(random(2, 200 * KIB), OLD),
            "other",
            random(3, 200 * KIB));

    private interface Run {
        void on(SpyCloud view) throws IOException;
    }

    @BeforeEach
    void useTwoBuckets() {
        engine = new LocalEngine(1, 12, 4 * KIB);
        cloud = Buckets.forManyRequests();
    }

    private Store filled(String name) throws IOException {
        Store store = store(name);
        for (String key : List.of("old", "new/edit", "new/more", "other")) {
            store.put(key, FILES.get(key));
        }
        return store;
    }

    /** Returns how many requests a whole run takes. */
    private long crashEverywhere(Run job, Set<String> stayReady, Run next, Set<String> inTheEnd) throws IOException {
        SpyCloud start = cloud;
        for (long requests = 1; ; requests++) {
            cloud = start.copy();
            SpyCloud dying = cloud.another();
            dying.requestsToLive = requests;
            try {
                job.on(dying);
                return requests;
            } catch (SpyCloud.Crash expected) {
                assertThat(assertReadyFilesRestore(FILES))
                        .as("after request %d", requests)
                        .containsAll(stayReady);
            }
            next.on(cloud);
            assertThat(assertReadyFilesRestore(FILES))
                    .as("after request %d", requests)
                    .isEqualTo(inTheEnd);
            assertThat(tier().manifest().read().jobs()).isEmpty();
        }
    }

    @Test
    void aFirstPush() throws IOException {
        Store paris = filled("paris");
        Run push = view -> paris.push(view, "old", Versions.Expectation.NONE, Push.Manner.USUAL);
        assertThat(crashEverywhere(push, Set.of(), push, Set.of("paris/old"))).isGreaterThan(30);
    }

    @Test
    void aPushThatSharesBlocksAndIsResumedAtOnce() throws IOException {
        filled("lyon").push("old");
        Store paris = filled("paris");
        Run push = view -> paris.push(view, "new/", Versions.Expectation.NONE, Push.Manner.USUAL);
        Run resume = view -> {
            boolean wasUploaded = cloud.names(Ids.DATA).size() > 1;
            assertThat(paris.push("new/").containers()).isEqualTo(wasUploaded ? 0 : 1);
        };
        assertThat(crashEverywhere(
                        push, Set.of("lyon/old"), resume, Set.of("lyon/old", "paris/new/edit", "paris/new/more")))
                .isGreaterThan(30);
    }

    @Test
    void aCollection() throws IOException {
        filled("paris").push("");
        remove("paris", "old");
        remove("paris", "other");
        Set<String> live = Set.of("paris/new/edit", "paris/new/more");
        Run next = view -> {
            pass(Duration.ofHours(2));
            assertThat(gc(view).run().storedBytes())
                    .isEqualTo(cloud.bytes(Ids.DATA))
                    .isLessThan(650 * KIB);
            assertThat(cloud.names(Ids.METADATA).stream()
                            .map(Ids::jobOfMetadata)
                            .distinct())
                    .hasSize(1);
        };
        assertThat(crashEverywhere(view -> gc(view).run(), live, next, live)).isGreaterThan(20);
    }

    @Test
    void tombstones() throws IOException {
        filled("paris").push("");
        Run removal = view -> {
            pass(Duration.ofHours(2));
            OpenTier tier = opening(view).unlock(null);
            Jobs.endAbandoned(tier, job -> false);
            new Removal(Selection.of("paris", BUCKET, "new/"), "", false, false, false).run(tier, kept -> {});
        };
        Set<String> live = Set.of("paris/old", "paris/other");
        assertThat(crashEverywhere(removal, live, removal, live)).isGreaterThan(10);
    }

    @Test
    void aSharedBatch() throws IOException {
        Store paris = filled("paris");
        paris.push("old");
        SpyCloud start = cloud;
        boolean crashed = true;
        for (long requests = 1; crashed; requests++) {
            cloud = start.copy();
            SpyCloud ofTheSite = cloud.another();
            CompletableFuture<Boolean> offered = new CompletableFuture<>();
            ofTheSite.after = (verb, name) -> Optional.of(name)
                    .filter(head -> head.endsWith(Shipment.OFFERED))
                    .ifPresent(head -> offered.complete(true));
            CompletableFuture<Push.Report> push = inBackground(
                    () -> paris.push(ofTheSite, "new/", Versions.Expectation.NONE, new Push.Manner(false, 0)));
            offered.join();
            SpyCloud dying = cloud.another();
            // Its looks at the containers would otherwise use up its requests.
            dying.before = (verb, name) -> {
                while (verb.equals("list")
                        && name.startsWith(Ids.DATA)
                        && cloud.names(name).isEmpty()) {
                    Threads.sleep(Duration.ofMillis(5));
                }
            };
            dying.requestsToLive = requests;
            crashed =
                    catchThrowable(() -> new SharedBatch(opening(dying).unlock(null)).run()) instanceof SpyCloud.Crash;
            assertThat(assertReadyFilesRestore(FILES)).contains("paris/old");
            pass(Duration.ofHours(2));
            while (!push.isDone()) {
                new SharedBatch(tier()).run();
            }
            assertThat(Task.await(push).files()).isEqualTo(2);
            assertThat(assertReadyFilesRestore(FILES)).hasSize(3);
            assertThat(crashed || requests > 20).isTrue();
        }
    }
}
