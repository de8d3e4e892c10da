package io.onefold.core.internal.folders;

import io.onefold.core.Chunking;
import io.onefold.core.internal.crypto.Credential;
import org.jspecify.annotations.Nullable;

/** What the user asked for when opening a store. Null leaves the choice to the store, or to the default. */
public record Wishes(
        boolean create,
        @Nullable Chunking chunking,
        @Nullable Erasure erasure,
        @Nullable Credential credential) {}
