package io.onefold.tiering.internal.site;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.format.Order;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The paper's step 4 at a site: it builds the containers that a batch has ordered of it, from its own store. */
final class Uploader {
    private static final int LOOK_UPS = 256;

    /** A container takes about four times its size on the heap while it is built and sent. */
    private static final int AT_ONCE =
            Math.clamp(Runtime.getRuntime().maxMemory() / (16L * ClassPolicy.CONTAINER_BYTES), 1, 8);

    private record Look(Instant time, Manifest manifest) {}

    private final OpenTier tier;
    private final BlockStore store;
    private final Throttle throttle;
    private final LongAdder bytes = new LongAdder();
    private final LongAdder containers = new LongAdder();

    Uploader(OpenTier tier, BlockStore store, Throttle throttle) {
        this.tier = tier;
        this.store = store;
        this.throttle = throttle;
    }

    /**
     * Uploads a shipment's share of a batch, for as long as that is open.
     *
     * @return false if it had to leave out a container, since the store could not give one of its blocks
     */
    boolean upload(BatchPlan plan, Shipment shipment) throws IOException {
        int first = plan.firstPageOf(shipment);
        int[] pageOfEach = plan.containers().stream()
                .mapToInt(row -> Ids.numberOf(Ids.pageAt(row.id())))
                .filter(page -> page >= first && page < first + shipment.pages())
                .toArray();
        long total = containers.sum() + pageOfEach.length;
        AtomicBoolean isWhole = new AtomicBoolean(true);
        AtomicReference<Look> last = new AtomicReference<>(look());
        for (int page : Arrays.stream(pageOfEach).distinct().toArray()) {
            Threads.forEach(ordersOf(plan, page), throttle.uploadsAtOnce(AT_ONCE), order -> {
                Manifest manifest = recentManifest(last);
                if (manifest.job(plan.job()).isPresent()) {
                    ContainerWriter container = build(order);
                    if (container == null) {
                        isWhole.set(false);
                    } else {
                        bytes.add(container.upload(manifest.tariffs().prices(), throttle));
                        containers.increment();
                        tier.advance("uploading", containers.sum(), total, "containers");
                    }
                }
            });
        }
        return isWhole.get();
    }

    /** An old one only wastes uploads, which a collection deletes. */
    private Manifest recentManifest(AtomicReference<Look> last) throws IOException {
        if (Duration.between(last.get().time, tier.timing().clock().instant())
                        .abs()
                        .compareTo(tier.timing().poll())
                >= 0) {
            last.set(look());
        }
        return last.get().manifest;
    }

    private Look look() throws IOException {
        return new Look(tier.timing().clock().instant(), tier.manifest().read());
    }

    private List<Order> ordersOf(BatchPlan plan, int page) throws IOException {
        try {
            return Order.read(tier.vault(), Ids.order(plan.job(), page));
        } catch (MissingObjectException batchHasEnded) {
            return List.of();
        }
    }

    private @Nullable ContainerWriter build(Order order) throws IOException {
        ContainerWriter container = new ContainerWriter(tier.vault(), order.container());
        try {
            for (int from = 0; from < order.blocks().size(); from += LOOK_UPS) {
                List<Order.Item> items =
                        order.blocks().subList(from, Math.min(order.blocks().size(), from + LOOK_UPS));
                List<Located> located = store.reader()
                        .locate(items.stream().map(Order.Item::address).toList());
                for (int i = 0; i < items.size(); i++) {
                    container.add(asOrdered(located.get(i), items.get(i).base()));
                }
            }
            return container;
        } catch (CorruptDataException e) {
            // It is damaged, or it is a base that a collection has dropped since the recipes were sent.
            return null;
        }
    }

    /** Other sites will rely on it by its address alone, and this store may let go of it, so that address is checked first. */
    private StoredBlock asOrdered(Located block, @Nullable Address base) throws IOException {
        BlockReader reader = store.reader();
        Located localBase = block.base();
        if (localBase == null || !localBase.info().address().equals(base)) {
            PlainBlock plain = reader.read(block);
            store.requireFingerprint(block, plain.body());
            return new StoredBlock(BlockInfo.whole(block.info().address(), plain), plain.body());
        }
        // What is checked must be the very bytes that are sent.
        Bytes delta = reader.readCached(block.location());
        store.requireFingerprint(
                block,
                reader.decodeCopy(
                        block, location -> location.equals(block.location()) ? delta : reader.readCached(location)));
        return new StoredBlock(block.info(), delta);
    }

    long bytes() {
        return bytes.sum();
    }

    long containers() {
        return containers.sum();
    }
}
