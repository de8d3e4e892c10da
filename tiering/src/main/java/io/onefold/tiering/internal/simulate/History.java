package io.onefold.tiering.internal.simulate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Every piece that the sets of files ever hold. Each set keeps its size, and shares nothing with another. */
final class History {
    /** A piece is never split between containers, so it must be well below their size. */
    private static final int MAX_PIECE_BLOCKS = 64;

    /** The share of the changes that delete a context and append as much; the others modify one in place. */
    private static final double DELETIONS = 0.25;

    private final Workload workload;
    private final List<List<List<Piece>>> arrivals = new ArrayList<>();
    private int pieces;

    /** Blocks that were written together and are still there. */
    private record Run(long position, int blocks, int firstDay) {}

    History(Workload workload, int sets) {
        this.workload = workload;
        Random random = new Random(workload.seed());
        for (int set = 0; set < sets; set++) {
            arrivals.add(generate(random));
        }
    }

    int pieces() {
        return pieces;
    }

    /** What a set holds on a day, in order, given what it held the day before. */
    List<Piece> next(int set, int day, List<Piece> before) {
        if (arrivals.get(set).get(day).isEmpty()) {
            // A set keeps its size, so nothing has gone either.
            return before;
        }
        List<Piece> now = new ArrayList<>(before);
        now.removeIf(piece -> piece.goneDay() == day);
        now.addAll(arrivals.get(set).get(day));
        now.sort(Comparator.comparingLong(Piece::position));
        return now;
    }

    private List<List<Piece>> generate(Random random) {
        List<List<Piece>> byDay = new ArrayList<>();
        byDay.add(new ArrayList<>());
        List<Run> runs = new ArrayList<>(List.of(new Run(0, workload.setBlocks(), 0)));
        long end = workload.setBlocks();
        double owedBlocks = 0;
        for (int day = 1; day < workload.days(); day++) {
            byDay.add(new ArrayList<>());
            owedBlocks += workload.changePerDay() * workload.setBlocks();
            while (owedBlocks > 0) {
                int start = random.nextInt(workload.setBlocks());
                int context = (int) StrictMath.pow(workload.longestContext() + 1.0, random.nextDouble());
                int blocks = Math.min(context, workload.setBlocks() - start);
                int from = split(runs, start);
                List<Run> changed = runs.subList(from, split(runs, start + blocks));
                long position = changed.getFirst().position;
                retire(changed, day, byDay);
                if (random.nextDouble() < DELETIONS) {
                    runs.add(new Run(end, blocks, day));
                    end += blocks;
                } else {
                    runs.add(from, new Run(position, blocks, day));
                }
                owedBlocks -= blocks;
            }
        }
        retire(runs, workload.days(), byDay);
        return byDay;
    }

    /** Makes a run start after that many blocks, and returns its index. */
    private static int split(List<Run> runs, int blocks) {
        int index = 0;
        int left = blocks;
        while (left > 0 && left >= runs.get(index).blocks) {
            left -= runs.get(index++).blocks;
        }
        if (left > 0) {
            Run run = runs.get(index);
            runs.set(index++, new Run(run.position, left, run.firstDay));
            runs.add(index, new Run(run.position + left, run.blocks - left, run.firstDay));
        }
        return index;
    }

    private void retire(List<Run> runs, int day, List<List<Piece>> byDay) {
        for (Run run : runs) {
            // What changed twice in a day was in no backup.
            for (int done = 0; done < run.blocks && run.firstDay < day; done += MAX_PIECE_BLOCKS) {
                int blocks = Math.min(MAX_PIECE_BLOCKS, run.blocks - done);
                byDay.get(run.firstDay).add(new Piece(pieces++, run.position + done, blocks, run.firstDay, day));
            }
        }
        runs.clear();
    }
}
