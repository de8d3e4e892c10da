package io.onefold.balancer.internal.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * How many components each device gets. Any loads that keep within the servers' room can be arranged: giving each group
 * an equal fraction of every device is a flow, and so has an equivalent in whole numbers.
 */
public final class Quotas {
    private Quotas() {}

    /** A device's next component, with what it would cost in the order of the score. */
    private record Seat(int device, int sharingDevice, int sharingServer, Ratio server, Ratio ratio, boolean moved) {
        static final Comparator<Seat> BY_SIZE = Comparator.comparing(Seat::ratio);
        static final Comparator<Seat> BY_SCORE = Comparator.comparingInt(Seat::sharingDevice)
                .thenComparingInt(Seat::sharingServer)
                .thenComparing(Seat::server)
                .thenComparing(Seat::ratio)
                .thenComparing(Seat::moved)
                .thenComparingInt(Seat::device);
    }

    /** The best size is the N-th largest of the quotients capacity/k, leaving out those beyond a server's room. */
    public static Ratio bestSize(Problem problem) {
        int[] unlimited = new int[problem.hierarchy().devices()];
        Arrays.fill(unlimited, problem.serverRoom());
        return problem.hierarchy().fullest(deal(problem, unlimited, Seat.BY_SIZE));
    }

    /** The most that each device can hold at that size. */
    public static int[] atBestSize(Problem problem) {
        return problem.hierarchy().fitting(bestSize(problem), problem.serverRoom());
    }

    /** The loads within those quotas that are best for the full score. They add up to the number of components. */
    public static int[] balanced(Problem problem) {
        return deal(problem, atBestSize(problem), Seat.BY_SCORE);
    }

    /** Takes the cheapest seat again and again, which is optimal since no seat gets cheaper by another being taken. */
    private static int[] deal(Problem problem, int[] quota, Comparator<Seat> order) {
        Hierarchy hierarchy = problem.hierarchy();
        int[] before = hierarchy.loads(problem.origin().devices());
        int[] load = new int[hierarchy.devices()];
        PriorityQueue<Seat> seats = new PriorityQueue<>(order);
        IntConsumer offer = server -> {
            int first = hierarchy.firstDevice(server);
            int end = hierarchy.firstDevice(server + 1);
            int onServer = 0;
            for (int device = first; device < end; device++) {
                onServer += load[device];
            }
            Seat best = null;
            for (int device = first; device < end && onServer < problem.serverRoom(); device++) {
                Seat seat = new Seat(
                        device,
                        load[device] / problem.groups(),
                        onServer / problem.groups(),
                        new Ratio(onServer + 1, hierarchy.serverCapacity(server)),
                        new Ratio(load[device] + 1, hierarchy.capacity(device)),
                        load[device] >= before[device]);
                if (load[device] < quota[device] && (best == null || order.compare(seat, best) < 0)) {
                    best = seat;
                }
            }
            if (best != null) {
                seats.add(best);
            }
        };
        IntStream.range(0, hierarchy.servers()).forEach(offer);
        for (int dealt = 0; dealt < problem.components(); dealt++) {
            int device = seats.remove().device();
            load[device]++;
            offer.accept(hierarchy.serverOf(device));
        }
        return load;
    }
}
