package io.onefold.server.internal.cluster.control;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;

/** A change of the cluster's state. Each checks what it rests on, since its sender may have been asleep for any time. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "command")
public sealed interface Command permits MemberCommand, MapCommand, RootCommand, SweepCommand {
    /** The next state, or null to refuse. */
    @Nullable
    ClusterState applyTo(ClusterState state);
}
