package io.onefold.tiering;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Chunking;
import io.onefold.core.NoSuchBlobException;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Versioning;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.read.TierReader;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PushTest extends TierTestBase {
    @Test
    void everyShapeOfObjectRestoresFromTheBucketAlone() throws IOException {
        Map<String, byte[]> files = Map.of(
                "empty",
                new byte[0],
                "inline",
                random(1, 200),
                "one block",
                random(2, 5 * KIB),
                "sparse",
                join(random(3, MIB), new byte[40 * MIB], random(3, MIB)),
                "naïve/\u0000/🙂",
                "text that compresses ".repeat(100_000).getBytes(UTF_8),
                "two containers",
                random(4, 20 * MIB));
        Store paris = store("paris");
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            paris.put(file.getKey(), file.getValue());
        }
        Push.Report report = paris.push("");
        paris.close();
        assertThat(report.files()).isEqualTo(6);
        assertThat(report.containers()).isEqualTo(2);
        assertThat(assertReadyFilesRestore(files)).hasSize(6);
        assertThat(cloud.names(Ids.INBOX)).isEmpty();
        assertThat(cloud.names(Ids.METADATA)).noneMatch(name -> name.contains("/batch/"));
    }

    @Test
    void aRangeIsReadWithoutTheRestAlsoAcrossPagesOfTheRecipe() throws IOException {
        engine = LocalEngine.fitting();
        cloud = Buckets.forManyRequests();
        int blocks = Ids.PAGE_ENTRIES + 3000;
        // With less memory, the tables of its packs would keep pushing each other out.
        Store paris = store(
                "paris",
                builder ->
                        builder.chunking(Chunking.fixed(4 * KIB)).deltas(false).memoryBytes(256 * MIB));
        paris.put("a", random(1, 100 * KIB));
        paris.objects.put(BUCKET, "image", numberedBlocks(0, blocks));
        paris.put("z", random(2, 100 * KIB)).push("");
        remove("paris", "a");
        assertThat(gc(cloud).run().rewrittenContainers()).isPositive();

        OpenTier tier = tier();
        TierFile file = Selection.of("paris", BUCKET, "image").require(tier, "");
        assertThat(file.pages()).hasSize(2);
        SplittableRandom random = new SplittableRandom(1);
        for (int first : new int[] {0, random.nextInt(blocks - 2000), Ids.PAGE_ENTRIES - 2000, blocks - 2000}) {
            int skipped = random.nextInt(4 * KIB);
            byte[] expected = numberedBlocks(first, 2000).readAllBytes();
            assertSame(
                    new TierReader(tier, null)
                            .read(file, file.version().data(), first * 4L * KIB + skipped, expected.length - skipped)
                            .readAllBytes(),
                    Arrays.copyOfRange(expected, skipped, expected.length));
        }
        cloud.requests.set(0);
        new TierReader(tier, null)
                .read(file, file.version().data(), 100L * MIB, 10)
                .readAllBytes();
        assertThat(cloud.requests.get()).isLessThan(20);
        assertSame(restore("paris", "z"), random(2, 100 * KIB));
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    private static InputStream numberedBlocks(int first, int count) {
        Iterator<InputStream> blocks = IntStream.range(first, first + count)
                .<InputStream>mapToObj(number -> {
                    byte[] block = new byte[4 * KIB];
                    Arrays.fill(block, (byte) 7);
                    ByteBuffer.wrap(block).putInt(number);
                    return new ByteArrayInputStream(block);
                })
                .iterator();
        return new SequenceInputStream(new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return blocks.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return blocks.next();
            }
        });
    }

    @Test
    void deltasAreKeptAndASecondSiteAddsAlmostNothing() throws IOException {
        byte[] first = random(1, 6 * MIB);
        Map<String, byte[]> files = Map.of("0", first, "1", touched(first, 1), "2", touched(first, 2));
        Store paris = store("paris");
        Store lyon = store("lyon");
        for (int i = 0; i < 3; i++) {
            paris.put("" + i, files.get("" + i)).push("");
            // The other way round, so its bases are the first site's deltas.
            lyon.put("" + (2 - i), files.get("" + (2 - i)));
        }
        long alone = cloud.bytes("");
        assertThat(alone).isLessThan(first.length * 115L / 100);
        assertThat(lyon.push("").uploadedBytes()).isZero();
        assertThat(cloud.bytes("")).isLessThan(alone * 103 / 100);
        paris.close();
        lyon.close();
        assertThat(assertReadyFilesRestore(files)).hasSize(6);
    }

    @Test
    void aBaseThatTheTierHasOnlyAsADeltaIsUploadedWhole() throws IOException {
        byte[] first = random(1, MIB);
        Map<String, byte[]> files = Map.of("0", first, "1", touched(first, 1), "2", touched(touched(first, 1), 2));
        store("paris").put("0", first).put("1", files.get("1")).push("");
        Store lyon = store("lyon").put("1", files.get("1")).put("2", files.get("2"));
        assertThat(lyon.push("2").uploadedBytes()).isBetween((long) MIB * 8 / 10, (long) MIB * 12 / 10);
        assertReadyFilesRestore(files);
        remove("paris", "0");
        gc(cloud).run();
        assertThat(assertReadyFilesRestore(files)).containsExactly("lyon/2", "paris/1");
        assertThat(cloud.bytes(Ids.DATA)).isLessThan(MIB * 13 / 10);
    }

    @Test
    void aRepeatedPushWritesNothingUnlessAVersionHasChanged() throws IOException {
        Store paris = store("paris").put("a", random(1, MIB));
        paris.push("");
        List<String> before = cloud.names("");
        assertThat(paris.push("").present()).isEqualTo(1);
        assertThat(cloud.names("")).isEqualTo(before);

        paris.objects.configure(BUCKET, "a", "", info -> info.settings().withTags(Map.of("kind", "full")));
        assertThat(paris.push("").uploadedBytes()).isZero();
        assertThat(Selection.of("paris", BUCKET, "a")
                        .require(tier(), "")
                        .version()
                        .info()
                        .settings()
                        .tags())
                .containsKey("kind");
        paris.put("a", random(2, KIB)).push("");
        assertSame(restore("paris", "a"), random(2, KIB));
        List<TierFile> all = new ArrayList<>();
        Selection.ALL.forEach(tier(), all::add);
        assertThat(all).hasSize(2);
    }

    @Test
    void theCatalogStaysInOrderOverManyPages() throws IOException {
        cloud = Buckets.forManyRequests();
        engine = LocalEngine.fitting();
        Store paris = store("paris");
        List<String> keys = IntStream.range(0, 5000)
                .mapToObj(number -> "%d/%04d".formatted(number % 3, number))
                .sorted()
                .toList();
        Threads.forEach(keys, 64, key -> paris.put(key, key.getBytes(UTF_8)));
        for (String prefix : List.of("1/", "2/", "0/")) {
            paris.push(prefix);
        }
        assertThat(tier().manifest().read().contents().catalog().pages()).hasSizeGreaterThan(2);
        remove("paris", "1/");
        gc(cloud).run();
        List<String> listed = new ArrayList<>();
        Selection.ALL.forEach(tier(), file -> listed.add(file.name().key()));
        assertThat(listed)
                .isEqualTo(keys.stream().filter(key -> !key.startsWith("1/")).toList());
        assertThat(restore("paris", "2/4997")).asString(UTF_8).isEqualTo("2/4997");
    }

    @Test
    void aVersionThatIsDeletedAndCollectedDuringThePushStillArrives() throws IOException {
        byte[] first = random(1, 2 * MIB);
        Store paris = store("paris").put("0", first).put("1", touched(first, 1));
        AtomicBoolean isDone = new AtomicBoolean();
        cloud.after = (verb, name) -> {
            if (name.endsWith("/plan") && !isDone.getAndSet(true)) {
                paris.objects.deleteAll(BUCKET, List.of("0", "1"));
                paris.objects.merge();
                paris.engine.maintenance().collect(Duration.ZERO);
            }
        };
        assertThat(paris.push("1").files()).isEqualTo(1);
        assertSame(restore("paris", "1"), touched(first, 1));
    }

    @Test
    void aVersionThatIsDamagedInTheStoreFailsAlone() throws IOException {
        Store paris = store("paris").put("bad", random(1, 3 * MIB));
        Path pack;
        try (Stream<Path> files = Files.walk(paris.folder.resolve("packs"))) {
            pack = files.filter(Files::isRegularFile)
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
        }
        try (FileChannel file = FileChannel.open(pack, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(100), MIB);
        }
        Push.Report report = paris.put("good", random(2, 2 * MIB)).push("");
        assertThat(report.failures()).singleElement().asString().startsWith("backups/bad: ");
        assertThat(assertReadyFilesRestore(Map.of("good", random(2, 2 * MIB)))).containsExactly("paris/good");
    }

    @Test
    void theBandwidthIsCapped() throws IOException {
        Store paris = store("paris").put("a", random(1, 2 * MIB));
        AtomicLong start = new AtomicLong();
        AtomicLong nanos = new AtomicLong();
        cloud.before = (verb, name) -> start.set(System.nanoTime());
        cloud.after = (verb, name) ->
                nanos.addAndGet(verb.equals("put") && name.startsWith(Ids.DATA) ? System.nanoTime() - start.get() : 0);
        paris.push(cloud, "", Versions.Expectation.NONE, new Push.Manner(true, 2 * MIB));
        assertThat(Duration.ofNanos(nanos.get())).isGreaterThan(Duration.ofMillis(900));
    }

    @Test
    void aLowCapIsNotSpreadOverManyConnections() {
        assertThat(LongStream.of(0, 10 * KIB, 3 * MIB, 100 * MIB).mapToObj(rate -> new Throttle(rate).uploadsAtOnce(8)))
                .containsExactly(8, 1, 3, 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GLACIER", "DEEP_ARCHIVE"})
    void pricesOfAClassThatCannotBeReadAtOnceAreRefused(String offline) throws IOException {
        Prices prices = Prices.parse(Prices.load("aws").toJson().replace("\"GLACIER_IR\"", '"' + offline + '"'));

        assertThatThrownBy(() -> new TariffChoice(prices, null, true))
                .hasMessageContaining("cannot use the class " + offline);
    }

    @Test
    void aTierThatHasNumberedAllItsJobsCanStillBeRead() throws IOException {
        Store paris = store("paris").put("a", random(1, KIB));
        paris.push("");
        tier().manifest()
                .update(old -> old.with(new Job(Ids.MAX_JOB, Ids.MAX_JOB, Job.Kind.OWN_BATCH, "", false, false, 0))
                        .without(Ids.MAX_JOB));

        assertThatThrownBy(() -> remove("paris", "a")).hasMessageContaining("can now only be read");
        assertSame(restore("paris", "a"), random(1, KIB));
    }

    @Test
    void aPrefixThatHasLostItsManifestIsNotTakenForEmpty() throws IOException {
        Store paris = store("paris").put("a", random(1, MIB));
        paris.push("");
        cloud.delete(List.of(Ids.MANIFEST));
        assertThatThrownBy(() -> paris.push("")).hasMessageContaining("there is no manifest");
    }

    @Test
    void theJavaApiPushesListsRestoresAndCollects() throws IOException {
        CloudAddress address = Buckets.address();
        Store paris = store("paris").put("a", random(1, MIB)).put("b", random(2, MIB));
        try (Tier tier = Tier.builder(address.url())
                .endpoint(URI.create(address.endpoint()))
                .open()) {
            assertThatThrownBy(tier::collect).hasMessageContaining("there is no tier at " + address.url());
            assertThat(tier.push(paris.engine, paris.objects, "paris", BUCKET, "a"))
                    .isGreaterThan(MIB);
            tier.push(paris.engine, paris.objects, "paris", BUCKET, "");
            assertThat(tier.remove("paris", BUCKET, "a")).isEqualTo(1);
            assertThat(tier.collect()).isGreaterThan(MIB);
            List<String> keys = new ArrayList<>();
            tier.list("paris", BUCKET, "", info -> keys.add(info.key()));
            assertThat(keys).containsExactly("b");
            assertSame(tier.get("paris", BUCKET, "b").readAllBytes(), random(2, MIB));
            assertSame(tier.get("paris", BUCKET, "b", ObjectInfo.NULL_VERSION).readAllBytes(), random(2, MIB));
            assertThatThrownBy(() -> tier.get("paris", BUCKET, "b", "other")).isInstanceOf(NoSuchBlobException.class);
            assertThatThrownBy(() -> tier.get("", BUCKET, "b")).hasMessageContaining("a site's name");
            Store lyon = store("lyon");
            assertThat(tier.restore(lyon.engine, lyon.objects, "paris", "", "")).isEqualTo(1);
            assertSame(lyon.get("b"), random(2, MIB));
        }
    }

    @Test
    void theLatestVersionStaysSoIfTheClockWasSetBack() throws IOException {
        Store paris = store("paris");
        paris.objects.configure(BUCKET, settings -> settings.withVersioning(Versioning.ENABLED));
        paris.put("a", random(1, KIB));
        pass(Duration.ofSeconds(-1));
        paris.put("a", random(2, KIB)).push("");
        assertSame(restore("paris", "a"), random(2, KIB));
    }
}
