package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Answer;
import io.onefold.tiering.internal.format.Coding;

/** A use of the copy in a slot, on its way to that slot's container. */
record Reference(Answer answer, Need need) {
    static final Coding<Reference> CODING = new Coding<>(
            (reference, sink) -> {
                Answer.CODING.writer().accept(reference.answer, sink);
                reference.need.writeTo(sink);
            },
            source -> new Reference(Answer.CODING.reader().read(source), Need.readFrom(source)));
}
