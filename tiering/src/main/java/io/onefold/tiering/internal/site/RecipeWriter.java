package io.onefold.tiering.internal.site;

import io.onefold.core.Address;
import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.blob.ExtentFormat;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.storage.Frame;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Offer;
import io.onefold.tiering.internal.format.Outline;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.UnprocessedPage;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes one shipment's unprocessed recipes to the inbox, a page at a time. It reads the files' trees, and none of their data. */
final class RecipeWriter {
    private final OpenTier tier;
    private final BlockReader reader;
    private final String head;
    private final Throttle throttle;
    private final List<TierFile> files = new ArrayList<>();
    private int pages;
    private long blockCount;

    // The page that is being filled.
    private final Map<Address, Integer> numbers = new HashMap<>();
    private final List<Offer> blocks = new ArrayList<>();
    private final BitSet usedByThisFile = new BitSet();
    private Outline outline = new Outline();

    RecipeWriter(OpenTier tier, BlockReader reader, String head, Throttle throttle) {
        this.tier = tier;
        this.reader = reader;
        this.head = head;
        this.throttle = throttle;
    }

    /** If it throws, the entries that it has written belong to no file. */
    void add(TierFile file) throws IOException {
        long from = position();
        usedByThisFile.clear();
        addEntries(file.version().blobs().stream().map(Extent.class::cast).toList(), file.need());
        files.add(file.withRecipe(0, from, position()));
    }

    /** Writes what is below these extents, and then their own entries. Returns the position of the first of those. */
    private long addEntries(List<Extent> extents, Need need) throws IOException {
        Threads.requireNoInterrupt();
        List<Extent> referring = extents.stream()
                .filter(extent -> !extent.references().isEmpty())
                .toList();
        List<Located> located = reader.locate(
                referring.stream().map(extent -> extent.references().getFirst()).toList());
        long[] firstChildren = new long[referring.size()];
        for (int i = 0; i < firstChildren.length; i++) {
            firstChildren[i] = referring.get(i) instanceof Extent.Node node
                    ? addEntries(ExtentFormat.children(node, reader.read(located.get(i))), need)
                    : -1;
        }
        long first = position();
        for (int i = 0; i < firstChildren.length; i++) {
            addEntry(located.get(i), firstChildren[i] < 0 ? 0 : position() - firstChildren[i], need);
        }
        return first;
    }

    private void addEntry(Located block, long distanceToChildren, Need need) throws IOException {
        int number = numbers.computeIfAbsent(block.info().address(), absent -> blocks.size());
        if (number == blocks.size()) {
            Located base = block.base();
            blocks.add(new Offer(
                    block.info().address(),
                    bytesOf(block),
                    block.info().base(),
                    base == null ? 0 : bytesOf(base),
                    need));
        } else if (!usedByThisFile.get(number)) {
            Offer old = blocks.get(number);
            blocks.set(
                    number,
                    new Offer(
                            old.address(),
                            old.bytes(),
                            old.base(),
                            old.baseBytes(),
                            old.need().plus(need, tier.timing().today())));
        }
        usedByThisFile.set(number);
        outline.add(number, distanceToChildren);
        if (outline.size() == Ids.PAGE_ENTRIES) {
            endPage();
        }
    }

    /** Its share of its frame, which it will compress about as well in a container. */
    private static int bytesOf(Located block) {
        Frame frame = block.location().frame();
        return (int)
                Math.max(1, (long) block.info().storedLength() * frame.storedLength() / Math.max(1, frame.length()));
    }

    private long position() {
        return Ids.position(pages, outline.size());
    }

    private void endPage() throws IOException {
        new UnprocessedPage(outline, blocks).write(tier.vault(), Shipment.pageName(head, pages++), throttle);
        blockCount += blocks.size();
        outline = new Outline();
        numbers.clear();
        blocks.clear();
        usedByThisFile.clear();
    }

    Shipment finish() throws IOException {
        if (outline.size() > 0) {
            endPage();
        }
        Shipment shipment = new Shipment(head, pages, blockCount);
        shipment.write(tier.vault(), files, throttle);
        return shipment;
    }
}
