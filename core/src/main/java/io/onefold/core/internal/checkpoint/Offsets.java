package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The paper's Algorithm 3: where this rank's chunks go in each partner's window, and the size of its own. Senders lie in a window in
 * the order of their ranks, which also holds when a partner is passed over.
 */
record Offsets(Map<Integer, Integer> inPartners, int ownWindow) {
    static Offsets agree(Team team, Map<Integer, List<Address>> toSend) throws IOException {
        ByteSink own = new ByteSink();
        toSend.forEach((partner, chunks) -> own.varint(partner).varint(chunks.size()));
        List<ByteSource> loads = team.allGather(own);
        int[] filled = new int[team.size];
        Map<Integer, Integer> offsets = new HashMap<>();
        for (int sender = 0; sender < team.size; sender++) {
            for (ByteSource load = loads.get(sender); load.remaining() > 0; ) {
                int partner = load.varint(team.size - 1);
                if (sender == team.rank) {
                    offsets.put(partner, filled[partner]);
                }
                filled[partner] = Math.addExact(filled[partner], load.varint(Integer.MAX_VALUE));
            }
        }
        return new Offsets(offsets, filled[team.rank]);
    }
}
