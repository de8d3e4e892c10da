package io.onefold.server.internal.cluster.store;

import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;
import io.onefold.server.internal.cluster.collect.Scratch;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a node's engine runs on. A simulation chooses the parts, so that one seed decides a whole run.
 *
 * @param disks the first also holds the index
 * @param databases whose flush makes earlier writes durable, and is cheap
 * @param grace how long a node may be down before what it held is rebuilt elsewhere
 * @param maxGroups the groups are not split beyond this
 */
public record MemberSetup(
        Control control,
        String address,
        String rack,
        List<NodeDisk> disks,
        Network network,
        Clockwork clock,
        Supplier<Id> ids,
        Database.Factory databases,
        Scratch.Place scratch,
        MemoryPlan memory,
        Workers workers,
        FingerprintBackend fingerprints,
        boolean deltas,
        Duration grace,
        int maxGroups) {}
