package io.onefold.core.internal.storage;

import io.onefold.core.StoreStats;

/** The one implementation of {@link StoreStats}. */
public record Figures(long blocks, long uniqueBytes, long deltaSavedBytes, long storedBytes, long freeBytes)
        implements StoreStats {}
