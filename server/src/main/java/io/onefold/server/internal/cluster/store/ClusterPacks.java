package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.core.internal.storage.Packs;
import io.onefold.server.internal.cluster.control.Disk;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Publisher;
import io.onefold.server.internal.cluster.pack.SmallCommits;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The packs, coded across their groups' components. */
record ClusterPacks(PackParts parts, SmallCommits small) implements Packs {
    @Override
    public PackWriter create(boolean metadata) throws IOException {
        if (metadata) {
            return parts.create(PackStyle.METADATA, Publisher.Purpose.METADATA);
        }
        requireRoomForData();
        return parts.create(PackStyle.BULK, Publisher.Purpose.DATA);
    }

    @Override
    public void append(List<StoredBlock> blocks) throws IOException {
        small.append(blocks);
    }

    @Override
    public @Nullable Location locate(Place place) throws IOException {
        return parts.reader().locate(place);
    }

    @Override
    public boolean protects(Id pack) throws IOException {
        return parts.surveyor().protects(pack);
    }

    @Override
    public boolean collectsElsewhere() {
        return true;
    }

    @Override
    public int failures() {
        return parts.control().layout().failures();
    }

    @Override
    public void requireProtectedSince(int failures) throws StoreUnavailableException {
        Layout layout = parts.control().layout();
        Erasure code = parts.control().erasure();
        if (failures < layout.failures() && layout.margin(code) < code.leastMargin()) {
            throw new StoreUnavailableException(
                    "a node failed during the write, and left it too little redundancy: try again");
        }
    }

    /** Any pack may need any disk that holds a component, so one that is full stops them all until the balancer has eased it. */
    @Override
    public void requireRoomForData() throws StoreFullException {
        Layout layout = parts.control().layout();
        for (Member member : layout.members().values()) {
            for (Disk disk : member.disks()) {
                if (disk.health() == Disk.Health.FULL
                        && member.up()
                        && holdsComponents(layout, new Site(member.id(), disk.id()))) {
                    throw new StoreFullException(
                            "a disk of node " + member.address() + " is full: delete and collect, or add a node");
                }
            }
        }
    }

    private static boolean holdsComponents(Layout layout, Site site) {
        return layout.groups().stream()
                .flatMap(group -> group.components().stream())
                .anyMatch(each -> each.site().equals(site));
    }
}
