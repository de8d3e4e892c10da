package io.onefold.server.internal.cluster.node;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers, for a member, the nodes that are starting. */
record Doorkeeper(
        Terms terms, Control control, RatisConsensus raft, Entrance entrance, NodeSettings settings, Logbook logbook)
        implements Entrance.Host {
    private static final Logger LOG = LoggerFactory.getLogger(Doorkeeper.class);

    @Override
    public Greeting greet(Id asker) throws IOException {
        String keys = settings.keysOnFile()
                ? settings.folders().read(Credentials.FILE).stream()
                        .map(DataFolders.Copy::content)
                        .findFirst()
                        .orElse("")
                : "";
        return new Greeting(
                control.self(), null, terms, raft.leader().isPresent(), isDismissed(control.state(), asker), keys);
    }

    /** Once true, it stays so. */
    static boolean isDismissed(ClusterState state, Id node) {
        Member member = state.layout().members().get(node);
        return state.retired().contains(node) || (member != null && member.fate() == Member.Fate.LOST);
    }

    @Override
    public Entrance.Verdict admit(Entrance.Knock knock) throws IOException {
        if (!knock.log().equals(terms.log())) {
            return Entrance.Verdict.later("it is in another cluster");
        }
        ClusterState state;
        try {
            state = control.latest();
        } catch (StoreUnavailableException e) {
            return Entrance.Verdict.later("it reaches no majority of the voters");
        }
        if (isDismissed(state, knock.node())) {
            return new Entrance.Verdict(
                    "this node has been removed or replaced: empty its folders to join again", true);
        }
        if (!state.layout().members().containsKey(knock.node()) && !terms.hasFounder(knock.node())) {
            Optional<String> obstacle = makeRoom(state, knock);
            if (obstacle.isPresent()) {
                return Entrance.Verdict.later(obstacle.get());
            }
            if (knock.enrolment() != null && control.submit(knock.enrolment())) {
                LOG.info("Node {} has joined the cluster", knock.address());
            }
        }
        if (!state.open() && knock.enrolment() != null) {
            takeFoundersSeat(knock);
        }
        return Entrance.Verdict.WELCOME;
    }

    /** A node that answers at a member's address has taken its place. */
    private Optional<String> makeRoom(ClusterState state, Entrance.Knock knock) throws IOException {
        Greeting there = entrance.greet(List.of(knock.address()), control.self())
                .getFirst()
                .greeting();
        if (there == null || !there.node().equals(knock.node())) {
            return Optional.of("it cannot reach this node at " + knock.address()
                    + (there == null ? "" : ", where another one answers"));
        }
        if (!state.open()
                && raft.voters().stream().noneMatch(voter -> voter.address().equals(knock.address()))) {
            return Optional.of("the cluster is still forming");
        }
        Layout layout = state.layout();
        for (Member old : layout.members().values()) {
            if (old.address().equals(knock.address()) && old.fate() != Member.Fate.LOST) {
                if (old.up()) {
                    return Optional.of("the node that was at this address is not known to be down yet");
                }
                // Its disk may only have failed to mount.
                if (state.open() && !Operator.canRebuild(layout, control.erasure(), old.id())) {
                    return Optional.of(
                            "some data cannot be rebuilt without the folders that were at this address. Bring them or"
                                    + " other nodes back, or give that data up with 'onefold cluster replace --force'");
                }
                if (!control.submit(new MemberCommand.SetFate(old.id(), Member.Fate.LOST))) {
                    return Optional.of("the node that was at this address has changed meanwhile");
                }
                LOG.warn("Node {} has come back empty, and what it held is being rebuilt", knock.address());
            }
        }
        return Optional.empty();
    }

    /** The leader looks after the voters only once the cluster is open, and that needs a node at each founder's address. */
    private void takeFoundersSeat(Entrance.Knock knock) throws IOException {
        Consensus.Peer newcomer = new Consensus.Peer(knock.node().toString(), knock.address());
        List<Consensus.Peer> voters = raft.voters().stream()
                .map(voter -> voter.address().equals(knock.address()) ? newcomer : voter)
                .distinct()
                .toList();
        if (!voters.equals(raft.voters())) {
            raft.reconfigure(voters, List.of());
        }
    }

    @Override
    public void hear(Entrance.Note note) {
        if (note.log().equals(terms.log())) {
            logbook.hear(note.event());
        }
    }
}
