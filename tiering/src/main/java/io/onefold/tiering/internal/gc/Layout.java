package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** So many of the files' blocks lie in so many runs of neighbours. A restore needs a request for each run. */
record Layout(long blocks, long runs) {
    static final Coding<Layout> CODING = new Coding<>(
            (layout, sink) -> sink.varint(layout.blocks).varint(layout.runs),
            source -> new Layout(source.varint(), source.varint()));

    /** That of a file's distinct blocks in a page, with their bases. A reader sorts them by their slots too. */
    static Layout of(ProcessedPage page, int[] blocks) {
        List<Slot> slots = IntStream.of(blocks)
                .boxed()
                .flatMap(block -> Stream.of(page.slot(block), page.base(block)))
                .filter(slot -> !slot.isNone())
                .sorted()
                .toList();
        long runs = IntStream.range(0, slots.size())
                .filter(i -> i == 0
                        || slots.get(i).container() != slots.get(i - 1).container()
                        || slots.get(i).ordinal() > slots.get(i - 1).ordinal() + 1)
                .count();
        return new Layout(slots.size(), runs);
    }

    Layout plus(Layout other) {
        return new Layout(blocks + other.blocks, runs + other.runs);
    }
}
