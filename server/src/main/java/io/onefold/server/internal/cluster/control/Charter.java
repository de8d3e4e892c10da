package io.onefold.server.internal.cluster.control;

import io.onefold.core.Chunking;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a cluster is founded, and known to a node before it hears from Raft.
 *
 * @param cluster also the id of the store, in every file's header
 * @param key the master key as this node keeps it, once it has been unlocked from there
 */
public record Charter(
        Id cluster,
        Erasure erasure,
        Chunking chunking,
        Keyring keys,
        @Nullable WrappedKey key) {
    public Charter(Id cluster, Erasure erasure, Chunking chunking, Keyring keys) {
        this(cluster, erasure, chunking, keys, null);
    }
}
