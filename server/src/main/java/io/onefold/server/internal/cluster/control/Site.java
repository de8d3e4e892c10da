package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;

/** One disk of one node. */
public record Site(Id node, Id disk) {}
