package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.ratis.protocol.LeaderElectionManagementRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.LifeCycle;

/** One run of Ratis's server, from its start to its close, and the care that its role needs. */
final class Ratis implements Closeable {
    private final RaftServer server;
    private final RaftServer.Division division;
    private final RatisMachine machine;
    private final Host host;
    private boolean electionsPaused;

    private Ratis(RaftServer server, RatisMachine machine, Host host) throws IOException {
        this.server = server;
        this.division = server.getDivision(host.identity().groupId());
        this.machine = machine;
        this.host = host;
        machine.whenClosed(() -> host.internals().stopWriter(division.getRaftLog()));
    }

    static Ratis start(Host host) throws IOException {
        RatisMachine machine = new RatisMachine(host.replica(), host.folder());
        host.folder().recover().ifPresent(snapshot -> {
            host.replica().restore(snapshot);
            machine.startFrom(snapshot.last());
        });
        Throwable broken = host.replica().broken();
        if (broken != null) {
            throw new OnefoldException("The cluster's state cannot be used: " + broken, broken);
        }
        Identity identity = host.identity();
        RaftServer server = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(identity.self()))
                .setGroup(RaftGroup.valueOf(identity.groupId(), Peers.forRatis(identity.founders())))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStateMachine(machine)
                .setProperties(host.tuning().properties(host.folder().path()))
                .setParameters(new RatisRpc(host).parameters())
                .build();
        try {
            server.start();
            return new Ratis(server, machine, host);
        } catch (IOException | RuntimeException e) {
            server.close();
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            throw new OnefoldException(
                    "The cluster's log in " + host.folder().path() + " cannot be read: " + root.getMessage(), e);
        }
    }

    RaftServer.Division division() {
        return division;
    }

    RatisMachine machine() {
        return machine;
    }

    /** A listener that is made a voter takes up that role only when the change is complete, which may need its vote. */
    boolean needsRestart() {
        DivisionInfo info = division.getInfo();
        return !info.isAlive()
                || (info.isListener()
                        && votes()
                        && info.getRoleInfoProto()
                                        .getFollowerInfo()
                                        .getLeaderInfo()
                                        .getLastRpcElapsedTimeMs()
                                > host.tuning().silence().toMillis());
    }

    /** Lets a voter vote, and keeps one that has left from standing for election, at which Ratis would close. */
    void fitRole() throws IOException {
        if (isStarting() && votes()) {
            synchronized (division) {
                if (isStarting()) {
                    host.internals().startVoting(division);
                }
            }
        }
        boolean mayLead = division.getRaftConf().getCurrentPeers().stream()
                .map(RaftPeer::getId)
                .anyMatch(division.getId()::equals);
        if (electionsPaused == mayLead && !isStarting()) {
            RaftGroupId group = host.identity().groupId();
            server.leaderElectionManagement(
                    mayLead
                            ? LeaderElectionManagementRequest.newResume(
                                    host.client(), division.getId(), group, CallId.getAndIncrement())
                            : LeaderElectionManagementRequest.newPause(
                                    host.client(), division.getId(), group, CallId.getAndIncrement()));
            electionsPaused = !mayLead;
        }
    }

    private boolean votes() {
        return division.getRaftConf().getPeer(division.getId()) != null;
    }

    private boolean isStarting() {
        return division.getInfo().getLifeCycleState() == LifeCycle.State.STARTING;
    }

    /** Also waits for a close that Ratis has begun by itself. */
    @Override
    public void close() throws IOException {
        server.close();
        long deadline = System.nanoTime() + host.tuning().admission().toNanos();
        while (division.getInfo().getLifeCycleState() == LifeCycle.State.CLOSING) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("the log does not close");
            }
            Wire.pause(host.tuning().tick());
        }
    }
}
