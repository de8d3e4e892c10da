package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.index.ShardHome;
import io.onefold.server.internal.cluster.lead.Reach;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import java.io.IOException;

/** Keeps the cluster told of this node: that it runs, and the state of its disks and its index. */
public final class Presence {
    private final Control control;
    private final MemberSetup setup;
    private final ShardHome index;
    private final Id run;
    private boolean hasCaughtUp;

    Presence(MemberSetup setup, ShardHome index, Dispatcher dispatcher, Reach reach, Id run) {
        this.control = setup.control();
        this.setup = setup;
        this.index = index;
        this.run = run;
        dispatcher.serve(Op.PING, (request, reply) -> {
            if (index.isBroken() || setup.disks().getFirst().hasFailed()) {
                throw new StoreUnavailableException("the disk with the node's index and log has failed");
            }
            Wire.flag(reply.id(run), isEnrolled());
            Wire.list(reply, reach.unreachable(), ByteSink::id);
            setup.disks()
                    .forEach(disk -> reply.id(disk.id()).varint(disk.device().freeBytes()));
        });
    }

    public Id run() {
        return run;
    }

    /** What a member submits for a newcomer, which cannot yet itself. */
    public MemberCommand.Enrol enrolment() {
        return new MemberCommand.Enrol(
                control.self(),
                setup.address(),
                setup.rack(),
                setup.disks().stream().map(NodeDisk::probe).toList(),
                run,
                index.id());
    }

    public boolean isEnrolled() {
        Member self = control.layout().members().get(control.self());
        return self != null && self.run().equals(run);
    }

    void announce() throws IOException {
        index.replaceIfBroken();
        ClusterState state = hasCaughtUp ? control.state() : control.latest();
        hasCaughtUp = true;
        Member self = state.layout().members().get(control.self());
        MemberCommand.Enrol enrolment = enrolment();
        boolean isOut = state.retired().contains(control.self()) || (self != null && self.fate() == Member.Fate.LOST);
        if (!isOut && (self == null || !enrolment.isKnownTo(self))) {
            control.submit(enrolment);
        }
    }
}
