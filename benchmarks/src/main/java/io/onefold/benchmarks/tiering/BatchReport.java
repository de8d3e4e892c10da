package io.onefold.benchmarks.tiering;

import io.onefold.core.Address;
import io.onefold.core.Chunking;
import io.onefold.core.internal.StoreIdentity;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Workers;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Batch;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Offer;
import io.onefold.tiering.internal.format.Outline;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.UnprocessedPage;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.TariffChoice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The paper's two batches: a first of new blocks only, and then a third as many, of which nine in ten are duplicates. Half of
 * the second's new blocks are deltas. Planning and committing are timed; making the recipes and uploading are not.
 */
public final class BatchReport {
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int PAGES_OF_A_FILE = 12;
    private static final Need NEED = new Need(Need.UNKNOWN, 1f / 365, 1);

    private final FolderCloud cloud;
    private final OpenTier tier;

    private BatchReport(Path folder) throws IOException {
        cloud = new FolderCloud(folder);
        tier = Opening.of(cloud)
                .join(
                        new StoreIdentity(new Id(1, 1), Chunking.contentDefined(), Keyring.NONE, null),
                        new TariffChoice(null, null, true));
    }

    public static void main(String[] args) throws IOException {
        System.out.println(
                "| batch | fingerprints | seconds | CPU seconds | a second on each core |\n| --- | ---: | ---: | ---: | ---: |");
        measure(2_000_000, row -> {});
        for (String millions : args) {
            measure((long) (Double.parseDouble(millions) * 1e6), System.out::println);
        }
    }

    private static void measure(long blocks, Consumer<String> rows) throws IOException {
        Path folder = Files.createTempDirectory("onefold-batch");
        BatchReport report = new BatchReport(folder);
        try {
            rows.accept(report.run("first", blocks, blocks, number -> offer(number, -1)));
            long second = blocks / 3;
            rows.accept(report.run(
                    "second",
                    second,
                    Math.ceilDiv(second, 10),
                    number -> number % 10 != 0
                            ? offer(3 * number, -1)
                            : offer(blocks + number, number % 20 == 0 ? 3 * number : -1)));
        } finally {
            report.cloud.deleteAll("", object -> true);
            Files.delete(folder);
        }
    }

    private static Offer offer(long block, long base) {
        return base < 0
                ? new Offer(addressOf(block), BLOCK_BYTES, null, 0, NEED)
                : new Offer(addressOf(block), BLOCK_BYTES / 16, addressOf(base), BLOCK_BYTES, NEED);
    }

    private static Address addressOf(long block) {
        byte[] bytes = new byte[Address.BYTES];
        new SplittableRandom(block).nextBytes(bytes);
        return Address.readFrom(ByteBuffer.wrap(bytes));
    }

    private String run(String name, long blocks, long expectedNew, LongFunction<Offer> offers) throws IOException {
        Shipment shipment = ship(name, blocks, offers);
        long entriesBefore = tier.manifest().read().contents().index().entries();
        long start = System.nanoTime();
        Duration cpuBefore = cpuTime();
        try (Lease lease = Jobs.begin(tier, Job.Kind.OWN_BATCH, name)) {
            Batch batch = new Batch(tier, lease);
            BatchPlan plan = batch.plan(List.of(shipment));
            plan.containers().forEach(cloud::noteContainer);
            if (!batch.commit(plan).unfinished().isEmpty()
                    || tier.manifest().read().contents().index().entries() != entriesBefore + expectedNew) {
                throw new IllegalStateException("the batch left files unready, or miscounted the new blocks");
            }
        }
        double cpuSeconds = (double) cpuTime().minus(cpuBefore).toMillis() / 1000;
        return String.format(
                Locale.ROOT,
                "| %s | %,d | %.1f | %.1f | %,.0f |",
                name,
                blocks,
                (double) (System.nanoTime() - start) / 1e9,
                cpuSeconds,
                (double) blocks / cpuSeconds);
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private Shipment ship(String name, long blocks, LongFunction<Offer> offers) throws IOException {
        Shipment shipment =
                new Shipment(Ids.INBOX + name + Shipment.HELD, (int) Math.ceilDiv(blocks, Ids.PAGE_ENTRIES), blocks);
        Threads.forEach(shipment.pages(), Workers.CORES, Thread.ofPlatform(), page -> {
            long first = Ids.position(page, 0);
            Outline outline = new Outline();
            List<Offer> offered = LongStream.range(first, Math.min(blocks, first + Ids.PAGE_ENTRIES))
                    .mapToObj(offers)
                    .toList();
            IntStream.range(0, offered.size()).forEach(block -> outline.add(block, 0));
            new UnprocessedPage(outline, offered)
                    .write(tier.vault(), Shipment.pageName(shipment.head(), page), Throttle.NONE);
        });
        List<TierFile> files = new ArrayList<>();
        for (int page = 0; page < shipment.pages(); page += PAGES_OF_A_FILE) {
            files.add(new TierFile(
                    FileName.before("site", name, "" + page),
                    NEED,
                    Bytes.EMPTY,
                    List.of(),
                    0,
                    Ids.position(page, 0),
                    Math.min(blocks, Ids.position(page + PAGES_OF_A_FILE, 0))));
        }
        shipment.write(tier.vault(), files, Throttle.NONE);
        return shipment;
    }
}
