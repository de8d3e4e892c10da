package io.onefold.core.parity;

/** What a parity set protects, and at what cost. Only Onefold implements this interface. */
public interface ParityStats {
    /** The number of files. */
    int files();

    /** The size of the files. */
    long inputBytes();

    /** The number of blocks in the files. */
    long blocks();

    /** How many blocks are zeros or copies of others, and so were not coded. */
    long redundantBlocks();

    /** The size of all M parity files. */
    long parityBytes();

    /** The size of one of the M+1 maps. */
    long mapBytes();

    /** How many files may be lost whole, whichever they are, while all else is intact. */
    int wholeFilesSurvived();
}
