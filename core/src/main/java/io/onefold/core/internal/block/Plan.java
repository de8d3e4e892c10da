package io.onefold.core.internal.block;

import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a block that is being written.
 *
 * @param whole the block as it is; its bytes last only until the plan is carried out
 * @param fresh what to store, or null if the store has the block
 * @param duplicate the copy that the store has
 * @param base the base of the delta to store, or of the duplicate
 */
public record Plan(
        StoredBlock whole,
        @Nullable StoredBlock fresh,
        @Nullable BlockCopy duplicate,
        @Nullable BlockCopy base) {

    public static Plan storeWhole(StoredBlock block) {
        return new Plan(block, block, null, null);
    }

    public BlockInfo info() {
        return whole.info();
    }
}
