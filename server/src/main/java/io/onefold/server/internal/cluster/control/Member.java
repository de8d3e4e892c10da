package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.List;

/**
 * A node.
 *
 * @param run which start of its process this is
 * @param index which database its index is; another one starts empty
 * @param fence how often packs were deleted without its pins being heard, which voids the sessions that it had open
 */
public record Member(
        Id id, String address, String rack, List<Disk> disks, Id run, Id index, boolean up, Fate fate, long fence) {
    /** What the operator wants of it. */
    public enum Fate {
        STAYING,
        LEAVING,
        LOST
    }

    public boolean hasWorking(Id disk) {
        return disks.stream().anyMatch(each -> each.id().equals(disk) && each.health() != Disk.Health.FAILED);
    }

    Member with(boolean isUp, Fate next, long nextFence) {
        return new Member(id, address, rack, disks, run, index, isUp, next, nextFence);
    }
}
