package io.onefold.server.internal.cluster.collect;

/** One node's part in one collection. */
record Stewardship(Scratch scratch, PinLog pins, Marker marker, PackSweeper sweeper) {}
