package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a block that is being written.
 *
 * @param whole the block as it is; its bytes last only until the plan is carried out
 * @param fresh what to store, or null if the store has the block
 * @param duplicate the copy that the store has
 * @param base the base of the delta to store, or of the duplicate
 * @param heals whether it replaces a copy that cannot be read, and so must be stored whole
 */
public record Plan(
        StoredBlock whole,
        @Nullable StoredBlock fresh,
        @Nullable BlockCopy duplicate,
        @Nullable BlockCopy base,
        boolean heals) {

    static Plan storeWhole(StoredBlock block, boolean heals) {
        return new Plan(block, block, null, null, heals);
    }

    static Plan relyOn(StoredBlock block, BlockCopy duplicate, @Nullable BlockCopy base) {
        return new Plan(block, null, duplicate, base, false);
    }

    public Plan withSketch(List<Long> sketch) {
        return storeWhole(new StoredBlock(info().withSketch(sketch), whole.bytes()), heals);
    }

    public Plan asDelta(StoredBlock delta, BlockCopy against) {
        return new Plan(whole, delta, null, against, false);
    }

    @Nullable
    Address baseAddress() {
        return fresh != null ? fresh.info().base() : duplicate != null ? duplicate.base() : null;
    }

    public BlockInfo info() {
        return whole.info();
    }
}
