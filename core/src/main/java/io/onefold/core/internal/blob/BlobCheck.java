package io.onefold.core.internal.blob;

import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Finds out whether a blob can be read, without putting its bytes together. */
public final class BlobCheck {
    private static final int BATCH = 256;

    private BlobCheck() {}

    /** Reads the tree, and of the other blocks those in damaged packs, or all if {@code thorough}. */
    public static void run(BlockStore blocks, Extent blob, boolean thorough) throws IOException {
        ExtentCursor cursor = new ExtentCursor(blocks.reader(), blob, 0, blob.size());
        while (cursor.hasNext()) {
            List<Extent.Data> batch = new ArrayList<>();
            while (cursor.hasNext() && batch.size() < BATCH) {
                if (cursor.next().leaf() instanceof Extent.Data data) {
                    batch.add(data);
                }
            }
            Iterator<Located> located = blocks.reader()
                    .locate(batch.stream().map(Extent.Data::address).toList())
                    .iterator();
            for (Extent.Data data : batch) {
                Located block = located.next();
                ExtentFormat.requireMatch(data, block.info());
                if (thorough || block.isSuspect()) {
                    blocks.requireFingerprint(block, blocks.reader().read(block).body());
                }
            }
        }
    }
}
