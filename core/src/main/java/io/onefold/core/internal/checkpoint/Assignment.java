package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Decides, with the other ranks, who keeps each of this rank's chunks, and what this rank stores and sends. */
final class Assignment {
    /** The chunks of its own state that this rank stores. */
    final List<Address> toStore = new ArrayList<>();

    final Map<Integer, List<Address>> toSend = new TreeMap<>();
    /** The K ranks for each distinct chunk of the state. */
    final int[][] holders;

    /** A chunk's designated ranks, which send its missing copies in turn. */
    @SuppressWarnings("ArrayRecordComponent") // Duties are never compared.
    private record Duty(Sighting seen, int[] senders, int turn) {
        int senderOf(int copy) {
            return senders[(turn + copy) % senders.length];
        }
    }

    private final Team team;
    private final Spread spread;
    private final Ring ring;

    /** {@code kept} has, for each distinct chunk, the ranks that hold it from an earlier checkpoint. */
    Assignment(Team team, Spread spread, DumpSettings settings, Chunks chunks, int[][] kept) throws IOException {
        this.team = team;
        this.spread = spread;
        List<Duty> duties = duties(chunks, kept, settings.frequentChunks());
        ring = settings.shuffles() ? Ring.shuffled(sendLoads(duties), spread) : Ring.inOrder(spread);
        holders = new int[chunks.distinct().size()][];
        for (int i = 0; i < duties.size(); i++) {
            int[] all = carryOut(duties.get(i));
            if (i < holders.length) {
                holders[i] = all;
            }
        }
    }

    /** This rank and its partners, which keep its manifest. */
    int[] manifestHolders() {
        return ring.filled(new int[] {team.rank}, team.rank);
    }

    /** One for each of this rank's chunks, in order, and then those for chunks that it only keeps. */
    private List<Duty> duties(Chunks chunks, int[][] kept, int frequent) throws IOException {
        int[] onlyThis = {team.rank};
        List<Sighting> own = new ArrayList<>();
        List<Duty> duties = new ArrayList<>();
        for (int i = 0; i < kept.length; i++) {
            own.add(new Sighting(chunks.distinct().get(i), 1, spread.with(kept[i], team.rank), kept[i].length));
            duties.add(new Duty(own.getLast(), onlyThis, 0));
        }
        ByteSource view = team.allReduce(
                Sighting.encodeMostFrequent(own, frequent),
                (lower, higher) -> Sighting.merge(lower, higher, frequent, spread));
        for (int turn = 0; view.remaining() > 0; turn++) {
            Sighting seen = Sighting.readFrom(view);
            Duty duty = new Duty(seen, seen.ranks(), turn);
            int index = chunks.indexOf(seen.chunk());
            // Another rank's manifest may count on this one, so even a chunk that has its K keepers can bring a duty.
            if (index >= 0 && kept[index].length < spread.copies) {
                duties.set(index, duty);
            } else if (Spread.contains(seen.ranks(), team.rank)) {
                duties.add(duty);
            }
        }
        return duties;
    }

    private long[] sendLoads(List<Duty> duties) throws IOException {
        long own = 0;
        for (Duty duty : duties) {
            for (int copy = duty.seen.ranks().length; copy < spread.copies; copy++) {
                own += duty.senderOf(copy) == team.rank ? 1 : 0;
            }
        }
        List<ByteSource> all = team.allGather(new ByteSink().varint(own));
        long[] loads = new long[team.size];
        for (int rank = 0; rank < loads.length; rank++) {
            loads[rank] = all.get(rank).varint();
        }
        return loads;
    }

    /** Every rank that has the chunk comes to the same holders, without asking the senders. */
    private int[] carryOut(Duty duty) {
        Sighting seen = duty.seen;
        int[] all = seen.ranks();
        if (Spread.contains(Arrays.copyOfRange(all, seen.keepers(), all.length), team.rank)) {
            toStore.add(seen.chunk());
        }
        for (int copy = all.length; copy < spread.copies; copy++) {
            all = ring.withPartner(all, duty.senderOf(copy));
            if (duty.senderOf(copy) == team.rank) {
                toSend.computeIfAbsent(all[copy], partner -> new ArrayList<>()).add(seen.chunk());
            }
        }
        return all;
    }
}
