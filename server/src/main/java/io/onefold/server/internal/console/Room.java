package io.onefold.server.internal.console;

import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.ClusterStatus;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** How much more a store can hold until its first disk, or node, is full. Each goes on taking its present share of the data. */
final class Room {
    /** A disk or a node, with how many of the store's equal shares it holds. */
    record Holder(long freeBytes, long shares) {}

    private Room() {}

    static long of(DataFolders folders) {
        return among(disksOf(folders));
    }

    /** Each folder is one share. A disk that fails to answer is left out, since the console is most needed then. */
    static Collection<Holder> disksOf(DataFolders folders) {
        Map<FileStore, Holder> disks = new HashMap<>();
        for (Path folder : folders.present()) {
            try {
                FileStore disk = Files.getFileStore(folder);
                disks.merge(
                        disk,
                        new Holder(disk.getUsableSpace(), 1),
                        (one, other) -> new Holder(one.freeBytes, one.shares + other.shares));
            } catch (IOException e) {
                LoggerFactory.getLogger(Room.class).debug("The disk of {} cannot be measured", folder, e);
            }
        }
        return disks.values();
    }

    static long of(ClusterStatus cluster) {
        List<Holder> nodes = new ArrayList<>();
        for (ClusterStatus.Node node : cluster.nodes()) {

            Long free = node.freeBytes();
            if (free != null && node.components() > 0) {
                nodes.add(new Holder(free, node.components()));
            }
        }
        return among(nodes);
    }

    static long among(Collection<Holder> holders) {
        double shares = (double) holders.stream().mapToLong(Holder::shares).sum();
        return Math.round(holders.stream()
                .mapToDouble(holder -> (double) holder.freeBytes * shares / (double) holder.shares)
                .min()
                .orElse(0));
    }
}
