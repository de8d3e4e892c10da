package io.onefold.core.internal.blob;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.Address;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * The state of MD5 after the beginnings of recent streams. MD5 is the slowest step of a write, and cannot be split; a stream that
 * starts as another did takes that one's state instead. A beginning is named by a hash of the addresses of its blocks.
 */
public final class KnownPrefixes {
    private static final int ENTRY_MEMORY_BYTES = 350;

    private final Cache<Address, MessageDigest> states;

    KnownPrefixes(long memoryBytes) {
        states = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(memoryBytes / ENTRY_MEMORY_BYTES)
                .build();
    }

    /** Nobody may change the result. */
    @Nullable
    MessageDigest find(Address prefix) {
        return states.getIfPresent(prefix);
    }

    void remember(Address prefix, MessageDigest state) {
        states.put(prefix, state);
    }
}
