package io.onefold.core.internal;

import io.onefold.core.Chunking;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.format.Id;
import org.jspecify.annotations.Nullable;

/**
 * What decides the addresses that a store gives to data, and so which stores can share blocks.
 *
 * @param key the master key as the store keeps it, if it is encrypted
 */
public record StoreIdentity(
        Id store, Chunking chunking, Keyring keys, @Nullable WrappedKey key) {}
