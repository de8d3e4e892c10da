package io.onefold.server.internal.cluster.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.onefold.core.ForeignFileException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Protection;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.EngineMetrics;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.fingerprint.ScheduledFingerprints;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.internal.range.SharedTable;
import io.onefold.server.internal.cluster.collect.Scratch;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Disk;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Replica;
import io.onefold.server.internal.cluster.net.PeerNetwork;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import io.onefold.server.internal.cluster.share.Neighbourhood;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.store.MemberEngine;
import io.onefold.server.internal.cluster.store.MemberSetup;
import io.onefold.server.internal.cluster.store.TableLink;
import io.onefold.server.internal.cluster.work.Chores;
import io.onefold.server.internal.cluster.work.Clockwork;
import io.onefold.server.internal.cluster.work.RealClockwork;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.storage.ClusterAdmin;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.Holding;
import io.onefold.server.internal.text.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node of a cluster, below its S3 and admin ports. */
public final class ClusterNode implements Holding {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
    private static final Duration CHORE_PAUSE = Duration.ofMillis(200);

    /** How long a start waits for the cluster to serve, before it answers with 503 instead. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(60);

    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration LAST_SEAL = Duration.ofSeconds(3);
    private static final int MAX_GROUPS = 1 << 13;

    private final NodeSettings settings;
    private final Clockwork clock = new RealClockwork();
    private final Control control;
    private final RatisConsensus raft;
    private final PeerNetwork network;
    private final NodeFolders folders;
    private final Logbook logbook;
    private final Belonging belonging;
    private final MemberEngine engine;
    private final Opening opening;
    private final ObjectStore objects;
    private final Operator operator;

    /** Waits for the other nodes if this one has no cluster yet. If it throws, nothing is left open. */
    public static ClusterNode start(NodeSettings settings, MeterRegistry registry) throws IOException {
        Deque<Closeable> opened = new ArrayDeque<>();
        try {
            return new ClusterNode(settings, registry, opened);
        } catch (IOException | RuntimeException | Error e) {
            for (Closeable part : opened) {
                try {
                    part.close();
                } catch (IOException another) {
                    e.addSuppressed(another);
                }
            }
            throw e;
        }
    }

    private ClusterNode(NodeSettings settings, MeterRegistry registry, Deque<Closeable> opened) throws IOException {
        this.settings = settings;
        folders = new NodeFolders(settings.folders().given());
        opened.push(folders);
        network = new PeerNetwork(settings.address(), settings.secret());
        opened.push(network);
        Entrance entrance = new Entrance(network);
        Charter charter = findCluster(entrance);
        NodeDescriptor self = folders.identity();
        boolean isNew = self.stage() == NodeDescriptor.Stage.NEW;

        Replica replica = new Replica(charter.cluster(), charter.keys());
        raft = openLog(self, replica);
        opened.push(raft);
        control = new Control(charter, self.node(), replica, raft);
        belonging = new Belonging(settings, self, control, raft, entrance);
        logbook = new Logbook(settings.folders(), event -> spread(entrance, event));
        entrance.open(new Doorkeeper(self.terms(), control, raft, entrance, settings, logbook));
        if (isNew) {
            folders.publish(self.with(NodeDescriptor.Stage.RUNNING));
        } else {
            belonging.check();
            folders.bringInStep();
        }

        Ledger ledger = new Ledger();
        ScheduledFingerprints fingerprints =
                new ScheduledFingerprints(charter.keys(), settings.gpu() ? null : List.of(), ledger);
        opened.push(fingerprints::close);
        engine = new MemberEngine(setup(fingerprints));
        opened.push(engine.store()::close);
        if (settings.remoteFingerprints()) {
            Neighbourhood.start(engine, fingerprints, Neighbourhood::isOnAnotherMachine);
        }
        objects = SharedTable.openObjects(engine.store(), new TableLink(engine));
        opened.push(objects::close);
        opening = new Opening(folders, settings.credential(), engine);
        Chores chores = engine.parts().rpc().chores();
        chores.repeat("opening", CHORE_PAUSE, replica::nextLayout, opening::step);
        chores.repeat("belonging", CHORE_PAUSE, () -> belonging.keep(engine.presence()));
        operator = new Operator(control, new Overview(engine, raft, objects, belonging));
        EngineMetrics.bind(engine.store(), ledger, registry);
        network.traffic().bindTo(registry);
        new ClusterMetrics(control, raft).bindTo(registry);
        awaitServing(isNew ? FIRST_PATIENCE : PATIENCE);
    }

    private Charter findCluster(Entrance entrance) throws IOException {
        String address = settings.address().toString();
        NodeDescriptor known = folders.descriptor();
        if (known != null && known.stage() != NodeDescriptor.Stage.TO_RECOVER) {
            if (!known.address().equals(address)) {
                throw new ForeignFileException(settings.folders().present().getFirst() + " belongs to "
                        + known.describe() + ", which cannot run as " + address
                        + ": give that address, or an empty folder for a new node");
            }
            return known.terms().charter(settings.erasure(), settings.credential());
        }
        Formation.Outcome outcome = new Formation(settings, folders, entrance, clock).run();
        folders.adopt(outcome.terms(), outcome.node(), address);
        if (settings.keysOnFile()) {
            if (!outcome.keys().isEmpty()
                    && settings.folders().read(Credentials.FILE).isEmpty()) {
                settings.folders().write(Credentials.FILE, outcome.keys());
            }
            Credentials.loadOrGenerate(settings.folders());
        }
        return outcome.charter();
    }

    private RatisConsensus openLog(NodeDescriptor self, Replica replica) throws IOException {
        Path folder = folders.logFolder();
        Terms terms = self.terms();
        String name = self.node().toString();
        if (self.stage() != NodeDescriptor.Stage.NEW || RatisConsensus.exists(folder)) {
            return RatisConsensus.reopen(folder, terms.log(), name, network, replica);
        }
        return terms.hasFounder(self.node())
                ? RatisConsensus.found(folder, terms.log(), name, terms.founders(), network, replica)
                : RatisConsensus.join(folder, terms.log(), name, network, replica);
    }

    private MemberSetup setup(FingerprintBackend fingerprints) throws IOException {
        Supplier<Id> ids = () -> Id.random(Terms.RANDOM);
        NodeFolders.Folder home = folders.home();
        List<NodeDisk> disks = new ArrayList<>();
        for (NodeFolders.Folder folder : folders.all()) {
            long capacity = settings.capacities().isEmpty()
                    ? folders.measureCapacity(folder)
                    : settings.capacities().get(settings.folders().given().indexOf(folder.path()));
            disks.add(
                    folder.equals(home) ? 0 : disks.size(),
                    new NodeDisk(
                            folder.disk(),
                            folder.device(),
                            capacity,
                            control.charter().cluster(),
                            ids));
        }
        MemoryPlan memory = MemoryPlan.forThisHeap();
        return new MemberSetup(
                control,
                settings.address().toString(),
                settings.rack(),
                disks,
                network,
                clock,
                ids,
                RocksDatabase.LOGGED,
                new Scratch.Place(RocksDatabase.SCRATCH, home.device(), memory.walkBytes()),
                memory,
                new Workers(),
                fingerprints,
                settings.deltas(),
                settings.rebuildAfter(),
                MAX_GROUPS);
    }

    private void awaitServing(Duration patience) throws IOException {
        Waiting waiting = new Waiting(clock);
        while (!engine.presence().isEnrolled()
                || !control.state().open()
                || !control.layout().isUp(control.self())) {
            if (belonging.isRefused()) {
                throw new OnefoldException(belonging.obstacle());
            }
            String obstacle = engine.presence().isEnrolled() && !control.state().open()
                    ? opening.obstacle()
                    : belonging.obstacle();
            if (waiting.elapsed().compareTo(patience) > 0) {
                LOG.warn("Requests get a 503 until the cluster serves. Waiting: {}", Text.printable(obstacle));
                return;
            }
            waiting.pause(obstacle);
        }
    }

    private void spread(Entrance entrance, Logbook.Event event) {
        Layout layout = control.layout();
        Entrance.Note note = new Entrance.Note(folders.identity().terms().log(), event);
        layout.upNodes().stream()
                .filter(node -> event != Logbook.Event.FIRST_SERVED && !node.equals(control.self()))
                .forEach(node -> entrance.tell(layout.nameOf(node), note));
    }

    @Override
    public Onefold engine() {
        return engine.store();
    }

    @Override
    public ObjectStore objects() {
        return objects;
    }

    @Override
    public DataFolders folders() {
        return settings.folders();
    }

    @Override
    public Logbook logbook() {
        return logbook;
    }

    @Override
    public Condition condition() {
        Protection protection = engine.store().protection();
        return Condition.of(
                protection,
                protection.lostFolders(),
                Math.max(1, control.layout().members().size()),
                logbook);
    }

    @Override
    public void requireInService() throws StoreUnavailableException {
        Member self = control.layout().members().get(control.self());
        if (self == null || self.fate() != Member.Fate.STAYING) {
            throw new StoreUnavailableException("this node is being removed from its cluster, or has been");
        }
        if (!self.up()) {
            throw new StoreUnavailableException("the cluster takes this node for down");
        }
    }

    @Override
    public boolean isNearlyFull() {
        return control.layout().members().values().stream()
                .flatMap(member -> member.disks().stream())
                .anyMatch(disk -> disk.health() == Disk.Health.FULL);
    }

    @Override
    public boolean leadsUpkeep() {
        return raft.isLeader() && control.state().open();
    }

    @Override
    public ClusterAdmin cluster() {
        return operator;
    }

    /** The network and the log close before the engine, so that none of its work waits for nodes that are stopping too. */
    @Override
    public void close() throws IOException {
        try (folders;
                Onefold store = engine.store();
                objects;
                raft;
                network) {
            if (raft.leader().isPresent()) {
                clock.await(
                        clock.submit("last-seal", () -> {
                            engine.seal();
                            return true;
                        }),
                        LAST_SEAL);
            }
            engine.parts().rpc().chores().beginToStop();
            raft.handOver();
        }
    }
}
