package io.onefold.balancer.internal.model;

import java.util.Arrays;

/** Shares a number equally among holders, some of which are too small for their share. */
public final class FairShare {
    private FairShare() {}

    /** The least level at which the holders take {@code total}, or all that they can, with none above the level. */
    public static int level(int[] room, int total) {
        int[] rising = room.clone();
        Arrays.sort(rising);
        int left = total;
        for (int full = 0; full < rising.length; full++) {
            int share = Math.ceilDiv(left, rising.length - full);
            if (share <= rising[full]) {
                return share;
            }
            left -= rising[full];
        }
        return rising[rising.length - 1];
    }
}
