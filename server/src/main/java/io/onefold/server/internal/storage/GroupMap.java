package io.onefold.server.internal.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each group's components are.
 *
 * @param spare for each group, how many more of its components may be lost; negative if it cannot be read now
 * @param moves the first of the components that are being copied or rebuilt now
 */
public record GroupMap(List<Integer> spare, List<Row> rows, List<Move> moves) {
    /**
     * What one node holds.
     *
     * @param cells a letter for each group: {@code w} whole, {@code p} planned to move away, {@code o} moving out, {@code i}
     *     moving in, {@code r} to be rebuilt here, {@code d} on a node or disk that is down, and a dot for nothing
     */
    public record Row(String node, String cells) {}

    /**
     * One component on its way. Nodes are named by their ids.
     *
     * @param from null if it is rebuilt from the group's other components
     * @param copied whether it has arrived, and waits for the moves that take effect with it
     */
    public record Move(int group, int component, @Nullable String from, String to, boolean copied) {}
}
