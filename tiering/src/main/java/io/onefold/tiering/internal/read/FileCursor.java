package io.onefold.tiering.internal.read;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.blob.ExtentFormat;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.format.DamagedContainerException;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a blob's tree and its recipe together, through a range. If a collection moves the file meanwhile, it follows that too. */
final class FileCursor {
    private static final int WINDOW_BYTES = 4 << 20;
    private static final int WINDOW_LEAVES = 2048;

    /** Bytes, or that many zeros. */
    record Piece(@Nullable Bytes bytes, long length) {}

    /** An extent, and its entry as a distance from the file's first, which stays the same when the file is pushed again. */
    private record Spot(Extent extent, long entry) {}

    private record Leaf(Spot spot, long offset, long length) {}

    private interface Attempt<T> {
        T run(TierFile file) throws IOException;
    }

    private final OpenTier tier;
    private final TierReader reader;
    private final Deque<Spot> ahead = new ArrayDeque<>();
    private TierFile file;
    private long toSkip;
    private long remaining;

    FileCursor(OpenTier tier, TierReader reader, TierFile file, Extent blob, long offset, long length) {
        this.tier = tier;
        this.reader = reader;
        this.file = file;
        ahead.add(new Spot(
                blob,
                blob.references().isEmpty()
                        ? 0
                        : file.positionOf(blob.references().getFirst()) - file.from()));
        toSkip = offset;
        remaining = length;
    }

    boolean hasNext() {
        return remaining > 0;
    }

    /** The next few megabytes. */
    List<Piece> next() throws IOException {
        List<Leaf> leaves = new ArrayList<>();
        for (long bytes = 0; hasNext() && bytes < WINDOW_BYTES && leaves.size() < WINDOW_LEAVES; ) {
            leaves.add(nextLeaf());
            bytes += leaves.getLast().spot.extent instanceof Extent.Zeros ? 0 : leaves.getLast().length;
        }
        Map<Address, PlainBlock> blocks = blocksOf(leaves.stream()
                .map(Leaf::spot)
                .filter(spot -> spot.extent instanceof Extent.Data)
                .toList());
        List<Piece> pieces = new ArrayList<>();
        for (Leaf leaf : leaves) {
            Bytes whole = switch (leaf.spot.extent) {
                case Extent.Data data -> matching(data, requireNonNull(blocks.get(data.address())));
                case Extent.Literal literal -> literal.bytes();
                default -> null;
            };
            pieces.add(
                    new Piece(whole == null ? null : whole.slice((int) leaf.offset, (int) leaf.length), leaf.length));
        }
        return pieces;
    }

    private Bytes matching(Extent.Data extent, PlainBlock block) throws CorruptDataException {
        if (block.body().length() != extent.length() || block.body().crc32c() != extent.crc()) {
            throw new CorruptDataException(file.name().path() + " was not written with block " + extent.address());
        }
        return block.body();
    }

    private Leaf nextLeaf() throws IOException {
        while (true) {
            Spot spot = ahead.removeFirst();
            if (spot.extent.size() <= toSkip) {
                toSkip -= spot.extent.size();
            } else if (spot.extent instanceof Extent.Node node) {
                childrenOf(node, spot).reversed().forEach(ahead::addFirst);
            } else {
                Leaf leaf = new Leaf(spot, toSkip, Math.min(spot.extent.size() - toSkip, remaining));
                toSkip = 0;
                remaining -= leaf.length;
                return leaf;
            }
        }
    }

    private List<Spot> childrenOf(Extent.Node node, Spot spot) throws IOException {
        long entry = onLatest(now -> reader.firstChildOf(now, now.from() + spot.entry) - now.from());
        List<Spot> children = new ArrayList<>();
        for (Extent child : ExtentFormat.children(
                node, requireNonNull(blocksOf(List.of(spot)).get(node.address())))) {
            children.add(new Spot(child, entry));
            entry += child.references().size();
        }
        return children;
    }

    private Map<Address, PlainBlock> blocksOf(List<Spot> spots) throws IOException {
        return onLatest(now -> reader.blocks(
                now,
                spots.stream()
                        .map(spot ->
                                new TierReader.Wanted(spot.extent.references().getFirst(), now.from() + spot.entry))
                        .toList()));
    }

    /**
     * What is missing or unsound is damage only if the latest catalog still leads to it, and a fresh table agrees: a task that
     * was run twice may have written its container again, under another salt.
     */
    private <T> T onLatest(Attempt<T> attempt) throws IOException {
        Set<Long> doubted = new HashSet<>();
        while (true) {
            try {
                return attempt.run(file);
            } catch (MissingObjectException | DamagedContainerException e) {
                if (e instanceof DamagedContainerException damaged && doubted.add(damaged.container())) {
                    reader.forgetTable(damaged.container());
                    continue;
                }
                tier.files().refresh();
                TierFile now = tier.files()
                        .find(file.name())
                        .filter(found -> found.roots().equals(file.roots()))
                        .orElseThrow(() -> new NoSuchBlobException(file.name().path()
                                + " was removed from the tier, or replaced, while it was being read"));
                if (now.recipeJob() == file.recipeJob()) {
                    if (e instanceof DamagedContainerException damaged) {
                        reader.note(damaged);
                    }
                    throw new CorruptDataException(
                            file.name().path() + " cannot be read from the tier: " + e.getMessage(), e);
                }
                file = now;
            }
        }
    }
}
