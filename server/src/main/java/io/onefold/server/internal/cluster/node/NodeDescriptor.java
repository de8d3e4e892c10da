package io.onefold.server.internal.cluster.node;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ControlJson;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;

/**
 * Who a node is. Each of its folders has a copy, and the one with the highest generation holds.
 *
 * @param home the disk with the log and the index
 */
record NodeDescriptor(long generation, Terms terms, Id node, String address, Id home, Stage stage, Cargo cargo) {
    private static final int MAX_BYTES = 1 << 20;

    enum Stage {
        /** Its log may not have been made yet. */
        NEW,
        RUNNING,
        /** It waits to found a new log for the same packs. */
        TO_RECOVER
    }

    /** A single store in the same folders. */
    enum Cargo {
        NONE,
        TO_COPY,
        /** The cluster has all of it, so its files can go once that has opened. */
        COPIED
    }

    /** A folder's copy, and which disk that folder is. */
    record Copy(Id disk, NodeDescriptor descriptor) {}

    NodeDescriptor with(Stage next) {
        return new NodeDescriptor(generation, terms, node, address, home, next, cargo);
    }

    NodeDescriptor with(Cargo next) {
        return new NodeDescriptor(generation, terms, node, address, home, stage, next);
    }

    NodeDescriptor with(Terms next) {
        return new NodeDescriptor(generation, next, node, address, home, stage, cargo);
    }

    NodeDescriptor inGeneration(long next) {
        return new NodeDescriptor(next, terms, node, address, home, stage, cargo);
    }

    String describe() {
        return "node " + address + " of cluster " + terms.cluster();
    }

    Bytes encode(Id disk) {
        return new ByteSink()
                .bytes(new FileHeader(FileHeader.Type.NODE, terms.cluster(), disk).encode())
                .bytes(ControlJson.write(this))
                .checksum()
                .view();
    }

    static Copy read(Device folder) throws IOException {
        String name = folder.describe(Membership.NODE_FILE);
        Bytes file = folder.read(Membership.NODE_FILE, 0, (int) Math.min(folder.size(Membership.NODE_FILE), MAX_BYTES));
        FileHeader header = FileHeader.decode(file, name);
        ByteSource source = ByteSource.checked(file, name);
        source.bytes(FileHeader.BYTES);
        return new Copy(header.file(), ControlJson.read(Wire.rest(source), NodeDescriptor.class));
    }
}
