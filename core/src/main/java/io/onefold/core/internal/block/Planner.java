package io.onefold.core.internal.block;

import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.util.List;

/** Decides what to do with blocks that are being written. It changes nothing, so any number of threads may plan at once. */
public interface Planner {

    /** A plan for each of a stream's consecutive blocks. {@code trail} is where the stream was, and is moved on. */
    List<Plan> plan(List<PlainBlock> blocks, Trail trail) throws IOException;

    default Plan plan(PlainBlock block, Trail trail) throws IOException {
        return plan(List.of(block), trail).getFirst();
    }
}
