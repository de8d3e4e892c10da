package io.onefold.server.internal.cluster.store;

import io.onefold.core.Protection;
import io.onefold.core.internal.ProtectionNow;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A cluster's protection. Its folders are all its nodes' disks. */
final class ClusterProtection {
    private ClusterProtection() {}

    static Protection of(Control control, long damagedReads) {
        Layout layout = control.layout();
        Erasure code = control.erasure();
        List<Site> sites = layout.members().values().stream()
                .flatMap(member -> member.disks().stream().map(disk -> new Site(member.id(), disk.id())))
                .toList();
        // One that has been made up for is no longer missed.
        Set<Site> lost = layout.groups().stream()
                .flatMap(group -> group.components().stream())
                .map(Component::site)
                .filter(site -> !layout.isUp(site))
                .collect(Collectors.toSet());
        return new ProtectionNow(
                code.data(),
                code.parity(),
                sites.size(),
                lost.size(),
                layout.margin(code),
                layout.owesRepairs(code),
                damagedReads,
                // What this node has heard may be old, so only a write can tell, and it fails as unavailable.
                true,
                control.charter().keys().encrypts());
    }
}
