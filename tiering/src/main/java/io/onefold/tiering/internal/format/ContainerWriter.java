package io.onefold.tiering.internal.format;

import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Prices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Builds a container in memory: blocks in order, compressed together in frames, and a table of them at the end. */
public final class ContainerWriter {
    public static final int MAX_BLOCKS = 8192;

    private static final int FRAME_BYTES = 256 << 10;

    private final Vault vault;
    private final long id;
    private final Bytes salt;
    private final Seal seal;
    private final ByteSink file = new ByteSink();
    private final List<ContainerTable.Frame> frames = new ArrayList<>();
    private final List<BlockInfo> blocks = new ArrayList<>();
    private ByteSink frame = new ByteSink();
    private int blocksInFrame;

    public ContainerWriter(Vault vault, long id) {
        this.vault = vault;
        this.id = id;
        salt = vault.keys().newSalt();
        seal = vault.seal(Ids.containerName(id), salt);
        file.bytes(vault.header(FileHeader.Type.TIER_CONTAINER, Ids.containerName(id)));
    }

    public Slot add(StoredBlock block) {
        blocks.add(block.info().withSketch(List.of()));
        frame.bytes(block.bytes());
        blocksInFrame++;
        if (frame.size() >= FRAME_BYTES) {
            endFrame();
        }
        return new Slot(id, blocks.size() - 1);
    }

    private void endFrame() {
        Bytes compressed = vault.codec().compress(frame.view());
        boolean shrinks = compressed.length() < frame.size();
        Bytes sealed = seal.close(Seal.label(frames.size()), shrinks ? compressed : frame.view());
        frames.add(new ContainerTable.Frame(blocksInFrame, sealed.length(), shrinks, sealed.crc32c()));
        file.bytes(sealed);
        frame = new ByteSink(frame.view().array());
        blocksInFrame = 0;
    }

    /** Uploads it in the class that its id says, and returns its size. */
    public long upload(Prices prices, Throttle throttle) throws IOException {
        if (blocksInFrame > 0) {
            endFrame();
        }
        Bytes table = vault.pack(Ids.containerName(id), ContainerTable.encode(salt, frames, blocks));
        file.bytes(table).i32(table.length());
        vault.cloud()
                .put(
                        Ids.containerName(id),
                        file.view(),
                        prices.of(Ids.isCold(id)).storageClass(),
                        throttle);
        return file.size();
    }
}
