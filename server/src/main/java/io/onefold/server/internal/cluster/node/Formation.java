package io.onefold.server.internal.cluster.node;

import static java.util.Objects.requireNonNull;

import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.cluster.origin.SingleStore;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cluster for a node that has none. If a node that the flags name is a member, it joins that one. Only when every founder
 * answers and none is a member does one of them, the chair, draw up new terms: so an emptied node never founds a second cluster.
 */
final class Formation {
    /** Where as many disagree as agree, the rest get this long to start and decide it. */
    private static final Duration TIE = Duration.ofSeconds(5);

    /** What a node becomes, and the keys that it was given. */
    record Outcome(Terms terms, Charter charter, Id node, String keys) {}

    private final NodeSettings settings;
    private final NodeFolders folders;
    private final Entrance entrance;
    private final Waiting waiting;
    private final String address;
    private final @Nullable Terms lost;
    private @Nullable Terms ofStore;
    private String obstacle = "";

    Formation(NodeSettings settings, NodeFolders folders, Entrance entrance, Clockwork clock) {
        this.settings = settings;
        this.folders = folders;
        this.entrance = entrance;
        waiting = new Waiting(clock);
        address = settings.address().toString();
        NodeDescriptor old = folders.descriptor();
        lost = old == null ? null : old.terms();
    }

    /** Waits for as long as it takes. */
    Outcome run() throws IOException {
        requireAWayIn();
        Id node = settings.peers().isEmpty() ? Id.random(Terms.RANDOM) : folders.candidate();
        entrance.open(asker -> Greeting.ofNewcomer(node, settings.peers().isEmpty() ? null : offer()));
        while (true) {
            List<Entrance.Reply> replies = entrance.greet(settings.contacts(), node);
            boolean exists = replies.stream()
                    .anyMatch(reply ->
                            reply.greeting() != null && reply.greeting().terms() != null);
            Outcome outcome = exists ? enter(node, replies) : found(node, replies);
            if (outcome != null) {
                return outcome;
            }
            waiting.pause(obstacle);
        }
    }

    private void requireAWayIn() throws IOException {
        if (settings.peers().isEmpty()) {
            if (lost != null) {
                throw new OnefoldException(
                        "this node is marked for a recovery: start it with --peers, naming every node that is left");
            }
            if (folders.hasStore()) {
                throw storeCannotJoin();
            }
            if (settings.join() == null) {
                throw new OnefoldException(
                        "this node is in no cluster yet: give --peers to found one, or --join to enter one");
            }
            return;
        }
        Erasure code = lost == null ? settings.erasure() : lost.erasure();
        if (code != null) {
            requireNodesFor(code, settings.peers().size());
        }
        if (lost != null) {
            lost.charter(settings.erasure(), settings.credential());
        } else if (folders.hasStore()) {
            try (SingleStore store =
                    SingleStore.open(folders.devices(), settings.credential(), RocksDatabase.FACTORY)) {
                // It refuses roots that a cluster cannot hold, which must be known while the folders are still the
                // store's.
                store.roots();
                ofStore = Terms.of(store.charter(Erasure.NONE), store.wrappedKey(), Terms.Origin.SINGLE_STORE);
            }
        }
    }

    private static OnefoldException storeCannotJoin() {
        return new ForeignFileException("the folder holds a store of its own, which cannot join a cluster that exists:"
                + " give an empty folder, or found a new cluster with this one");
    }

    private Greeting.Offer offer() {
        return new Greeting.Offer(
                settings.peers().stream().map(PeerAddress::toString).sorted().toList(),
                lost == null ? settings.erasure() : lost.erasure(),
                settings.encryption() != null,
                ofStore != null,
                lost == null ? null : lost.cluster(),
                waiting.elapsed().toMillis());
    }

    private @Nullable Outcome enter(Id node, List<Entrance.Reply> replies) throws IOException {
        // A member that counts this node among the founders goes before one that merely has room.
        List<Entrance.Reply> members = replies.stream()
                .filter(reply -> reply.greeting() != null && reply.greeting().terms() != null)
                .sorted(Comparator.comparing(
                                (Entrance.Reply reply) -> !termsOf(reply).hasFounder(node))
                        .thenComparing(
                                reply -> !requireNonNull(reply.greeting()).hasLeader()))
                .toList();
        Entrance.Reply member = members.getFirst();
        Terms terms = termsOf(member);
        if (!terms.hasFounder(node)) {
            if (ofStore != null) {
                throw storeCannotJoin();
            }
            if (lost != null) {
                throw new OnefoldException(
                        "the node at " + member.address() + " is not marked for this recovery. If its cluster"
                                + " has no majority, run 'onefold cluster recover' there too; if it has, empty this node's folders");
            }
        }
        Charter charter = terms.charter(settings.erasure(), settings.credential());
        if (!terms.hasFounder(node)) {
            Optional<String> why =
                    entrance.knock(member.address(), new Entrance.Knock(terms.log(), node, address, null));
            if (why.isPresent()) {
                obstacle = why.get();
                return null;
            }
        }
        return new Outcome(
                terms, charter, node, requireNonNull(member.greeting()).keys());
    }

    private static Terms termsOf(Entrance.Reply member) {
        return requireNonNull(requireNonNull(member.greeting()).terms());
    }

    private @Nullable Outcome found(Id node, List<Entrance.Reply> replies) throws IOException {
        SortedMap<String, Greeting> agreeing = new TreeMap<>(Map.of(address, Greeting.ofNewcomer(node, offer())));
        List<String> conflicts = new ArrayList<>();
        boolean cameLast = false;
        for (Entrance.Reply reply : replies) {
            Greeting.Offer theirs =
                    reply.greeting() == null ? null : reply.greeting().offer();
            if (reply.refusal() != null) {
                conflicts.add(reply.refusal());
                cameLast = true;
            } else if (theirs != null && !settings.peers().isEmpty()) {
                Optional<String> conflict = offer().conflictWith(theirs);
                conflict.ifPresentOrElse(
                        why -> conflicts.add("the node at " + reply.address() + " " + why),
                        () -> agreeing.put(reply.address(), requireNonNull(reply.greeting())));
                cameLast |= conflict.isPresent() && theirs.waitedMillis() > offer().waitedMillis();
            }
        }
        boolean isDecided = conflicts.size() + agreeing.size() > replies.size()
                || waiting.elapsed().compareTo(TIE) > 0;
        if (conflicts.size() > agreeing.size() || (conflicts.size() == agreeing.size() && cameLast && isDecided)) {
            throw new OnefoldException(conflicts.getFirst());
        }
        List<String> absent = settings.contacts().stream()
                .filter(peer -> !agreeing.containsKey(peer))
                .toList();
        if (!absent.isEmpty()) {
            obstacle = conflicts.isEmpty() ? "for " + String.join(", ", absent) + " to start" : conflicts.getFirst();
            return null;
        }
        return drawUp(node, agreeing);
    }

    private @Nullable Outcome drawUp(Id node, SortedMap<String, Greeting> founders) throws IOException {
        List<Greeting.Offer> offers = founders.values().stream()
                .map(each -> requireNonNull(each.offer()))
                .toList();
        Erasure code = codeOf(offers);
        String chair = Collections.min(
                founders.keySet(),
                Comparator.comparing(peer -> !requireNonNull(
                                requireNonNull(founders.get(peer)).offer())
                        .hasData()));
        boolean isUnanimous = IntStream.range(0, offers.size())
                .allMatch(one -> offers.subList(0, one).stream()
                        .allMatch(other -> other.conflictWith(offers.get(one)).isEmpty()));
        if (!isUnanimous || !chair.equals(address)) {
            obstacle = isUnanimous
                    ? "for " + chair + " to found the cluster"
                    : "the other founders' flags or folders differ";
            return null;
        }
        Terms draft = lost != null
                ? lost.forRecovery()
                : ofStore != null ? ofStore.withErasure(code) : Terms.fresh(code, settings.credential());
        Terms terms = draft.foundedBy(founders.entrySet().stream()
                .map(founder -> new Consensus.Peer(founder.getValue().node().toString(), founder.getKey()))
                .toList());
        return new Outcome(terms, terms.charter(code, settings.credential()), node, "");
    }

    private static Erasure codeOf(List<Greeting.Offer> offers) throws OnefoldException {
        Erasure code = offers.stream()
                .flatMap(offer -> Stream.ofNullable(offer.erasure()))
                .findFirst()
                .or(() -> offers.size() == 1 ? Optional.of(Erasure.NONE) : Optional.empty())
                .orElseThrow(() -> new OnefoldException("a new cluster needs an erasure code, such as --erasure "
                        + Math.min(4, offers.size() - 1) + "+1"));
        requireNodesFor(code, offers.size());
        return code;
    }

    private static void requireNodesFor(Erasure code, int founders) throws OnefoldException {
        if (code.fragments() > founders) {
            throw new OnefoldException("the code " + code + " needs " + code.fragments() + " nodes, and --peers names "
                    + founders + ": name more, with empty folders for those that are lost or new");
        }
    }
}
