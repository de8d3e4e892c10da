package io.onefold.tiering.internal.gc;

import static java.util.Objects.requireNonNullElse;

import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Packer;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.Vault;
import io.onefold.tiering.internal.format.WholeContainer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Judges one partition's containers, and copies the live blocks of those that go into new ones, in order. */
final class Rewriter {
    private final Vault vault;
    private final Packer packer;
    private final RewritePolicy policy;
    private final Set<Long> damaged;
    private final boolean dryRun;
    private final List<Fate> fates = new ArrayList<>();
    private final Map<Slot, Slot> moved = new HashMap<>();

    /** The container of each class that is being filled. */
    private final Map<Boolean, Filling> filling = new TreeMap<>();

    private record Filling(long id, ContainerWriter writer) {}

    Rewriter(Vault vault, Packer packer, RewritePolicy policy, Set<Long> damaged, boolean dryRun) {
        this.vault = vault;
        this.packer = packer;
        this.policy = policy;
        this.damaged = damaged;
        this.dryRun = dryRun;
    }

    List<Fate> settle(List<ContainerRow> rows, List<Kept> kept) throws IOException {
        Map<Long, List<Kept>> live = kept.stream()
                .sorted(Comparator.comparing(Kept::slot))
                .collect(Collectors.groupingBy(block -> block.slot().container(), HashMap::new, Collectors.toList()));
        for (ContainerRow row :
                rows.stream().sorted(Comparator.comparingLong(ContainerRow::id)).toList()) {
            fates.add(settle(row, requireNonNullElse(live.remove(row.id()), List.of())));
        }
        if (!live.isEmpty()) {
            throw new CorruptDataException("the tier's lists lack " + Ids.containerName(Collections.min(live.keySet()))
                    + ", which a file needs");
        }
        for (Filling last : filling.values()) {
            upload(last);
        }
        return fates;
    }

    private Fate settle(ContainerRow row, List<Kept> blocks) throws IOException {
        if (blocks.isEmpty()) {
            return new Fate(Fate.Kind.EMPTY, row, 0, 0);
        }
        double scale = (double) row.sizeBytes() / row.plannedBytes();
        List<RewritePolicy.Live> live =
                blocks.stream().map(block -> block.live(scale)).toList();
        long liveBytes = Math.min(row.sizeBytes(), RewritePolicy.Live.bytesOf(live));
        long referencedBytes = RewritePolicy.Live.referencedBytesOf(live);
        RewritePolicy.Verdict verdict = policy.judge(Ids.isCold(row.id()), row.sizeBytes(), row.day(), live);
        if (!verdict.rewrites() || damaged.contains(row.id())) {
            return new Fate(Fate.Kind.KEPT, row, liveBytes, referencedBytes);
        }
        Predicate<RewritePolicy.Live> goesCold = block -> policy.goesCold(block, Ids.isCold(row.id()), row.day());
        if (!dryRun) {
            WholeContainer old = WholeContainer.fetch(vault, row.id());
            for (int i = 0; i < blocks.size(); i++) {
                copy(old, blocks.get(i), goesCold.test(live.get(i)));
            }
        }
        long coldBytes =
                RewritePolicy.Live.bytesOf(live.stream().filter(goesCold).toList());
        return new Fate(
                Fate.Kind.REWRITTEN,
                row,
                liveBytes,
                referencedBytes,
                Math.min(liveBytes, coldBytes),
                verdict.cost(),
                verdict.saving());
    }

    private void copy(WholeContainer old, Kept block, boolean cold) throws IOException {
        old.table().block(block.slot().ordinal(), block.block().address());
        Slot slot = packer.place(block.copy().bytes(), cold);
        Filling target = filling.get(cold);
        if (target == null || target.id != slot.container()) {
            if (target != null) {
                upload(target);
            }
            target = new Filling(slot.container(), new ContainerWriter(vault, slot.container()));
            filling.put(cold, target);
        }
        moved.put(block.slot(), target.writer.add(old.block(block.slot().ordinal())));
    }

    private void upload(Filling full) throws IOException {
        long sizeBytes = full.writer.upload(policy.placement().prices(), Throttle.NONE);
        ContainerRow row = new ContainerRow(
                full.id,
                packer.plannedBytes(full.id),
                sizeBytes,
                policy.placement().today());
        fates.add(new Fate(Fate.Kind.NEW, row, sizeBytes, 0));
    }

    Slot slotNow(Slot old) {
        return moved.getOrDefault(old, old);
    }
}
