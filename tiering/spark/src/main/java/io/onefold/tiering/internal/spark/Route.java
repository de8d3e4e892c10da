package io.onefold.tiering.internal.spark;

import java.io.Serializable;

/** Where a chunk is going. */
record Route(int channel, int partition) implements Serializable {}
