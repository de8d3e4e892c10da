package io.onefold.core.internal.block;

import io.onefold.core.Address;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The blocks of all open packs, so that concurrent streams store what they have in common once. */
final class PendingBlocks {
    private final ConcurrentMap<Address, PendingBlock> byAddress = new ConcurrentHashMap<>();
    private final ConcurrentMap<Long, Address> byFeature = new ConcurrentHashMap<>();

    private final List<Lock> deltaLocks =
            Stream.<Lock>generate(ReentrantLock::new).limit(256).toList();

    /** Held by whoever claims that address for a delta, from before it has made sure that the block has no other copy. */
    Lock deltaLock(Address address) {
        return deltaLocks.get(Math.floorMod(address.hashCode(), deltaLocks.size()));
    }

    @Nullable
    PendingBlock get(Address address) {
        return byAddress.get(address);
    }

    List<PendingBlock> all() {
        return List.copyOf(byAddress.values());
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
