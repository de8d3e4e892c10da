package io.onefold.core.checkpoint;

import java.time.Instant;
import java.util.List;

/** A committed checkpoint. Only Onefold implements this interface. */
public interface CheckpointInfo {
    /** The name that it was dumped under. */
    String name();

    /** When its dump began, by the clock of rank 0. */
    Instant created();

    /** How many ranks keep each of its chunks. */
    int copies();

    /** The size of all ranks' state together. */
    long sizeBytes();

    /** The ranks that have lost their part of it. It can be restored as long as they are fewer than its copies. */
    List<Integer> lostRanks();
}
