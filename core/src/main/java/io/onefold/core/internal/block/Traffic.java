package io.onefold.core.internal.block;

import java.util.concurrent.atomic.LongAdder;

/** Counts what has passed through a store since it was opened. */
public record Traffic(
        LongAdder givenBytes, LongAdder duplicateBytes, LongAdder newBytes, LongAdder readBytes, LongAdder commits) {

    Traffic() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }
}
