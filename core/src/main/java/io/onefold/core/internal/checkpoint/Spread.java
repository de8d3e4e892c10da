package io.onefold.core.internal.checkpoint;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which ranks may keep a chunk together: different ones, with as few on one host as the job's hosts allow. */
final class Spread {
    final int copies;

    private final int[] hostOf;
    private final int[] placeOnHost;
    private final int mostOnAHost;

    Spread(List<String> hosts, int copies) {
        this.copies = copies;
        hostOf = new int[hosts.size()];
        placeOnHost = new int[hosts.size()];
        Map<String, Integer> numbers = new HashMap<>();
        int[] ranksOn = new int[hosts.size()];
        for (int rank = 0; rank < hosts.size(); rank++) {
            hostOf[rank] = numbers.computeIfAbsent(hosts.get(rank), host -> numbers.size());
            placeOnHost[rank] = ranksOn[hostOf[rank]]++;
        }
        // Taking each host's first rank, then each one's second and so on, the last one taken shows the least crowding
        // there can be.
        mostOnAHost =
                Arrays.stream(placeOnHost).sorted().skip(copies - 1).findFirst().orElseThrow() + 1;
    }

    int ranks() {
        return hostOf.length;
    }

    boolean admits(int[] holders, int rank) {
        int onItsHost = 0;
        for (int holder : holders) {
            if (holder == rank) {
                return false;
            }
            onItsHost += hostOf[holder] == hostOf[rank] ? 1 : 0;
        }
        return holders.length < copies && onItsHost < mostOnAHost;
    }

    /** The holders, and the rank after them if it is admitted. */
    int[] with(int[] holders, int rank) {
        if (!admits(holders, rank)) {
            return holders;
        }
        int[] more = Arrays.copyOf(holders, holders.length + 1);
        more[holders.length] = rank;
        return more;
    }

    static boolean contains(int[] holders, int rank) {
        for (int holder : holders) {
            if (holder == rank) {
                return true;
            }
        }
        return false;
    }
}
