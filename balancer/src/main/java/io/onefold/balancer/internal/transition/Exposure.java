package io.onefold.balancer.internal.transition;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How many of a group's components are lost at worst with one unit of a level, with two, and so on. The first number is
 * not enough: 9+3 with one pair on a server survives two servers, and with two such pairs only one.
 */
final class Exposure {
    private final int[] lost;

    private Exposure(int[] lost) {
        this.lost = lost;
    }

    /** Takes the unit of each component. One that is being copied may be given twice, so there may be more than width. */
    static Exposure of(int[] units, int width) {
        int[] shares = rankedShares(units);
        int[] lost = new int[width];
        for (int failures = 0, sum = 0; failures < width; failures++) {
            sum += failures < shares.length ? shares[failures] : 0;
            lost[failures] = Math.min(sum, width);
        }
        return new Exposure(lost);
    }

    /** How often each unit occurs, the most frequent first. */
    private static int[] rankedShares(int[] units) {
        int[] sorted = units.clone();
        Arrays.sort(sorted);
        int[] negated = new int[sorted.length];
        for (int next = 0, run = 0; next < sorted.length; next++) {
            run = next > 0 && sorted[next] == sorted[next - 1] ? run : next;
            negated[run]--;
        }
        Arrays.sort(negated);
        Arrays.setAll(negated, rank -> -negated[rank]);
        return negated;
    }

    Exposure worse(Exposure other) {
        return new Exposure(IntStream.range(0, lost.length)
                .map(failures -> Math.max(lost[failures], other.lost[failures]))
                .toArray());
    }

    /** The share of the last of the fewest units that together hold more than the bound allows, or 0 if none do. */
    int shareBeyond(Exposure bound) {
        for (int failures = 0; failures < lost.length; failures++) {
            if (lost[failures] > bound.lost[failures]) {
                return lost[failures] - (failures == 0 ? 0 : lost[failures - 1]);
            }
        }
        return 0;
    }
}
