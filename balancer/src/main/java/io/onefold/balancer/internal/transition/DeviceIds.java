package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.Hierarchy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the devices of a topology, and after them those that are leaving it, of which only the name is known. */
public final class DeviceIds {
    private final Hierarchy hierarchy;
    private final List<String> leaving;
    private final Map<String, Integer> leavingIds = new HashMap<>();

    public DeviceIds(Hierarchy hierarchy, List<String> leaving) {
        this.hierarchy = hierarchy;
        this.leaving = leaving;
        leaving.forEach(name -> leavingIds.put(name, hierarchy.devices() + leavingIds.size()));
    }

    /** {@link Hierarchy#NONE} for any other name. */
    public int idOf(String name) {
        return leavingIds.getOrDefault(name, hierarchy.deviceNamed(name));
    }

    Hierarchy hierarchy() {
        return hierarchy;
    }

    int count() {
        return hierarchy.devices() + leaving.size();
    }

    boolean isStaying(int device) {
        return device >= 0 && device < hierarchy.devices();
    }

    String nameOf(int device) {
        return isStaying(device) ? hierarchy.nameOf(device) : leaving.get(device - hierarchy.devices());
    }

    boolean share(Level level, int one, int another) {
        return isStaying(one) && isStaying(another) && hierarchy.unitOf(level, one) == hierarchy.unitOf(level, another);
    }
}
