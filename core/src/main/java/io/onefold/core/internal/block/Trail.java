package io.onefold.core.internal.block;

import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream last matched what is stored. Packs keep their stream's order, so the block after the last match is a
 * good guess for the next block, also when their sketches differ.
 */
public final class Trail {
    /** How many blocks may match nothing before the guessing stops. */
    private static final int MAX_MISSES = 2;

    /** How many blocks of another kind may lie between two neighbours. */
    private static final int MAX_GAP = 256;

    private final int direction;
    private @Nullable BlockCopy match;
    private int misses;

    public Trail() {
        this(1);
    }

    private Trail(int direction) {
        this.direction = direction;
    }

    /** A trail for going through a batch from its end. */
    public static Trail backwards() {
        return new Trail(-1);
    }

    public void matched(BlockCopy copy) {
        match = copy;
        misses = 0;
    }

    public void missed() {
        if (++misses > MAX_MISSES) {
            match = null;
        }
    }

    public @Nullable BlockCopy match() {
        return match;
    }

    /** The stored block that should correspond to the stream's next one, or null. */
    public @Nullable BlockInfo guess(BlockKind kind, BlockFinder finder) throws IOException {
        int toPass = misses;
        for (int distance = 1; match != null && distance <= MAX_GAP; distance++) {
            Location neighbour = finder.locate(match, direction * distance);
            if (neighbour == null) {
                break;
            }
            if (neighbour.info().kind() == kind && toPass-- == 0) {
                return neighbour.info();
            }
        }
        return null;
    }
}
