package io.onefold.objects.internal.range;

import io.onefold.core.Session;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.internal.table.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One write, on the node that was asked. It runs its operation on a snapshot and proposes the result to the range's owner. If it
 * has several owners or none that answers, or keeps losing, it holds them and commits for itself.
 */
final class SharedWrite<T> {
    private static final Duration DEADLINE = Duration.ofSeconds(15);
    private static final int LOSSES_BEFORE_HOLDING = 2;
    private static final long MAX_SENT_BYTES = 4 << 20;
    private static final Duration FIRST_HOLD = Duration.ofMillis(500);
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(4);
    private static final int LONGEST_PAUSE_MILLIS = 64;
    private static final byte[] NO_TICKET = new byte[0];

    private final Cluster cluster;
    private final Peers peers;
    private final Snapshots snapshots;
    private final Upkeep upkeep;
    private final Session session;
    private final Operation<T> operation;
    private final Doubts<T> doubts = new Doubts<>();

    private long startNanos;
    private Receipt receipt;
    private byte[] ticket = NO_TICKET;
    /** Only what changes nothing needs a current snapshot, since the commit checks all else. */
    private boolean needsCurrent;
    /** Empty while it proposes. */
    private SortedSet<String> toHold = new TreeSet<>();

    private Duration holdLimit = FIRST_HOLD;
    private int losses;
    private int pauses;
    private boolean mustPause;
    private String obstacle = "other writes kept overtaking it";

    SharedWrite(
            Peers peers, Snapshots snapshots, Upkeep upkeep, Receipt first, Session session, Operation<T> operation) {
        this.cluster = peers.cluster();
        this.peers = peers;
        this.snapshots = snapshots;
        this.upkeep = upkeep;
        this.receipt = first;
        this.session = session;
        this.operation = operation;
        startNanos = cluster.nanos();
    }

    /** An operation that will probably change nothing is spared a run on an old snapshot. */
    T run(boolean expectsChanges) throws IOException {
        needsCurrent = !expectsChanges;
        try {
            while (true) {
                Ending<T> ending = attempt();
                if (ending != null) {
                    doubts.clear();
                    return ending.result().run();
                }
                if (!hasTime()) {
                    throw new StoreUnavailableException("a write did not get through within " + DEADLINE.toSeconds()
                            + " seconds, because " + obstacle + "; try again");
                }
                pauseIfDue();
                receipt = new Receipt(receipt.writer(), receipt.write(), receipt.attempt() + 1);
            }
        } catch (IOException failure) {
            if (doubts.isEmpty() || failure instanceof StoreUnavailableException) {
                throw failure;
            }
            throw new StoreUnavailableException(
                    "a write may or may not have taken effect: " + failure.getMessage(), failure);
        }
    }

    /** Null if another is needed. */
    private @Nullable Ending<T> attempt() throws IOException {
        try (Holds holds = new Holds(peers, receipt)) {
            holds.take(toHold, holdLimit, this::hasTime);
            session.renew();
            return attemptOn(needsCurrent ? snapshots.current(session) : snapshots.heard(session));
        } catch (SessionExpiredException expired) {
            obstacle = "collections kept overtaking it";
            mustPause = true;
            return null;
        }
    }

    private @Nullable Ending<T> attemptOn(Snapshot snapshot) throws IOException {
        Ending<T> earlier = doubts.settle(snapshot);
        if (earlier != null) {
            return earlier;
        }
        Reading reading = new Reading(snapshot);
        Ending<T> ending = Ending.of(operation, reading);
        if (ending.changes().isEmpty()) {
            if (!snapshot.isCurrent()) {
                needsCurrent = true;
                return null;
            }
            if (doubts.isEmpty()) {
                return ending;
            }
        }
        Ranges ranges = snapshot.active().ranges;
        if (!snapshot.layout().isStored()) {
            upkeep.takeOver(snapshot);
            return null;
        }
        SortedMap<Integer, Proposal.Share> shares = reading.shares(ending.changes(), doubts.ranges());
        // Before any hold, since this is where the data is made durable.
        if (toHold.isEmpty() && ending.refersToBlocks() && (ticket.length == 0 || !cluster.isFresh(ticket))) {
            boolean isFirst = ticket.length == 0;
            ticket = cluster.ticket(session);
            // Flushing a stream takes as long as it takes, and must not use up the time for the metadata.
            startNanos = isFirst ? cluster.nanos() : startNanos;
        }
        Proposal proposal = new Proposal(receipt, ranges.generation(), shares, toHold.isEmpty() ? ticket : NO_TICKET);
        if (!upkeep.hasRoom(snapshot, proposal)) {
            obstacle = "the metadata's logs are full" + upkeep.trouble();
            toHold = new TreeSet<>();
            losses = 0;
            mustPause = true;
            return null;
        }
        Verdict verdict = toHold.isEmpty() ? propose(proposal, ranges) : commit(proposal, snapshot);
        if (verdict == Verdict.UNKNOWN) {
            obstacle = "a node did not answer, so it may or may not have taken effect";
            doubts.add(proposal, ending);
            // Without a majority this fails at once.
            needsCurrent = true;
        }
        return verdict == Verdict.DONE ? ending : null;
    }

    private Verdict propose(Proposal proposal, Ranges ranges) throws IOException {
        SortedSet<String> owners = proposal.owners(ranges);
        Verdict verdict = Verdict.DECLINED;
        if (owners.size() == 1 && peers.isResponsive(owners.first()) && proposal.weightBytes() <= MAX_SENT_BYTES) {
            verdict = peers.ask(owners.first(), proposal, this::hasTime);
        }
        if (verdict == Verdict.BUSY) {
            obstacle = "too many writes are waiting";
            mustPause = true;
        } else if (verdict != Verdict.OVERTAKEN || ++losses >= LOSSES_BEFORE_HOLDING) {
            toHold = owners;
        }
        return verdict;
    }

    private Verdict commit(Proposal proposal, Snapshot snapshot) throws IOException {
        Draft draft = new Draft(snapshot);
        draft.add(proposal);
        upkeep.noteWeight(snapshot, draft.heaviestLogBytes());
        Verdict verdict;
        try {
            verdict = draft.commit(cluster) == Cluster.Outcome.COMMITTED ? Verdict.DONE : Verdict.OVERTAKEN;
        } catch (StoreUnavailableException unknown) {
            verdict = Verdict.UNKNOWN;
        }
        // Should it have lost, that was to a change of the catalog or the layout, or because it was too slow.
        Ranges ranges = snapshot.active().ranges;
        toHold = proposal.owners(ranges);
        toHold.add(ranges.owner(Ranges.CATALOG));
        holdLimit = Collections.min(List.of(holdLimit.multipliedBy(2), LONGEST_HOLD));
        mustPause = true;
        return verdict;
    }

    /** Pauses grow, and differ between writers, so that those without an owner do not keep meeting. */
    private void pauseIfDue() throws IOException {
        if (mustPause) {
            mustPause = false;
            int longestMillis = Math.min(LONGEST_PAUSE_MILLIS, 1 << Math.min(++pauses, 16));
            long seed = receipt.writer() + 31 * receipt.write() + receipt.attempt();
            peers.pause(Duration.ofMillis(1 + new SplittableRandom(seed).nextInt(longestMillis)));
        }
    }

    private boolean hasTime() {
        return cluster.nanos() - startNanos < DEADLINE.toNanos();
    }
}
