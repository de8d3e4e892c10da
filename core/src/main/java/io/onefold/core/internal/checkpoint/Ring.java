package io.onefold.core.internal.checkpoint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** An order of the ranks. A rank's partners are those after it. */
final class Ring {
    private final int[] order;
    private final int[] position;
    private final Spread spread;

    private Ring(int[] order, Spread spread) {
        this.order = order;
        this.spread = spread;
        position = new int[order.length];
        for (int i = 0; i < order.length; i++) {
            position[order[i]] = i;
        }
    }

    static Ring inOrder(Spread spread) {
        return new Ring(IntStream.range(0, spread.ranks()).toArray(), spread);
    }

    /**
     * The paper's Algorithm 2: the rank that sends most, then the K-1 that send least, and so on. One that shares a host with those
     * just before it waits its turn, since they could not use it and would all fall on the rank after.
     */
    static Ring shuffled(long[] sendLoads, Spread spread) {
        List<Integer> heaviestFirst = new ArrayList<>(IntStream.range(0, sendLoads.length)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> -sendLoads[rank]))
                .toList());
        int[] order = new int[sendLoads.length];
        for (int i = 0; i < order.length; i++) {
            List<Integer> left = i % spread.copies == 0 ? heaviestFirst : heaviestFirst.reversed();
            int[] before = Arrays.copyOfRange(order, Math.max(0, i - spread.copies + 1), i);
            int place = IntStream.range(0, left.size())
                    .filter(n -> spread.admits(before, left.get(n)))
                    .findFirst()
                    .orElse(0);
            order[i] = left.remove(/* index */ place);
        }
        return new Ring(order, spread);
    }

    /** The holders, and after them the sender's first partner that may join them. */
    int[] withPartner(int[] holders, int sender) {
        for (int distance = 1; distance < order.length; distance++) {
            int partner = order[(position[sender] + distance) % order.length];
            if (spread.admits(holders, partner)) {
                return spread.with(holders, partner);
            }
        }
        throw new IllegalStateException("no rank can join " + Arrays.toString(holders));
    }

    /** The holders, and as many of the sender's partners as make K. */
    int[] filled(int[] holders, int sender) {
        int[] all = holders;
        while (all.length < spread.copies) {
            all = withPartner(all, sender);
        }
        return all;
    }
}
