package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.internal.work.Task;
import io.onefold.objects.OpenObject;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Contents;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.ManifestFile;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.job.Timing;
import io.onefold.tiering.internal.read.TierReader;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Site;
import io.onefold.tiering.internal.site.Versions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Stores in a temporary folder, a fresh prefix in a real bucket, and a clock that the test moves. */
abstract class TierTestBase {
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;
    static final String BUCKET = "backups";

    @TempDir
    Path temp;

    final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    final List<Store> stores = new ArrayList<>();
    SpyCloud cloud = Buckets.fresh();
    TariffChoice tariffs = TariffChoice.NONE;

    /** Small partitions and buffers, so that every job has several buckets and spills. */
    Flow.Engine engine = new LocalEngine(2, 64, 4 * KIB);

    /** A site with one bucket. */
    final class Store {
        final Path folder;
        final Onefold engine;
        final TableObjectStore objects;
        final Site site;

        Store(String name, UnaryOperator<OnefoldBuilder> settings) throws IOException {
            folder = temp.resolve(name + stores.size());
            engine = settings.apply(Onefold.builder(folder).memoryBytes(16 * MIB))
                    .open();
            objects = new TableObjectStore(Table.open(engine, TableSettings.DEFAULTS), now::get);
            site = Site.of(name, engine, objects);
            stores.add(this);
        }

        @SuppressWarnings("CanIgnoreReturnValueSuggester")
        Store put(String key, byte[] content) throws IOException {
            pass(Duration.ofMillis(1));
            objects.put(BUCKET, key, new ByteArrayInputStream(content));
            return this;
        }

        byte[] get(String key) throws IOException {
            try (OpenObject object = objects.get(BUCKET, key);
                    InputStream in = object.read()) {
                return in.readAllBytes();
            }
        }

        Push.Report push(String prefix) throws IOException {
            return push(cloud, prefix, Versions.Expectation.NONE, Push.Manner.USUAL);
        }

        Push.Report push(Cloud to, String prefix, Versions.Expectation expectation, Push.Manner manner)
                throws IOException {
            return new FolderPush(BUCKET, prefix, expectation, manner).run(site.join(opening(to), tariffs), site);
        }

        void collect() throws IOException {
            objects.merge();
            engine.maintenance().collect();
        }

        void close() throws IOException {
            objects.close();
            engine.close();
        }
    }

    Store store(String name) throws IOException {
        return store(name, builder -> builder);
    }

    Store store(String name, UnaryOperator<OnefoldBuilder> settings) throws IOException {
        Store store = new Store(name, settings);
        store.objects.createBucket(BUCKET);
        return store;
    }

    @AfterEach
    void closeStores() throws IOException {
        for (Store store : stores) {
            store.close();
        }
    }

    void pass(Duration time) {
        now.updateAndGet(then -> then.plus(time));
    }

    /** Its lease is long enough never to be renewed, so a job's requests are the same in each run. */
    Opening opening(Cloud view) {
        return new Opening(
                view,
                engine,
                new Timing(now::get, Duration.ofHours(1), Duration.ofMillis(10), Duration.ofMinutes(5)),
                notice -> {});
    }

    OpenTier tier() throws IOException {
        return opening(cloud).unlock(null);
    }

    Versions.Expectation expecting(int days, double restoresPerYear) {
        return new Versions.Expectation(
                LocalDate.ofInstant(now.get(), ZoneOffset.UTC).plusDays(days), restoresPerYear);
    }

    BatchGc gc(Cloud view) throws IOException {
        return new BatchGc(opening(view).unlock(null), RewritePolicy.Strategy.PAYBACK, 36_500, false);
    }

    void remove(String site, String key) throws IOException {
        assertThat(new Removal(Selection.of(site, BUCKET, key), "", false, false, false)
                        .run(tier(), kept -> {})
                        .files())
                .isPositive();
    }

    byte[] restore(String site, String key) throws IOException {
        OpenTier tier = tier();
        return new TierReader(tier, null)
                .readPlain(Selection.of(site, BUCKET, key).require(tier, ""))
                .readAllBytes();
    }

    /** Restores all that the tier calls ready, with nothing but the bucket, and gives SITE/KEY for each. */
    Set<String> assertReadyFilesRestore(Map<String, byte[]> contentByKey) throws IOException {
        Set<String> found = new TreeSet<>();
        if (ManifestFile.terms(cloud).isPresent()) {
            OpenTier tier = tier();
            TierReader reader = new TierReader(tier, null);
            Selection.ALL.forEach(tier, file -> {
                assertSame(
                        reader.readPlain(file).readAllBytes(),
                        contentByKey.get(file.name().key()));
                found.add(file.name().site() + "/" + file.name().key());
            });
            assertIndexIsSound(tier);
        }
        return found;
    }

    /** Every copy is in a container that exists, and every delta's base is whole and at least as hot. */
    private void assertIndexIsSound(OpenTier tier) throws IOException {
        Set<String> containers = Set.copyOf(cloud.names(Ids.DATA));
        Contents contents = tier.manifest().read().contents();
        long listedBytes = 0;
        for (String list : contents.containerLists()) {
            listedBytes += ContainerRow.CODING.readAll(tier.vault().get(list)).stream()
                    .mapToLong(ContainerRow::sizeBytes)
                    .sum();
        }
        assertThat(contents.containerBytes()).isEqualTo(listedBytes);
        Map<Address, Indexed> index = index(tier);
        for (Indexed.Copy copy : index.values().stream()
                .flatMap(entry -> entry.copies().stream())
                .toList()) {
            assertThat(containers.contains(Ids.containerName(copy.slot().container())))
                    .as("%s exists", copy)
                    .isTrue();
            if (!copy.isWhole()) {
                assertThat(index.get(copy.base()).copies())
                        .anyMatch(base -> base.isWhole() && (copy.isCold() || !base.isCold()));
            }
        }
    }

    static Map<Address, Indexed> index(OpenTier tier) throws IOException {
        Index index = tier.manifest().read().contents().index();
        Map<Address, Indexed> all = new HashMap<>();
        for (int bucket = 0; bucket < 1 << index.bits(); bucket++) {
            all.putAll(index.read(tier.vault(), index.bits(), bucket));
        }
        assertThat((long) all.size()).isEqualTo(index.entries());
        return all;
    }

    static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }

    static byte[] random(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    /** A byte changed in every 20 KiB, so that each block becomes a delta. */
    static byte[] touched(byte[] original, int seed) {
        byte[] bytes = original.clone();
        for (int at = 100 + seed; at < bytes.length; at += 20 * KIB) {
            bytes[at]++;
        }
        return bytes;
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    static <T> CompletableFuture<T> inBackground(Task.Work<T> work) {
        Task<T> task = new Task<>(work);
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return task.join();
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    }
                },
                Thread::startVirtualThread);
    }
}
