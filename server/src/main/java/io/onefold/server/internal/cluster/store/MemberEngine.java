package io.onefold.server.internal.cluster.store;

import io.onefold.core.Maintenance;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.StoreIdentity;
import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.server.internal.cluster.collect.Coordinator;
import io.onefold.server.internal.cluster.collect.Steward;
import io.onefold.server.internal.cluster.collect.Witness;
import io.onefold.server.internal.cluster.control.Absences;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.RootCommand;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.heal.Filler;
import io.onefold.server.internal.cluster.heal.IndexKeeper;
import io.onefold.server.internal.cluster.heal.Mender;
import io.onefold.server.internal.cluster.heal.Scrubber;
import io.onefold.server.internal.cluster.heal.Tidier;
import io.onefold.server.internal.cluster.index.ClusterIndex;
import io.onefold.server.internal.cluster.index.IndexShard;
import io.onefold.server.internal.cluster.index.IndexUpkeep;
import io.onefold.server.internal.cluster.index.ShardHome;
import io.onefold.server.internal.cluster.lead.Monitor;
import io.onefold.server.internal.cluster.lead.Reach;
import io.onefold.server.internal.cluster.lead.Rebalancer;
import io.onefold.server.internal.cluster.lead.Voters;
import io.onefold.server.internal.cluster.pack.Courier;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.PackReader;
import io.onefold.server.internal.cluster.pack.Publisher;
import io.onefold.server.internal.cluster.pack.Sealer;
import io.onefold.server.internal.cluster.pack.SmallCommits;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Shelf;
import io.onefold.server.internal.cluster.survey.Surveyor;
import io.onefold.server.internal.cluster.work.Chores;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Joins the parts of one node, and runs its chores. It starts without a majority, and serves once there is one. */
public final class MemberEngine {
    private static final Duration OFTEN = Duration.ofMillis(100);
    private static final Duration NOW_AND_THEN = Duration.ofMillis(500);
    private static final Duration SELDOM = Duration.ofSeconds(5);

    private final MemberSetup setup;
    private final Control control;
    private final Chores chores;
    private final Rpc rpc;
    private final Dispatcher dispatcher;
    private final Jobs jobs;
    private final Shelf shelf;
    private final ShardHome home;
    private final PackParts parts;
    private final Sealer sealer;
    private final SmallCommits small;
    private final ClusterStorage storage;
    private final Presence presence;
    private final Steward steward;
    private final Engine engine;

    public MemberEngine(MemberSetup setup) throws IOException {
        this.setup = setup;
        control = setup.control();
        MemoryPlan memory = setup.memory();
        home = new ShardHome(
                setup.databases(), setup.disks().getFirst(), control.charter(), setup.ids(), memory.indexCacheBytes());
        chores = new Chores(setup.clock());
        rpc = new Rpc(control, setup.network(), setup.clock(), chores);
        dispatcher = new Dispatcher(control, setup.network());
        jobs = new Jobs(rpc, dispatcher, setup.ids());
        shelf = new Shelf(control, setup.disks(), dispatcher, setup.clock());
        parts = packParts(new PackTools(memory, setup.workers()));
        sealer = new Sealer(parts, memory.segmentBytes());
        small = new SmallCommits(parts, sealer);
        Filler filler = new Filler(parts);
        storage = new ClusterStorage(
                parts.index(),
                new ClusterPacks(parts, small),
                new ClusterRoots(rpc, small, this::witness),
                new Gauges(rpc, dispatcher, setup.disks(), home, filler));
        BlockStore blocks = new BlockStore(storage, setup.fingerprints(), parts.tools(), memory);
        Id run = setup.ids().get();
        steward = new Steward(parts, run, blocks, setup.scratch());
        steward.serve(dispatcher, jobs, sealer, home);
        Coordinator coordinator = new Coordinator(rpc, jobs, small);
        Mender mender = new Mender(parts, blocks, new IndexUpkeep(rpc, new IndexShard(control, home, dispatcher)));
        Maintenance maintenance = new ClusterMaintenance(coordinator, new Scrubber(mender, jobs), 1, progress -> {});
        Charter charter = control.charter();
        engine = new Engine(
                storage,
                BlobTools.over(blocks, setup.deltas(), charter.chunking(), charter.keys(), parts.tools(), memory),
                () -> ClusterProtection.of(
                        control, parts.reader().damagedReads().sum()),
                () -> new StoreIdentity(charter.cluster(), charter.chunking(), charter.keys(), charter.key()),
                unused -> maintenance,
                this::shutDown);
        Reach reach = new Reach(rpc);
        presence = new Presence(setup, home, dispatcher, reach, run);
        chores.repeat("reach", NOW_AND_THEN, reach::probe);
        startOwnChores(filler, mender, coordinator);
        startLeadersChores();
    }

    private PackParts packParts(PackTools tools) {
        Surveyor surveyor = new Surveyor(rpc);
        Courier courier = new Courier(rpc, setup.ids());
        ClusterIndex index = new ClusterIndex(rpc, surveyor);
        return new PackParts(
                courier,
                new PackReader(rpc, surveyor, tools.codec(), setup.memory().tableCacheBytes()),
                new Publisher(courier, surveyor, index, setup.memory().cellBytes()),
                index,
                setup.disks(),
                tools);
    }

    private void startOwnChores(Filler filler, Mender mender, Coordinator coordinator) {
        Supplier<CompletableFuture<Boolean>> nextLayout = control.replica()::nextLayout;
        chores.repeat("presence", NOW_AND_THEN, presence::announce);
        chores.repeat("witness", OFTEN, nextLayout, witness()::hear);
        chores.repeat("sealing", OFTEN, sealer::sealIfDue);
        chores.repeat("mending", NOW_AND_THEN, mender::mendSuspects);
        chores.repeat("index", NOW_AND_THEN, nextLayout, new IndexKeeper(parts, mender.index(), setup.grace())::keep);
        Tidier tidier = new Tidier(control, setup.disks(), setup.clock());
        chores.repeat("components", NOW_AND_THEN, nextLayout, () -> {
            filler.fillAll();
            tidier.tidy();
        });
        chores.repeat("leftovers", SELDOM, () -> {
            jobs.forgetOld();
            shelf.expireUploads();
            coordinator.endOrphan();
            home.emptyLogIfIdle();
        });
    }

    private void startLeadersChores() {
        Monitor monitor = new Monitor(rpc);
        Rebalancer rebalancer =
                new Rebalancer(control, monitor, new Absences(setup.clock(), setup.grace()), setup.maxGroups());
        chores.repeat("monitor", Monitor.PAUSE, monitor::watch);
        chores.repeat("balancing", NOW_AND_THEN, control.replica()::nextLayout, rebalancer::step);
        chores.repeat("voters", NOW_AND_THEN, control.replica()::nextLayout, new Voters(control)::adjust);
    }

    /** Closing it stops this node, but for its network and its Raft. */
    public Engine store() {
        return engine;
    }

    public ClusterStorage storage() {
        return storage;
    }

    public PackParts parts() {
        return parts;
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    public Presence presence() {
        return presence;
    }

    Witness witness() {
        return steward.witness();
    }

    /** Gives a cluster that has groups its first roots. They are recorded first, so that a recovery finds none but whole records last. */
    public void open(RootSet roots) throws IOException {
        if (!control.latest().open()) {
            small.record(roots);
            control.submit(new RootCommand.Open(roots));
        }
    }

    /** Worth calling before a planned stop: it saves others the small packs that would otherwise wait for a collection. */
    public void seal() throws IOException {
        sealer.sealAll();
    }

    private void shutDown() throws IOException {
        try (Closeable index = home::close;
                Closeable disks = shelf::close;
                Closeable collection = witness()::close;
                PackTools tools = parts.tools()) {
            chores.stop();
            dispatcher.close();
            jobs.drain();
            tools.workers().close();
            setup.fingerprints().close();
        }
    }
}
