package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionTest extends TierTestBase {
    private static final Map<String, byte[]> FILES =
            Map.of("a/small", random(1, MIB), "a/large", random(2, 3 * MIB), "b", random(3, MIB));

    private Store pushTwoContainers(Versions.Expectation expectation) throws IOException {
        Store paris = store("paris");
        for (String key : FILES.keySet()) {
            paris.put(key, FILES.get(key));
        }
        paris.push(cloud, "a/", expectation, Push.Manner.USUAL);
        paris.push(cloud, "b", expectation, Push.Manner.USUAL);
        return paris;
    }

    /** Three of four MiB are dead. At Amazon's prices the requests are paid for within days, and a download in 160. */
    @ParameterizedTest
    @CsvSource({
        "EMPTY, 1000, 1000, false, 0",
        "PAYBACK, 30, 1, false, 1",
        "PAYBACK, 100, 1000, true, 0",
        "PAYBACK, 300, 1, true, 1",
        "EXPIRY, 1, 30, false, 1",
        "EXPIRY, 1000, 100, true, 0",
        "EXPIRY, 1, 300, true, 1"
    })
    void aContainerIsRewrittenOnlyIfThatPays(
            RewritePolicy.Strategy strategy, int days, int expiryDays, boolean paysEgress, int rewrites)
            throws IOException {
        pushTwoContainers(expecting(expiryDays, 0));
        remove("paris", "a/large");
        remove("paris", "b");
        BatchGc gc = new BatchGc(tier(), strategy, days, paysEgress);
        List<String> before = cloud.names("");
        BatchGc.Report foreseen = gc.dryRun();
        assertThat(cloud.names("")).isEqualTo(before);

        BatchGc.Report report = gc.run();
        assertThat(report.deletedContainers())
                .isEqualTo(foreseen.deletedContainers())
                .isEqualTo(1);
        assertThat(report.rewrittenContainers())
                .isEqualTo(foreseen.rewrittenContainers())
                .isEqualTo(rewrites);
        assertThat(report.freedBytes())
                .isCloseTo(foreseen.freedBytes(), within(10L * KIB))
                .isCloseTo((1 + 3L * rewrites) * MIB, within(20L * KIB));
        assertThat(report.storedBytes()).isEqualTo(cloud.bytes(Ids.DATA));
        assertThat(tier().manifest().read().tariffs().experience().compacted())
                .isEqualTo(strategy != RewritePolicy.Strategy.EMPTY && !paysEgress);
        assertThat(report.cost()).isEqualTo(foreseen.cost()).isLessThanOrEqualTo(report.saving());
        assertThat(report.savingPerMonth()).isCloseTo(0.023 * (1 + 3 * rewrites) / 1024, within(1e-6));
        assertThat(assertReadyFilesRestore(FILES)).containsExactly("paris/a/small");
    }

    @Test
    void onlyATombstoneRemovesAFileAndThenNothingIsLeft() throws IOException {
        pushTwoContainers(expecting(5, 1));
        cloud.overwrite("data/notes.txt", Bytes.of(new byte[1]));
        pass(Duration.ofDays(5));
        Removal expired = new Removal(Selection.of("paris", BUCKET, ""), "", true, false, false);
        assertThat(expired.run(tier(), kept -> {}).files()).isZero();
        pass(Duration.ofDays(1));
        assertThat(gc(cloud).run().freedBytes()).isZero();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(3);

        assertThat(expired.run(tier(), kept -> {}).files()).isEqualTo(3);
        gc(cloud).run();
        assertThat(cloud.names(Ids.DATA)).containsExactly("data/notes.txt");
        assertThat(cloud.bytes("")).isLessThan(2 * KIB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/recipe-", "/catalog-", "/index-", "/containers-"})
    void aCollectionThatCannotReadAllDeletesNothing(String lost) throws IOException {
        pushTwoContainers(Versions.Expectation.NONE);
        remove("paris", "a/large");
        cloud.delete(cloud.names(Ids.METADATA).stream()
                .filter(name -> name.contains(lost))
                .limit(1)
                .toList());
        List<String> before = cloud.names("");
        assertThatThrownBy(() -> gc(cloud).run()).hasMessageContaining("is missing");
        assertThat(cloud.names("")).containsAll(before);
    }

    private Set<String> classesOfContainers() throws IOException {
        return cloud.names(Ids.DATA).stream().map(cloud.classes::get).collect(Collectors.toSet());
    }

    @Test
    void aColdBlockGetsAHotCopyWhileThatPays() throws IOException {
        tariffs = new TariffChoice(null, Classes.MIXED, false);
        byte[] first = random(1, 4 * MIB);
        Map<String, byte[]> files = Map.of("archive", first, "busy", touched(first, 1));
        Store paris = store("paris").put("archive", first).put("busy", files.get("busy"));
        paris.push(cloud, "archive", expecting(2000, 0.01), Push.Manner.USUAL);
        assertThat(classesOfContainers()).containsExactly("GLACIER_IR");

        // The deltas are hot, and so their bases must be.
        assertThat(paris.push(cloud, "busy", expecting(30, 3000), Push.Manner.USUAL)
                        .uploadedBytes())
                .isGreaterThan(3L * MIB);
        assertThat(classesOfContainers()).containsExactlyInAnyOrder("GLACIER_IR", "STANDARD");
        assertReadyFilesRestore(files);

        remove("paris", "busy");
        BatchGc.Report report = new BatchGc(tier(), RewritePolicy.Strategy.EXPIRY, 0, false).run();
        assertThat(report.deletedContainers()).isEqualTo(1);
        assertThat(classesOfContainers()).containsExactly("GLACIER_IR");
        assertThat(assertReadyFilesRestore(files)).containsExactly("paris/archive");
    }

    @Test
    void aCollectionMovesBlocksToTheClassThatHasBecomeCheaper() throws IOException {
        tariffs = new TariffChoice(null, Classes.MIXED, false);
        Store paris = store("paris").put("b", FILES.get("b"));
        paris.push(cloud, "", expecting(30, 3000), Push.Manner.USUAL);
        assertThat(paris.push(cloud, "", expecting(2000, 0.01), Push.Manner.USUAL)
                        .uploadedBytes())
                .isZero();
        assertThat(classesOfContainers()).containsExactly("STANDARD");
        new BatchGc(tier(), RewritePolicy.Strategy.EXPIRY, 0, false).run();
        assertThat(classesOfContainers()).containsExactly("GLACIER_IR");
        assertThat(assertReadyFilesRestore(FILES)).hasSize(1);
    }

    @Test
    void collectionsMeasureHowTheTierIsUsed() throws IOException {
        pushTwoContainers(Versions.Expectation.NONE)
                .put("twin", FILES.get("a/small"))
                .push("twin");
        remove("paris", "a/large");
        pass(Duration.ofDays(20));
        new BatchGc(tier(), RewritePolicy.Strategy.PAYBACK, 365, false).run();

        // Of 5 MiB in two containers, one has two files, one has one, and three were freed.
        Experience seen = tier().manifest().read().tariffs().experience();
        assertThat(seen.references()).isCloseTo(1.5, within(0.02));
        assertThat(seen.deathsPerDay()).isCloseTo(1.5 / 20, within(0.002));
        assertThat(seen.waitingDays()).isEqualTo(10);
        assertThat(seen.containerBytes()).isCloseTo(2.5 * MIB, within(20.0 * KIB));
        assertThat(seen.runsPerBlock()).as("each file is one run").isBetween(1.0 / 32, 1.0 / 12);

        new BatchGc(tier(), RewritePolicy.Strategy.PAYBACK, 365, false).run();
        assertThat(tier().manifest().read().tariffs().experience())
                .as("on the same day")
                .isEqualTo(seen);
    }

    @Test
    void aBlockWithNoExpiryTurnsColdOneCollectionAfterItsBusyFileHasGone() throws IOException {
        tariffs = new TariffChoice(null, Classes.MIXED, false);
        Store paris = store("paris").put("busy", FILES.get("b")).put("idle", FILES.get("b"));
        paris.push(cloud, "busy", new Versions.Expectation(null, 3000.0), Push.Manner.USUAL);
        paris.push(cloud, "idle", new Versions.Expectation(null, 0.0), Push.Manner.USUAL);
        BatchGc gc = new BatchGc(tier(), RewritePolicy.Strategy.PAYBACK, 365, false);
        pass(Duration.ofDays(30));
        gc.run();
        remove("paris", "busy");

        gc.run();
        assertThat(classesOfContainers()).containsExactly("STANDARD");
        gc.run();
        assertThat(classesOfContainers()).containsExactly("GLACIER_IR");
    }

    /** Two sites push, remove and collect versions that share blocks and bases, and any job may die. */
    @Test
    void aRandomHistoryKeepsEveryFile() throws IOException {
        tariffs = new TariffChoice(null, Classes.MIXED, false);
        int first = Integer.getInteger("tier.firstSeed", 0);
        for (int seed = first; seed < first + Integer.getInteger("tier.seeds", 2); seed++) {
            cloud = Buckets.forManyRequests();
            try {
                play(new SplittableRandom(seed));
            } catch (IOException | RuntimeException | AssertionError e) {
                throw new AssertionError("with -Dtier.firstSeed=" + seed, e);
            }
            closeStores();
        }
    }

    private void play(SplittableRandom random) throws IOException {
        engine = new LocalEngine(1 + random.nextInt(2), 8 << random.nextInt(4), 2 * KIB);
        List<Store> sites = List.of(store("paris"), store("lyon"));
        Map<String, byte[]> files = new TreeMap<>(Map.of("00", random(random.nextLong(), 250 * KIB)));
        sites.getFirst().put("00", files.get("00")).push("");
        Set<String> promised = new TreeSet<>(Set.of("paris/00"));
        for (int step = 1; step < 25; step++) {
            Store site = sites.get(random.nextInt(2));
            String key = List.copyOf(files.keySet()).get(random.nextInt(files.size()));
            SpyCloud view = cloud.another();
            view.requestsToLive = random.nextInt(4) == 0 ? 1 + random.nextInt(70) : Long.MAX_VALUE;
            try {
                switch (random.nextInt(6)) {
                    case 0 ->
                        new BatchGc(
                                        opening(view).unlock(null),
                                        List.of(RewritePolicy.Strategy.values()).get(random.nextInt(3)),
                                        3000,
                                        false)
                                .run();
                    case 1 -> {
                        promised.remove(site.site.name() + "/" + key);
                        site.objects.delete(BUCKET, key);
                        site.collect();
                        new Removal(Selection.of(site.site.name(), BUCKET, key), "", false, false, false)
                                .run(opening(view).unlock(null), kept -> {});
                    }
                    default -> {
                        String pushed = random.nextInt(3) == 0 ? key : "%02d".formatted(step);
                        files.putIfAbsent(
                                pushed,
                                join(
                                        touched(files.get(key), step),
                                        random(random.nextLong(), random.nextInt(2) * 60 * KIB)));
                        site.put(pushed, files.get(pushed))
                                .push(
                                        view,
                                        pushed,
                                        expecting(1 + random.nextInt(2000), random.nextBoolean() ? 0.01 : 500),
                                        Push.Manner.USUAL);
                        promised.add(site.site.name() + "/" + pushed);
                    }
                }
            } catch (SpyCloud.Crash expected) {
                pass(Duration.ofHours(2));
            }
            pass(Duration.ofDays(random.nextInt(30)));
            assertThat(assertReadyFilesRestore(files)).containsAll(promised);
        }
    }
}
