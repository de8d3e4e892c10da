package io.onefold.core.parity;

import java.nio.file.Path;
import java.util.List;

/** What a check or a repair of a parity set found. Only Onefold implements this interface. */
public interface ParityReport {
    /** The most that a finding lists of either kind of range. */
    int MAX_RANGES = 100;

    /** The state in which a file was found. */
    enum State {
        /** Some blocks differ, though its size and time of modification are as they were. */
        DAMAGED,
        /** It is not there. */
        MISSING,
        /** Its size or time of modification differs. Its blocks may or may not. */
        EDITED
    }

    /** Consecutive blocks of a file, in bytes. */
    record Range(long offset, long length) {}

    /** One of the protected files, or of the set's own, that is not as it was written. */
    interface Finding {
        /** Where the file is, or should be. */
        Path path();

        /** What has happened to it. */
        State state();

        /** Whether its bytes differ. They do unless only its time of modification has changed. */
        boolean differs();

        /** How many of the blocks that were recorded are wrong or gone. */
        long badBlocks();

        /** The first of the bad blocks. */
        List<Range> bad();

        /** How many of the bad blocks cannot be rebuilt. */
        long lostBlocks();

        /** The first of the blocks that cannot be rebuilt. */
        List<Range> lost();

        /** Whether this repair has put it right. */
        boolean repaired();
    }

    /** The number of protected files, all of which were read. */
    int files();

    /** The protected files that were not intact, and then the set's own. */
    List<Finding> findings();

    /** Whether all files now have the bytes that were recorded, the set's own too. */
    default boolean isWhole() {
        return findings().stream().allMatch(finding -> finding.repaired() || !finding.differs());
    }
}
