package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asks the ranks that kept a chunk for an earlier checkpoint to keep it for the new one too, so that it need not be sent again. */
final class Keepers {
    /** No bytes are sent, so a request can be about this many messages' worth of chunks. Its holder may read them all. */
    private static final int BATCHES = 8;

    private Keepers() {}

    /**
     * Returns, for each distinct chunk, the ranks that have agreed.
     *
     * @param base this rank's manifest of the earlier checkpoint, if it has one
     * @param hasShare whether this rank has its share of that checkpoint
     */
    static int[][] ask(
            Team team, Spread spread, Chunks chunks, @Nullable Manifest base, boolean hasShare, ShareWriter share)
            throws IOException {
        int[][] kept = new int[chunks.distinct().size()][];
        Arrays.fill(kept, new int[0]);
        List<Team.Step> steps = new ArrayList<>();
        claims(spread, chunks, base).forEach((holder, claimed) -> {
            for (List<Address> batch : Team.batches(claimed, BATCHES * chunks.batch())) {
                steps.add(() -> {
                    ByteSink request = new ByteSink();
                    batch.forEach(request::address);
                    ByteSource answer = team.access(holder, request);
                    BitSet.valueOf(answer.bytes(answer.remaining()).buffer()).stream()
                            .map(i -> chunks.indexOf(batch.get(i)))
                            .forEach(index -> kept[index] = spread.with(kept[index], holder));
                });
            }
        });
        // Not all ranks at once should ask the same one.
        Collections.rotate(steps, -team.rank * (steps.size() / team.size));
        team.exchange(
                "finding copies",
                request -> hasShare ? share.keep(addressesIn(request)).toByteArray() : new byte[0],
                steps);
        return kept;
    }

    private static Map<Integer, List<Address>> claims(Spread spread, Chunks chunks, @Nullable Manifest base) {
        Map<Integer, List<Address>> claims = new TreeMap<>();
        for (Address chunk : chunks.distinct()) {
            int index = base == null ? -1 : base.chunks().indexOf(chunk);
            if (base != null && index >= 0) {
                // The number of copies, or the ranks' hosts, may be others by now.
                int[] holders = {};
                for (int holder : base.holders()[index]) {
                    holders = spread.with(holders, holder);
                }
                for (int holder : holders) {
                    claims.computeIfAbsent(holder, any -> new ArrayList<>()).add(chunk);
                }
            }
        }
        return claims;
    }

    static List<Address> addressesIn(byte[] request) {
        List<Address> addresses = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(request); rest.hasRemaining(); ) {
            addresses.add(Address.readFrom(rest));
        }
        return addresses;
    }
}
