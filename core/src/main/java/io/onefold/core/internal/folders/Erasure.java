package io.onefold.core.internal.folders;

/** How many fragments of a pack hold its bytes, and how many more are computed from them. */
public record Erasure(int data, int parity) {
    public static final Erasure NONE = new Erasure(1, 0);
    public static final int MAX_FRAGMENTS = 32;

    public Erasure {
        if (data < 1 || parity < 0 || (long) data + parity > MAX_FRAGMENTS) {
            throw new IllegalArgumentException(
                    "an erasure code K+M has a K of 1 or more and up to 32 fragments in all, so " + data + "+" + parity
                            + " is none");
        }
    }

    public int fragments() {
        return data + parity;
    }

    /** How many more failures a write must be able to survive. */
    public int leastMargin() {
        return Math.min(1, parity);
    }

    /** The code for a new pack when so many folders are up. It narrows only if this one would have no margin left. */
    public Erasure over(int folders) {
        return folders >= data + leastMargin() ? this : new Erasure(folders - 1, 1);
    }

    @Override
    public String toString() {
        return data + "+" + parity;
    }
}
