package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fingerprints blocks and decides which are new. A copy counts only if it, and its base, can be read. */
final class ExactPlanner implements Planner {
    private final FingerprintBackend fingerprints;
    private final BlockFinder finder;

    ExactPlanner(FingerprintBackend fingerprints, BlockFinder finder) {
        this.fingerprints = fingerprints;
        this.finder = finder;
    }

    @Override
    public List<Plan> plan(List<PlainBlock> blocks, Trail trail) throws IOException {
        List<Address> addresses = fingerprints.fingerprint(blocks);
        List<@Nullable BlockCopy> copies = finder.find(addresses);
        Map<Address, BlockCopy> bases = finder.findBases(copies);
        List<Plan> plans = new ArrayList<>(blocks.size());
        for (int i = 0; i < blocks.size(); i++) {
            StoredBlock whole = new StoredBlock(
                    BlockInfo.whole(addresses.get(i), blocks.get(i)),
                    blocks.get(i).body());
            BlockCopy copy = copies.get(i);
            BlockCopy base = copy == null ? null : bases.get(copy.base());
            if (copy != null && finder.canRelyOn(copy, base)) {
                requireSame(whole.info(), copy);
                plans.add(Plan.relyOn(whole, copy, base));
            } else {
                plans.add(Plan.storeWhole(whole, copy != null));
            }
        }
        return plans;
    }

    static void requireSame(BlockInfo block, BlockCopy copy) throws OnefoldException {
        if (block.length() != copy.length() || block.crc() != copy.crc()) {
            throw new CorruptDataException("two different blocks got the address " + block.address()
                    + ", so the write was refused: check this machine's memory and processor");
        }
    }
}
