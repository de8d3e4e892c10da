package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;

/** A line of a processed recipe, on its way to its page. */
public record Answer(Use use, Slot slot) {
    public static final Coding<Answer> CODING = new Coding<>(
            (answer, sink) -> {
                answer.use.writeTo(sink);
                answer.slot.writeTo(sink);
            },
            source -> new Answer(Use.readFrom(source), Slot.readFrom(source)));

    public void applyTo(ProcessedPage page) {
        page.set(Ids.indexAt(use.position()), use.isBase(), slot);
    }
}
