package io.onefold.objects.internal.range;

import io.onefold.core.SessionExpiredException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the writes to all of a node's ranges in one order. Those that arrive during a commit make up the next, which costs one
 * block for each range and one commit, however many they are. It needs the logs, but nothing of the tree.
 */
final class RangeSequencer {
    private static final Logger LOG = LoggerFactory.getLogger(RangeSequencer.class);
    private static final int MAX_TRIES = 3;
    private static final Duration IDLE_WAIT = Duration.ofHours(1);

    private final Cluster cluster;
    private final Snapshots snapshots;
    private final Upkeep upkeep;
    private final Inbox inbox = new Inbox();
    private final Signal hasWork;
    private volatile boolean stopping;

    RangeSequencer(Cluster cluster, Snapshots snapshots, Upkeep upkeep) {
        this.cluster = cluster;
        this.snapshots = snapshots;
        this.upkeep = upkeep;
        hasWork = new Signal(cluster);
    }

    CompletableFuture<Verdict> propose(Proposal proposal) {
        CompletableFuture<Verdict> verdict = inbox.propose(proposal);
        hasWork.raise();
        return verdict;
    }

    CompletableFuture<Verdict> hold(Message.Hold hold) {
        CompletableFuture<Verdict> verdict = inbox.hold(hold.receipt(), Duration.ofMillis(hold.limitMillis()));
        hasWork.raise();
        return verdict;
    }

    void release(Message.Release release) {
        inbox.release(release.receipt());
    }

    void stop() {
        inbox.close();
        stopping = true;
        hasWork.raise();
    }

    void run() {
        while (!stopping) {
            List<Inbox.Item> taken = inbox.take();
            if (taken.isEmpty()) {
                hasWork.await(IDLE_WAIT);
            } else if (taken.getFirst() instanceof Inbox.Held held) {
                standStill(held);
            } else {
                decide(taken.stream().map(Inbox.Proposed.class::cast).toList());
            }
        }
    }

    private void standStill(Inbox.Held held) {
        held.verdict().complete(Verdict.DONE);
        try {
            cluster.await(held.released(), held.limit());
        } catch (IOException interrupted) {
            // A hold that ends early only costs its holder another try.
            Thread.interrupted();
        }
    }

    /** A refusal waits for the commit too, so that its writer's next snapshot has what overtook it. */
    private void decide(List<Inbox.Proposed> taken) {
        List<Inbox.Proposed> members = new ArrayList<>();
        Verdict ofOthers = Verdict.OVERTAKEN;
        try {
            for (int tries = 0;
                    tries < MAX_TRIES && !snapshots.withHeard(now -> commit(now, taken, members));
                    tries++) {
                members.clear();
            }
            members.forEach(member -> member.verdict().complete(Verdict.DONE));
        } catch (Throwable failure) {
            // Errors too, or every writer would wait. Each now commits for itself, and meets the failure with its own
            // type.
            LOG.debug("Could not commit a batch of the objects' log", failure);
            members.forEach(member -> member.verdict().complete(Verdict.UNKNOWN));
            ofOthers = Verdict.DECLINED;
        }
        for (Inbox.Proposed item : taken) {
            item.verdict().complete(ofOthers);
        }
    }

    /** Fills {@code members} with those that it admits, and returns false if the commit was refused. */
    private boolean commit(Snapshot snapshot, List<Inbox.Proposed> taken, List<Inbox.Proposed> members)
            throws IOException {
        members.clear();
        Draft draft = new Draft(snapshot);
        for (Inbox.Proposed item : taken) {
            Proposal proposal = item.proposal();
            if (draft.admits(proposal)
                    && proposal.owners(snapshot.active().ranges).equals(Set.of(cluster.self()))
                    && (proposal.ticket().length == 0 || cluster.isFresh(proposal.ticket()))
                    && upkeep.hasRoom(snapshot, proposal)) {
                draft.add(proposal);
                members.add(item);
            }
        }
        if (members.isEmpty()) {
            return true;
        }
        upkeep.noteWeight(snapshot, draft.heaviestLogBytes());
        try {
            return draft.commit(cluster) == Cluster.Outcome.COMMITTED;
        } catch (SessionExpiredException expired) {
            return false;
        }
    }
}
