package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.TierFile;

/** The entries of one file in one page, on their way to that page. {@code job} last wrote it. */
record Stretch(int job, long from, int count, Need need) {
    static final Coding<Stretch> CODING = new Coding<>(
            (stretch, sink) -> stretch.need.writeTo(
                    sink.varint(stretch.job).varint(stretch.from).varint(stretch.count)),
            source -> new Stretch(
                    source.varint(Ids.MAX_JOB),
                    source.varint(),
                    source.varint(Ids.PAGE_ENTRIES),
                    Need.readFrom(source)));

    static Stretch of(TierFile file, long page) {
        long from = Math.max(file.from(), Ids.position(page, 0));
        return new Stretch(
                file.recipeJob(), from, (int) (Math.min(file.until(), Ids.position(page + 1, 0)) - from), file.need());
    }

    long page() {
        return Ids.pageAt(from);
    }
}
