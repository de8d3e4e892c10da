package io.onefold.balancer;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.transition.DeviceIds;
import io.onefold.balancer.internal.transition.Dispatcher;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the next steps from the present arrangement towards a target (Derrick's TrGuide). It keeps no state, so a new
 * target may arrive at any time. In whatever order the steps finish:
 *
 * <ol>
 *   <li>capacity stays at least that of the worse of start and target;
 *   <li>so does resilience: how many devices, servers and racks may fail, whatever the code;
 *   <li>at most one distinguished component of a group is moving;
 *   <li>at most three components of a group are moving.
 * </ol>
 *
 * <p>The first two always hold. A step that must break one of the others says so in {@link Step#relaxed}.
 */
public final class TransitionGuide {
    private final Hierarchy hierarchy;
    private final int movesPerDevice;
    private final @Nullable Arrangement start;
    private final Set<String> closed;

    /**
     * A guide for one topology.
     *
     * @param topology holds all devices of the target. One that is left out is emptied, and counts for no server or
     *     rack meanwhile. That suits a failed one; for one that works, see {@link #closing}.
     * @param movesPerDevice a device that sends this many components gets no further step that sends, and likewise for
     *     receiving
     */
    public TransitionGuide(Topology topology, int movesPerDevice) {
        this(topology.hierarchy(), movesPerDevice, null, Set.of());
    }

    private TransitionGuide(Hierarchy hierarchy, int movesPerDevice, @Nullable Arrangement start, Set<String> closed) {
        if (movesPerDevice < 1) {
            throw new IllegalArgumentException("movesPerDevice must be at least 1, not " + movesPerDevice);
        }
        this.hierarchy = hierarchy;
        this.movesPerDevice = movesPerDevice;
        this.start = start;
        this.closed = closed;
    }

    /**
     * A guide that knows where the transition began. At a standstill it falls back as far as the capacity and resilience
     * of that arrangement, rather than break a rule of stability. Without it, the present counts as the start.
     */
    public TransitionGuide startedAt(Arrangement start) {
        return new TransitionGuide(hierarchy, movesPerDevice, start, closed);
    }

    /**
     * A guide that moves nothing to these devices, such as those that are full or being emptied. They still send, and
     * what they hold counts for resilience. A component whose target is one of them waits.
     */
    public TransitionGuide closing(Set<String> devices) {
        return new TransitionGuide(hierarchy, movesPerDevice, start, Set.copyOf(devices));
    }

    /**
     * The steps to start now, beside those under way. With none under way, there is one unless the target is reached
     * or waits for a closed device.
     *
     * @param present with the finished steps applied, and those under way not
     */
    public List<Step> next(Arrangement present, Arrangement target, Collection<Step> underWay) {
        return next(present, target, underWay, Set.of());
    }

    /** The same, but moves nothing from or to the devices that are {@code down}, and so may have to wait for them. */
    public List<Step> next(Arrangement present, Arrangement target, Collection<Step> underWay, Set<String> down) {
        Arrangement first = start == null ? present : start;
        present.checkSameShape(first);
        present.checkSameShape(target);
        List<String> leaving = present.devices().stream()
                .filter(name -> hierarchy.deviceNamed(name) == Hierarchy.NONE)
                .toList();
        DeviceIds ids = new DeviceIds(hierarchy, leaving);
        Dispatcher dispatcher = new Dispatcher(
                ids,
                present.width(),
                first.ids(ids::idOf),
                present.ids(ids::idOf),
                target.ids(hierarchy::requireDevice));
        return dispatcher.next(underWay, down, closed, movesPerDevice);
    }
}
