package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ReplicationTest extends GroupTestBase {
    @Test
    void aDeposedLeaderServesNothingStaleAndDropsWhatOnlyItLogged() throws IOException {
        List<Group.Member> all = group.found(3);
        Group.Member old = group.leaderAmong(all);
        old.write("first");
        old.read();

        group.isolate(List.of(old));
        assertThatThrownBy(old.log::catchUp)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("majority");
        assertThatThrownBy(() -> old.submit("lost")).isInstanceOf(StoreUnavailableException.class);
        Group.Member other = Group.except(all, old).getFirst();
        other.write("second");
        Group.eventually(() -> assertThat(old.log.isLeader()).isFalse());

        group.heal();
        assertThat(old.read())
                .contains("first", "second")
                .doesNotContain("lost")
                .isEqualTo(other.read());
    }

    @Test
    void aLeaderOutlastsAnswersThatStayAwayForAWhile() throws Exception {
        group = new Group(root, new Tuning(Group.QUICK.election(), Duration.ofMinutes(1), 32 << 10));
        List<Group.Member> all = group.found(3);
        group.weather = (from, to, kind) -> kind == Wire.Kind.VOTE.code ? Group.Fate.LOST : Group.Fate.DELIVERED;
        Group.Member leader = group.leaderAmong(all);
        group.weather = (from, to, kind) -> kind == Wire.Kind.VOTE.code ? Group.Fate.LOST : Group.Fate.REPLY_LOST;
        Thread.sleep(Group.QUICK.election().multipliedBy(5));
        assertThat(leader.log.isLeader()).isTrue();
    }

    @Test
    void aNodeThatCannotFollowStopsLeadingAndKeepsItsLogForANewerRelease() throws IOException {
        List<Group.Member> all = group.found(3);
        Group.Member old = group.leaderAmong(all);
        Group.Member other = Group.except(all, old).getFirst();
        old.journal.unknown = "new kind";
        other.write("new kind");
        Group.eventually(() -> assertThatThrownBy(old.log::catchUp).hasMessageContaining("has failed"));
        Group.eventually(() -> assertThat(old.log.isLeader()).isFalse());
        other.write("after");

        old.log.close();
        old.reopen();
        assertThat(old.read()).contains("new kind", "after").isEqualTo(other.read());
    }

    @Test
    void commandsApplyOnceAndReadsAreFreshThroughLossRepeatsAndElections() throws Exception {
        long seed = 8;
        Random random = new Random(seed);
        List<Group.Member> voters = group.found(3);
        Group.Member follower = group.newcomer("follower");
        Group.eventually(() -> voters.getFirst().log.reconfigure(Group.peers(voters), List.of(follower.peer)));
        AtomicReference<String> cutOff = new AtomicReference<>("");
        group.weather = (from, to, kind) -> {
            int dice = random.nextInt(100);
            if (from.equals(cutOff.get()) || to.equals(cutOff.get()) || dice == 0) {
                return Group.Fate.LOST;
            }
            int often = kind == Wire.Kind.SUBMIT.code ? 30 : 3;
            return dice <= often
                    ? Group.Fate.REPLY_LOST
                    : dice <= 2 * often ? Group.Fate.REPEATED : Group.Fate.DELIVERED;
        };
        Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
        AtomicInteger longest = new AtomicInteger();
        AtomicBoolean stop = new AtomicBoolean();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> clients = new ArrayList<>();
            for (Group.Member member : group.members) {
                for (String name : List.of("a", "b")) {
                    clients.add(threads.submit(() -> {
                        for (int i = 0; i < 100_000 && !stop.get(); i++) {
                            try {
                                String command = member.peer.id() + name + i;
                                int position = member.submit(command);
                                acknowledged.put(command, position);
                                int known = longest.accumulateAndGet(position + 1, Math::max);
                                member.log.catchUp();
                                assertThat(member.journal.lines().size())
                                        .as("seed %d", seed)
                                        .isGreaterThanOrEqualTo(known);
                            } catch (StoreUnavailableException e) {
                                Thread.sleep(10);
                            }
                        }
                        return null;
                    }));
                }
            }
            try {
                for (int round = 0; round < 3; round++) {
                    int before = acknowledged.size();
                    Group.eventually(() ->
                            assertThat(acknowledged.size()).as("seed %d", seed).isGreaterThan(before + 20));
                    String last = cutOff.get();
                    cutOff.set(
                            round == 2
                                    ? ""
                                    : group.leaderAmong(voters.stream()
                                                    .filter(each ->
                                                            !each.peer.address().equals(last))
                                                    .toList())
                                            .peer
                                            .address());
                }
                group.heal();
            } finally {
                stop.set(true);
            }
            for (Future<?> client : clients) {
                client.get();
            }
        }
        List<String> history = follower.read();
        assertThat(history).as("seed %d", seed).doesNotHaveDuplicates();
        acknowledged.forEach((command, position) ->
                assertThat(history.get(position)).as("seed %d", seed).isEqualTo(command));
        voters.forEach(voter -> assertThat(voter.read()).startsWith(history.toArray(String[]::new)));
    }

    @Test
    void aLaggardCatchesUpThoughTheLeadersSnapshotIsDamagedAndAllSurviveARestart() throws IOException {
        List<Group.Member> all = group.found(3);
        Group.Member leader = group.leaderAmong(all);
        Group.Member laggard = Group.except(all, leader).getFirst();
        String largest = "y".repeat(RatisConsensus.MAX_COMMAND_BYTES - 1);
        assertThatThrownBy(() -> leader.submit(largest + "yy")).isInstanceOf(IllegalArgumentException.class);

        group.isolate(List.of(laggard));
        outgrowTheLog(leader);
        leader.write(largest + "\n");
        leader.write("last");
        awaitPurge(Group.except(all, laggard));
        for (Group.Member holder : Group.except(all, laggard)) {
            Path file = holder.folder.resolve("snapshot");
            Group.eventually(() -> assertThat(Files.size(file)).isGreaterThan(largest.length()));
        }
        Path file = leader.folder.resolve("snapshot");
        byte[] damaged = Files.readAllBytes(file);
        damaged[damaged.length / 2] ^= 1;
        Files.write(file, damaged);
        group.heal();

        List<String> history = leader.read();
        assertThat(laggard.read().equals(history)).isTrue();
        assertThat(laggard.journal.restores.get()).isPositive();

        Group.stop(all);
        for (Group.Member member : Group.except(all, leader)) {
            member.reopen();
        }
        laggard.write("after");
        assertThat(laggard.read().subList(0, history.size()).equals(history)).isTrue();
    }
}
