package io.onefold.core.internal.block;

import io.onefold.core.Address;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The blocks of all open packs, so that concurrent streams store what they have in common once. */
final class PendingBlocks {
    private final ConcurrentMap<Address, PendingBlock> byAddress = new ConcurrentHashMap<>();
    private final ConcurrentMap<Long, Address> byFeature = new ConcurrentHashMap<>();

    @Nullable
    PendingBlock get(Address address) {
        return byAddress.get(address);
    }

    @Nullable
    Address similar(long feature) {
        return byFeature.get(feature);
    }

    /** Registers a block, unless its address is now claimed by other than {@code expected}. */
    boolean claim(PendingBlock block, @Nullable PendingBlock expected) {
        Address address = block.info().address();
        boolean claimed = expected == null
                ? byAddress.putIfAbsent(address, block) == null
                : byAddress.replace(address, expected, block);
        if (claimed) {
            block.info().sketch().forEach(feature -> byFeature.put(feature, address));
        }
        return claimed;
    }

    void remove(PendingBlock block) {
        byAddress.remove(block.info().address(), block);
        block.info()
                .sketch()
                .forEach(feature -> byFeature.remove(feature, block.info().address()));
    }
}
