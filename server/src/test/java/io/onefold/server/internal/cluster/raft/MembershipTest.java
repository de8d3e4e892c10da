package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembershipTest extends GroupTestBase {
    @Test
    void aGroupGrowsFromOneSwapsRolesLosesItsLeaderAndReplacesTheDead() throws IOException {
        Group.Member a = group.found(1).getFirst();
        Group.Member b = group.newcomer("b");
        Group.Member c = group.newcomer("c");
        Group.Member d = group.newcomer("d");
        change(a, List.of(a, b, c), List.of(d));
        d.write("from a follower");
        assertThat(b.read()).contains("from a follower");

        // The leader asks for its own demotion, and the follower is promoted after a restart.
        d.log.close();
        d.reopen();
        Group.Member leader = group.leaderAmong(List.of(a, b, c));
        List<Group.Member> voters = Group.except(List.of(a, b, c, d), leader);
        change(leader, voters, List.of(leader));
        assertThat(leader.log.isLeader()).isFalse();
        outgrowTheLog(leader);

        // It goes on following through an election that needs the promoted node.
        Group.Member dead = group.leaderAmong(voters).equals(d) ? voters.getFirst() : group.leaderAmong(voters);
        dead.log.close();
        leader.write("after the election");
        List<Group.Member> living = Group.except(voters, dead);
        awaitPurge(living);

        Group.Member heir = group.newcomer("heir", dead.network);
        assertThatThrownBy(
                        () -> new Wire(d, Group.ID).ask(dead.peer, Wire.Kind.TERM, Bytes.EMPTY, Duration.ofMinutes(1)))
                .hasMessageContaining("it is node heir, not " + dead.peer.id());
        assertThatThrownBy(() ->
                        new Wire(d, new Id(1, 2)).ask(heir.peer, Wire.Kind.TERM, Bytes.EMPTY, Duration.ofMinutes(1)))
                .hasMessageContaining("another cluster");
        change(leader, List.of(living.get(0), living.get(1), heir), List.of(leader));
        assertThat(heir.journal.restores.get()).isPositive();

        // The heir's vote counts.
        group.isolate(List.of(living.getFirst()));
        heir.write("the end");
        assertThat(leader.read())
                .contains("from a follower", "after the election", "the end")
                .isEqualTo(heir.read());
    }

    @Test
    void aLeaderHandsOverToAVoterThatHasItsLog() throws IOException {
        List<Group.Member> all = group.found(3);
        Group.Member leader = group.leaderAmong(all);
        List<Group.Member> others = Group.except(all, leader);
        others.getFirst().log.close();
        leader.write("before");

        Group.eventually(() -> {
            leader.log.handOver();
            assertThat(others.getLast().log.isLeader()).isTrue();
        });
        assertThat(others.getLast().read()).contains("before");
    }

    @Test
    void deadPeersHoldUpNoChangeAndCannotBeReliedOn() throws IOException {
        List<Group.Member> all = group.found(3);
        Group.Member leader = group.leaderAmong(all);
        Group.Member deadVoter = Group.except(all, leader).getFirst();
        Group.Member deadFollower = group.newcomer("x");
        Group.Member follower = group.newcomer("y");
        change(leader, all, List.of(deadFollower));
        group.isolate(List.of(deadVoter, deadFollower));

        change(leader, all, List.of(deadFollower, follower));
        follower.write("still here");
        Group.eventually(() -> assertThatThrownBy(() -> leader.log.reconfigure(
                        List.of(leader.peer, deadVoter.peer, deadFollower.peer), List.of(follower.peer)))
                .hasMessageContaining("node x cannot be added"));
        assertThatThrownBy(() -> leader.log.reconfigure(List.of(leader.peer, deadVoter.peer), List.of(follower.peer)))
                .hasMessageContaining("no majority of the voters would be up");
        assertThatThrownBy(() -> leader.log.reconfigure(List.of(leader.peer), List.of(leader.peer)))
                .isInstanceOf(IllegalArgumentException.class);

        // A follower may have the leader removed, and be the only voter left.
        change(follower, List.of(follower), List.of());
        follower.write("alone");
        assertThat(follower.read()).contains("still here", "alone");
    }

    private static void change(Group.Member caller, List<Group.Member> voters, List<Group.Member> followers) {
        Group.eventually(() -> caller.log.reconfigure(Group.peers(voters), Group.peers(followers)));
        assertThat(caller.log.voters()).containsExactlyInAnyOrderElementsOf(Group.peers(voters));
        assertThat(caller.log.followers()).containsExactlyInAnyOrderElementsOf(Group.peers(followers));
    }
}
