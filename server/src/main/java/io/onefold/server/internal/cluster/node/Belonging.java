package io.onefold.server.internal.cluster.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import io.onefold.server.internal.cluster.store.Presence;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the other nodes whether this one is where it belongs: when it starts, and whenever it hears from no leader. */
final class Belonging {
    private static final Logger LOG = LoggerFactory.getLogger(Belonging.class);
    private static final int MAX_CONTACTS = 16;

    private final NodeSettings settings;
    private final NodeDescriptor self;
    private final Control control;
    private final RatisConsensus raft;
    private final Entrance entrance;
    private volatile @Nullable String refusal;
    private volatile String obstacle = "for a majority of the voters";

    Belonging(NodeSettings settings, NodeDescriptor self, Control control, RatisConsensus raft, Entrance entrance) {
        this.settings = settings;
        this.self = self;
        this.control = control;
        this.raft = raft;
        this.entrance = entrance;
    }

    /** Why the node does not serve, if it does not. */
    String obstacle() {
        return requireNonNullElse(refusal, obstacle);
    }

    boolean isRefused() {
        return refusal != null;
    }

    private List<String> contacts() {
        return Stream.of(
                        settings.contacts().stream(),
                        raft.voters().stream().map(Consensus.Peer::address),
                        control.layout().members().values().stream().map(Member::address))
                .flatMap(Function.identity())
                .filter(address -> !address.equals(self.address()))
                .distinct()
                .limit(MAX_CONTACTS)
                .toList();
    }

    /** Throws if the node must not start. */
    void check() throws IOException {
        List<Entrance.Reply> replies = entrance.greet(contacts(), self.node());
        Optional<String> reason = dismissal(replies).or(() -> mismatch(replies));
        if (reason.isPresent()) {
            throw new OnefoldException(reason.get());
        }
    }

    private boolean isOurs(Entrance.Reply reply) {
        Terms terms = reply.greeting() == null ? null : reply.greeting().terms();
        return terms != null && terms.log().equals(self.terms().log());
    }

    private Optional<String> dismissal(List<Entrance.Reply> replies) {
        return Doorkeeper.isDismissed(control.state(), self.node())
                        || replies.stream()
                                .anyMatch(reply -> isOurs(reply)
                                        && requireNonNull(reply.greeting()).hasDismissed())
                ? Optional.of(
                        "this node has been removed from its cluster, or replaced: empty its folders to join again")
                : Optional.empty();
    }

    /** One stray node must not keep the others from starting, so a stranger counts only with a majority behind it. */
    private Optional<String> mismatch(List<Entrance.Reply> all) {
        List<Entrance.Reply> named = all.stream()
                .filter(reply ->
                        settings.contacts().isEmpty() || settings.contacts().contains(reply.address()))
                .toList();
        if (named.stream().anyMatch(this::isOurs)) {
            return Optional.empty();
        }
        for (Entrance.Reply reply : named) {
            Greeting greeting = reply.greeting();
            if (greeting != null && greeting.terms() != null && greeting.hasLeader()) {
                return Optional.of(
                        greeting.terms().cluster().equals(self.terms().cluster())
                                ? "the cluster has been recovered without this node: empty its folders to join again"
                                : "the folder belongs to another cluster, "
                                        + self.terms().cluster() + ", than the node at " + reply.address()
                                        + ": give this cluster's folder, or an empty one");
            }
        }
        List<String> refusals = all.stream()
                .flatMap(reply -> Stream.ofNullable(reply.refusal()))
                .toList();
        return 2 * refusals.size() > all.size() ? Optional.of(refusals.getFirst()) : Optional.empty();
    }

    /** One turn of the chore. */
    void keep(Presence presence) throws IOException {
        boolean isAtHome = raft.leader().isPresent()
                && presence.isEnrolled()
                && !Doorkeeper.isDismissed(control.state(), self.node());
        if (isAtHome || refusal != null) {
            return;
        }
        List<Entrance.Reply> replies = entrance.greet(contacts(), self.node());
        Optional<String> dismissal = dismissal(replies);
        if (dismissal.isPresent()) {
            LOG.warn("This node is no longer in the cluster, and serves nothing: stop it");
            refusal = dismissal.get();
            return;
        }
        Optional<String> complaint = mismatch(replies)
                .or(() -> replies.stream()
                        .flatMap(reply -> Stream.ofNullable(reply.refusal()))
                        .findFirst());
        if (complaint.isPresent() && !complaint.get().equals(obstacle)) {
            obstacle = complaint.get();
            LOG.warn("This node does not serve: {}", Text.printable(obstacle));
        }
        for (Entrance.Reply reply : replies) {
            if (isOurs(reply)
                    && requireNonNull(reply.greeting()).hasLeader()
                    && raft.leader().isEmpty()) {
                entrance.knock(
                                reply.address(),
                                new Entrance.Knock(
                                        self.terms().log(), self.node(), self.address(), presence.enrolment()))
                        .ifPresent(why -> obstacle = why);
                return;
            }
        }
    }
}
