package io.onefold.core.checkpoint;

/** What one rank did in a dump, in bytes of chunks before compression. Only Onefold implements this interface. */
public interface DumpReport {
    /** The size of its state. */
    long stateBytes();

    /** What its store did not have before, of its own chunks and those that it received. */
    long storedBytes();

    /** What it sent to other ranks. */
    long sentBytes();

    /** What it received from other ranks. */
    long receivedBytes();

    /** Whether the dump took the place of a checkpoint, or cleared one away that had failed, so that a collection would free room. */
    boolean leftGarbage();
}
