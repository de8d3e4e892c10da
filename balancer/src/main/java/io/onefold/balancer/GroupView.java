package io.onefold.balancer;

import java.util.List;

/**
 * What {@link TemporaryHomes} knows of one group.
 *
 * @param homes each component's device in the arrangement
 * @param locations where each component is now: its home, or a temporary one
 * @param componentBytes the size of one component now
 * @param moving whether one of the group's components is being moved or rebuilt
 */
public record GroupView(int group, List<String> homes, List<String> locations, long componentBytes, boolean moving) {
    /** Throws {@link IllegalArgumentException} if the lists differ in length, or the size is negative. */
    public GroupView {
        homes = List.copyOf(homes);
        locations = List.copyOf(locations);
        if (homes.size() != locations.size()) {
            throw new IllegalArgumentException(homes.size() + " homes, but " + locations.size() + " locations");
        }
        if (componentBytes < 0) {
            throw new IllegalArgumentException("componentBytes is negative");
        }
    }
}
