package io.onefold.core.internal.parity;

import io.onefold.core.parity.ParityReport;
import io.onefold.core.parity.ParityReport.Range;
import io.onefold.core.parity.ParityReport.State;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What is wrong with one file. The survey, the recovery and the repair each add to it. */
final class FileFinding implements ParityReport.Finding {
    /** Counts blocks that come in order, and joins neighbours. */
    static final class Blocks {
        private final List<Range> ranges = new ArrayList<>();
        private long count;

        void add(long offset, long length) {
            count++;
            if (!ranges.isEmpty()
                    && ranges.getLast().offset() + ranges.getLast().length() == offset) {
                Range last = ranges.removeLast();
                ranges.add(new Range(last.offset(), last.length() + length));
            } else if (ranges.size() < ParityReport.MAX_RANGES) {
                ranges.add(new Range(offset, length));
            }
        }
    }

    final Blocks badOnes = new Blocks();
    final Blocks lostOnes = new Blocks();

    private final Path path;
    private final State state;
    private final boolean sizeDiffers;
    private boolean repaired;

    FileFinding(Path path, State state, boolean sizeDiffers) {
        this.path = path;
        this.state = state;
        this.sizeDiffers = sizeDiffers;
    }

    boolean isNews() {
        return state != State.DAMAGED || differs();
    }

    void markRepaired() {
        repaired = true;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public boolean differs() {
        return state == State.MISSING || sizeDiffers || badOnes.count > 0;
    }

    @Override
    public long badBlocks() {
        return badOnes.count;
    }

    @Override
    public List<Range> bad() {
        return List.copyOf(badOnes.ranges);
    }

    @Override
    public long lostBlocks() {
        return lostOnes.count;
    }

    @Override
    public List<Range> lost() {
        return List.copyOf(lostOnes.ranges);
    }

    @Override
    public boolean repaired() {
        return repaired;
    }

    @Override
    public String toString() {
        return path + ": " + state + ", bad " + bad() + ", lost " + lost() + (repaired ? ", repaired" : "");
    }
}
