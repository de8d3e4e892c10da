package io.onefold.core;

/** How well a store is guarded against failing disks and prying eyes. Only Onefold implements this interface. */
public interface Protection {
    /** K of the erasure code: 1 for a store in one folder. */
    int dataFragments();

    /** M of the erasure code: how many folders may fail when no repair is owed. */
    int parityFragments();

    /** How many folders the store has, present or not. */
    int folders();

    /** How many of them are missing, empty, damaged or failing. */
    int lostFolders();

    /** How many more folders may fail now with no data lost, as far as is known. It is negative if some may be lost already. */
    int survivableFailures();

    /** Whether {@link Maintenance#repair} has folders to replace or fragments to rebuild. */
    boolean owesRepairs();

    /** How often, since the store was opened, a read had to decode around damage in a folder that is not lost. */
    long damagedReads();

    /** Whether enough of the store is there to take writes. */
    boolean isWritable();

    /** Whether the store needs a {@link Secret} to open. */
    boolean isEncrypted();
}
