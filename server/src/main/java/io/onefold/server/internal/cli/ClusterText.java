package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.ClusterStatus;
import io.onefold.server.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of {@code cluster status}. */
final class ClusterText {
    private static final int ID_CHARACTERS = 8;
    private static final int LEFT_ALIGNED_COLUMNS = 5;

    private ClusterText() {}

    static String of(ClusterStatus cluster) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("node", "id", "rack", "state", "role", "components", "ranges", "stored", "free"));
        cluster.nodes().forEach(node -> rows.add(row(cluster, node)));
        return String.join(
                "\n",
                Text.table(rows, LEFT_ALIGNED_COLUMNS),
                "",
                "status    " + cluster.status() + meaning(cluster.status()) + damage(cluster.damagedPacks()),
                "code      " + cluster.erasure() + ", in " + Text.count(cluster.groups(), "group"),
                "survives  " + survival(cluster),
                "moving    " + moves(cluster));
    }

    private static List<String> row(ClusterStatus cluster, ClusterStatus.Node node) {
        List<String> state = new ArrayList<>(List.of(node.up() ? "up" : "down"));
        if (!node.fate().equals("staying")) {
            state.add(node.fate());
        }
        node.disks().stream()
                .filter(disk ->
                        disk.health().equals("full") || (disk.health().equals("failed") && disk.components() > 0))
                .map(disk -> "a disk " + disk.health())
                .distinct()
                .forEach(state::add);
        return List.of(
                node.address(),
                node.id().substring(0, ID_CHARACTERS),
                node.rack().isEmpty() ? "-" : Text.printable(node.rack()),
                String.join(", ", state),
                node.up() && node.address().equals(cluster.leader()) ? "leader" : node.votes() ? "voter" : "-",
                String.valueOf(node.components()),
                String.valueOf(node.ranges()),
                size(node.storedBytes()),
                size(node.freeBytes()));
    }

    private static String size(@Nullable Long bytes) {
        return bytes == null ? "-" : Text.size(bytes);
    }

    private static String meaning(String status) {
        return switch (status) {
            case "removed" -> ": this node is out of the cluster, and shows what it last heard";
            case "no-majority" -> ": this node reaches too few voters, and answers with 503; start the others";
            case "forming" -> ": it waits for its founders, takes in a store, or recovers";
            case "damaged" -> ": some data cannot be read until nodes come back";
            case "degraded" -> ": all data can be read, and a node is down or repairs are owed";
            default -> "";
        };
    }

    private static String damage(int packs) {
        return packs == 0
                ? ""
                : "\ndamage    " + Text.count(packs, "pack")
                        + " gave wrong bytes; 'onefold repair' mends what it can, and names the objects to store again";
    }

    private static String survival(ClusterStatus cluster) {
        if (cluster.survivableFailures() < 0) {
            return "no failure";
        }
        return "the loss of " + Text.count(cluster.survivableFailures(), "more node")
                + (cluster.survivesARack() ? ", or of any rack" : "")
                + (cluster.spareVoters() >= 0
                        ? "; it serves with " + Text.count(cluster.spareVoters(), "more voter") + " down"
                        : "");
    }

    private static String moves(ClusterStatus cluster) {
        return cluster.toMove() + cluster.toRebuild() == 0
                ? "nothing"
                : Text.count(cluster.moving(), "component") + " now; " + cluster.toMove() + " to move and "
                        + cluster.toRebuild() + " to rebuild";
    }
}
