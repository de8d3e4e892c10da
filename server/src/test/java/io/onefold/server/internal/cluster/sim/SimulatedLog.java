package io.onefold.server.internal.cluster.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.sim.Chance;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Replica;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Keeps {@link Consensus}'s contract and no more. Each node hears of the log at its own pace, a start replays old states, a
 * command may be applied long after its sender gave up, and a deposed leader goes on believing.
 */
final class SimulatedLog {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration DEADLINE = Duration.ofSeconds(4);
    private static final int NOTED_CHARACTERS = World.NOTES_STEPS ? 5000 : 200;

    private record Entry(Bytes command, Bytes reply) {}

    private final World world;
    private final SimulatedNetwork network;
    private final Seal seal;
    private final Replica head;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Seat> seats = new TreeMap<>();
    private List<Consensus.Peer> voters;
    private List<Consensus.Peer> followers = List.of();
    private Seat leader;

    /** For each node, the kind of command that it cannot get through now. */
    final Map<String, String> withheld = new TreeMap<>();

    /** How long the commands of these nodes take to reach the log. */
    final Map<String, Duration> late = new TreeMap<>();

    /** The nodes that hear nothing new, and how many entries each replays when it starts. */
    final Map<String, Integer> deaf = new TreeMap<>();

    SimulatedLog(World world, SimulatedNetwork network, Charter charter, List<Consensus.Peer> voters) {
        this.world = world;
        this.network = network;
        this.voters = voters;
        seal = charter.keys().fileSeal(charter.cluster(), Bytes.EMPTY);
        head = new Replica(charter.cluster(), charter.keys());
        tick();
    }

    /** With all that is committed, which no node may have heard yet. */
    ClusterState state() {
        return head.state();
    }

    boolean isLedBy(String address) {
        return leader != null && leader.address.equals(address);
    }

    int length() {
        return entries.size();
    }

    List<Consensus.Peer> voters() {
        return voters;
    }

    Consensus attach(String address, Timeline.Life life, Consensus.Machine machine) {
        Seat seat = new Seat(address, life, machine);
        Seat before = seats.put(address, seat);
        if (before != null) {
            int lag = world.oneIn(2) ? 0 : Chance.upTo(world.random, before.applied + 1) - 1;
            seat.hear(deaf.getOrDefault(address, before.applied - lag));
        }
        return seat;
    }

    private void tick() {
        if (leader != null && !canLead(leader)) {
            Seat deposed = leader;
            leader = null;
            deposed.life.after(world.upTo(5).toNanos(), () -> deposed.believesItLeads = deposed.equals(leader));
        }
        List<Seat> candidates = leader == null && world.oneIn(4)
                ? seats.values().stream().filter(this::canLead).toList()
                : List.of();
        if (!candidates.isEmpty()) {
            leader = world.among(candidates);
            leader.believesItLeads = true;
            world.event("election", leader.address);
        }
        seats.values().forEach(Seat::tell);
        world.time.outside.after(TICK.toNanos(), this::tick);
    }

    private boolean canLead(Seat seat) {
        return seat.life.isRunning()
                && voters.stream().anyMatch(voter -> voter.address().equals(seat.address))
                && reachesMost(seat, voters);
    }

    private boolean reachesMost(Seat seat, List<Consensus.Peer> peers) {
        return 2 * peers.stream().filter(peer -> reaches(seat, peer)).count() > peers.size();
    }

    private boolean reaches(Seat seat, Consensus.Peer peer) {
        Seat other = seats.get(peer.address());
        return other != null && other.life.isRunning() && network.joins(seat.address, other.address);
    }

    private boolean serves(Seat seat) {
        return leader != null
                && !deaf.containsKey(seat.address)
                && network.joins(leader.address, seat.address)
                && canLead(leader);
    }

    private int append(Seat sender, Bytes command) {
        Bytes reply = head.apply(command);
        entries.add(new Entry(command, reply));
        note(sender, command, reply.array()[reply.offset()] == 1);
        seats.values().forEach(Seat::tell);
        return entries.size();
    }

    private void note(Seat sender, Bytes command, boolean accepted) {
        String json = jsonOf(command);
        String kind = kindOf(command);
        world.event(
                accepted ? kind : kind + " refused",
                "from " + sender.address + ", map " + state().layout().version() + " "
                        + json.substring(0, Math.min(NOTED_CHARACTERS, json.length())));
        if (!kind.equals("Commit")) {
            world.landmark();
        }
    }

    private long delayOf(String sender, Bytes command) {
        if (late.containsKey(sender)) {
            return late.get(sender).toNanos();
        }
        if (kindOf(command).equals("Commit") && world.weather.lags()) {
            return world.random.nextLong(3 * DEADLINE.toNanos());
        }
        return world.weather.strays() ? world.weather.lateness() : world.weather.latency("command");
    }

    private String kindOf(Bytes command) {
        return jsonOf(command).split("\"", 5)[3];
    }

    private String jsonOf(Bytes command) {
        try {
            return new String(seal.open(Seal.label(1), command).toArray(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Seat implements Consensus {
        private final String address;
        private final Timeline.Life life;
        private final Consensus.Machine machine;
        private CompletableFuture<Boolean> progress = new CompletableFuture<>();
        private int told;
        private long toldMap;
        private int applied;
        private boolean believesItLeads;

        Seat(String address, Timeline.Life life, Consensus.Machine machine) {
            this.address = address;
            this.life = life;
            this.machine = machine;
        }

        /** Sends it what it lacks, a few entries at a time. */
        void tell() {
            if (applied < entries.size() && told <= applied && serves(this)) {
                int upTo = world.random.nextInt(applied, entries.size()) + 1;
                told = upTo;
                boolean lags = toldMap != state().layout().version() && world.weather.lags();
                toldMap = state().layout().version();
                life.after(lags ? world.random.nextLong(DEADLINE.toNanos()) : world.weather.latency("entries"), () -> {
                    if (entries.size() - applied > 4 && world.oneIn(4)) {
                        machine.restore(head.snapshot());
                        applied = entries.size();
                    }
                    hear(upTo);
                    tell();
                });
            }
        }

        void hear(int upTo) {
            while (applied < upTo) {
                machine.apply(entries.get(applied++).command);
            }
            CompletableFuture<Boolean> made = progress;
            progress = new CompletableFuture<>();
            made.complete(true);
        }

        private void await(long deadline, BooleanSupplier condition) throws StoreUnavailableException {
            while (!condition.getAsBoolean()) {
                if (life.isPast(deadline)) {
                    throw new StoreUnavailableException(address + " reaches no majority");
                }
                life.await(progress, TICK);
            }
        }

        @Override
        public Bytes submit(Bytes command) throws IOException {
            long deadline = life.after(DEADLINE);
            await(deadline, () -> serves(this) && !kindOf(command).equals(withheld.get(address)));
            AtomicInteger index = new AtomicInteger(Integer.MAX_VALUE);
            world.time.outside.after(delayOf(address, command), () -> {
                if (leader != null && canLead(leader)) {
                    index.set(append(this, command));
                }
            });
            await(deadline, () -> applied >= index.get());
            life.sleep(Duration.ofNanos(world.weather.stall("outcome")));
            return entries.get(index.get() - 1).reply;
        }

        @Override
        public void catchUp() throws IOException {
            long deadline = life.after(DEADLINE);
            await(deadline, () -> serves(this));
            int committed = entries.size();
            life.sleep(Duration.ofNanos(world.weather.latency("read")));
            await(deadline, () -> applied >= committed);
        }

        @Override
        public boolean isLeader() {
            return believesItLeads;
        }

        @Override
        public List<Peer> voters() {
            return voters;
        }

        @Override
        public List<Peer> followers() {
            return followers;
        }

        @Override
        public void reconfigure(List<Peer> nextVoters, List<Peer> nextFollowers) throws IOException {
            if (!equals(leader)
                    || !canLead(this)
                    || !reachesMost(this, nextVoters)
                    || !nextVoters.stream().allMatch(peer -> voters.contains(peer) || reaches(this, peer))) {
                throw new StoreUnavailableException("the group cannot be changed now");
            }
            voters = nextVoters;
            followers = nextFollowers;
        }
    }
}
