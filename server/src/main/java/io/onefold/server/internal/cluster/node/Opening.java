package io.onefold.server.internal.cluster.node;

import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.origin.Founding;
import io.onefold.server.internal.cluster.origin.Recovery;
import io.onefold.server.internal.cluster.origin.SingleStore;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.store.MemberEngine;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a cluster its first map and roots, once there is a node at each founder's address. */
record Opening(NodeFolders folders, @Nullable Credential credential, MemberEngine engine) {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);

    /** One turn of the chore. */
    void step() throws IOException {
        Control control = engine.parts().control();
        NodeDescriptor self = folders.identity();
        if (control.state().open()) {
            dropCargo(self);
            return;
        }
        Terms.Origin origin = self.terms().origin();
        boolean isOurs = origin == Terms.Origin.SINGLE_STORE
                ? self.cargo() != NodeDescriptor.Cargo.NONE
                : control.consensus().isLeader();
        if (!isOurs || control.latest().open() || !absentFounders().isEmpty()) {
            return;
        }
        switch (origin) {
            case NOTHING -> Founding.run(engine);
            case PACKS -> Recovery.run(engine);
            case SINGLE_STORE -> takeInStore(self);
        }
    }

    /** What a cluster that is not open yet waits for. */
    String obstacle() {
        List<String> absent = absentFounders();
        if (!absent.isEmpty()) {
            return "for " + String.join(", ", absent) + " to take part";
        }
        return switch (folders.identity().terms().origin()) {
            case NOTHING -> "for the first map";
            case PACKS -> "for the recovery to read the packs";
            case SINGLE_STORE -> "for the store to be copied into the cluster";
        };
    }

    private List<String> absentFounders() {
        Collection<Member> members = engine.parts().control().layout().members().values();
        return folders.identity().terms().founders().stream()
                .map(Consensus.Peer::address)
                .filter(address -> members.stream()
                        .noneMatch(member -> member.up() && member.address().equals(address)))
                .toList();
    }

    private void takeInStore(NodeDescriptor self) throws IOException {
        try (SingleStore store = SingleStore.open(folders.devices(), credential, RocksDatabase.FACTORY)) {
            RootSet roots = store.roots();
            LOG.info("Copying the store into the cluster");
            if (store.copyInto(engine)) {
                folders.publish(self.with(NodeDescriptor.Cargo.COPIED));
            }
            engine.open(roots);
        }
    }

    private void dropCargo(NodeDescriptor self) throws IOException {
        if (self.cargo() == NodeDescriptor.Cargo.COPIED) {
            for (Device folder : folders.devices()) {
                SingleStore.delete(folder);
            }
            folders.publish(self.with(NodeDescriptor.Cargo.NONE));
            LOG.info("The cluster holds all of the store, whose own files are deleted");
        }
    }
}
