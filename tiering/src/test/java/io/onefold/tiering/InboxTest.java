package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.dedup.SharedBatch;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InboxTest extends TierTestBase {
    private static final Map<String, byte[]> FILES =
            Map.of("paris", random(1, 300 * KIB), "lyon", random(2, 300 * KIB));

    enum Harm {
        FLIPPED,
        EMPTIED,
        SWAPPED
    }

    @ParameterizedTest
    @CsvSource({
        "/offered, FLIPPED",
        "/offered, EMPTIED",
        "/offered, SWAPPED",
        "/page-0, FLIPPED",
        "/page-0, EMPTIED",
        "/page-0, SWAPPED"
    })
    void aDamagedObjectStopsNoOtherSiteAndItsOwnSendsItAgain(String ending, Harm harm) throws IOException {
        cloud = Buckets.forManyRequests();
        List<CompletableFuture<Push.Report>> pushes = new ArrayList<>();
        CompletableFuture<Boolean> hasRun = new CompletableFuture<>();
        List<String> victims = List.of();
        for (String site : List.of("paris", "lyon")) {
            Store store = store(site).put(site, FILES.get(site));
            SpyCloud view = cloud.another();
            // The first site is not heard from until the first batch has ended.
            view.before = (verb, name) -> {
                if (site.equals("paris") && verb.equals("list") && name.endsWith(Shipment.OFFERED)) {
                    hasRun.join();
                }
            };
            pushes.add(inBackground(() -> store.push(view, "", Versions.Expectation.NONE, new Push.Manner(false, 0))));
            awaitOffers(pushes.size());
            victims = victims.isEmpty() ? inInbox(ending) : victims;
        }
        String victim = victims.getFirst();
        byte[] bytes = cloud.get(victim).content().toArray();
        bytes[bytes.length / 2] ^= 1;
        cloud.overwrite(
                victim,
                switch (harm) {
                    case FLIPPED -> Bytes.of(bytes);
                    case EMPTIED -> Bytes.EMPTY;
                    case SWAPPED ->
                        cloud.get(inInbox(ending).stream()
                                        .filter(name -> !name.equals(victim))
                                        .findAny()
                                        .orElseThrow())
                                .content();
                });

        assertThat(new SharedBatch(tier()).run().readyFiles()).isEqualTo(1);
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("lyon/lyon");

        hasRun.complete(true);
        awaitOffers(1);
        assertThat(new SharedBatch(tier()).run().readyFiles()).isEqualTo(1);
        for (CompletableFuture<Push.Report> push : pushes) {
            assertThat(Task.await(push).files()).isEqualTo(1);
        }
        assertThat(assertReadyFilesRestore(FILES)).hasSize(2);
        assertThat(cloud.names(Ids.INBOX)).isEmpty();
    }

    private void awaitOffers(int count) throws IOException {
        while (inInbox(Shipment.OFFERED).size() < count) {
            Threads.sleep(Duration.ofMillis(5));
        }
    }

    private List<String> inInbox(String ending) throws IOException {
        return cloud.names(Ids.INBOX).stream()
                .filter(name -> name.endsWith(ending))
                .toList();
    }
}
