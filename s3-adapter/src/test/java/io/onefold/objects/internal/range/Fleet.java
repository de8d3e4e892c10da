package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.CollectionReport;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.objects.SpyStore;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Several tables over one real store, each with a {@link FakeNode} for its cluster. */
public final class Fleet implements AutoCloseable {
    /** Logs that fill only when a test writes a lot. */
    static final TableSettings ROOMY = new TableSettings(4, 16 << 20, 1 << 20, 2, Duration.ofDays(1));

    static final TableSettings TINY = new TableSettings(4, 400_000, 20_000, 2, Duration.ofDays(1));

    enum Fault {
        NONE,
        REQUEST_LOST,
        ANSWER_LOST,
        REPEATED,
        /** The caller gives up, and it arrives with {@link #deliverLate}. */
        LATE;

        static Fault any(Random random) {
            return List.of(values()).get(random.nextInt(values().length));
        }
    }

    interface CallHook {
        Fault on(FakeNode from, FakeNode to, Message message) throws IOException;
    }

    interface CommitHook {
        Fault on(FakeNode node, List<RootChange> changes) throws IOException;
    }

    record Roots(long index, Map<String, Address> named) {}

    final Onefold store;
    final List<FakeNode> all = new CopyOnWriteArrayList<>();
    final Queue<SpyStore.Hook> late = new ConcurrentLinkedQueue<>();
    final ReentrantLock committing = new ReentrantLock(true);
    final AtomicLong epoch = new AtomicLong();
    final AtomicLong skippedNanos = new AtomicLong();

    volatile Roots roots;
    volatile CallHook beforeCall = (from, to, message) -> Fault.NONE;
    volatile CommitHook beforeCommit = (node, changes) -> Fault.NONE;
    volatile Consumer<Duration> beforeWait = limit -> {};
    /** The first nodes, this many, each believe that they lead. */
    public volatile int leaders = 1;
    /** Whether a node hears of a commit only when the contract says that it must. */
    volatile boolean lags;

    volatile boolean hasMajority = true;

    private final TableSettings settings;

    public Fleet(Onefold store, TableSettings settings, int nodes, InstantSource clock) throws IOException {
        this.store = store;
        this.settings = settings;
        roots = new Roots(0, storedRoots());
        for (int i = 0; i < nodes; i++) {
            join(clock);
        }
    }

    FakeNode join(InstantSource clock) {
        FakeNode node = new FakeNode(this, "node" + (100 + all.size()));
        node.objects = SharedTable.openObjects(store, node, settings, clock);
        all.add(node);
        return node;
    }

    List<FakeNode> members() {
        return all.stream().filter(node -> node.isMember).toList();
    }

    FakeNode named(String name) {
        return all.stream().filter(node -> node.self().equals(name)).findFirst().orElseThrow();
    }

    public ObjectStore via(int node) {
        return all.get(node).objects;
    }

    /** Sends each call to the next node, except that a copy goes where its source was opened. Closing it closes all. */
    public ObjectStore viaEachInTurn() {
        AtomicInteger turn = new AtomicInteger();
        Map<Object, ObjectStore> openedIn = new ConcurrentHashMap<>();
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        close();
                        return null;
                    }
                    ObjectStore node = via(turn.getAndIncrement() % all.size());
                    if (arguments != null && arguments[0] instanceof OpenObject source) {
                        node = openedIn.getOrDefault(source, node);
                    }
                    try {
                        Object result = method.invoke(node, arguments);
                        if (result instanceof OpenObject) {
                            openedIn.put(result, node);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /** Starts a range at each of these keys of the first bucket. The nodes own the ranges in turn, from the first. */
    public void divideAt(String... keys) throws IOException {
        List<Ranges.Range> next =
                new ArrayList<>(Ranges.undivided(all.getFirst().self()).all());
        for (String key : keys) {
            String owner = all.get((next.size() - 1) % all.size()).self();
            next.add(new Ranges.Range(Places.ofName(Names.objects(1).key(key)), owner));
        }
        boolean isDivided = false;
        while (!isDivided) {
            via(0).merge();
            isDivided = look(snapshot -> {
                MergePlan plan = new MergePlan(snapshot.active().ranges, List.of(), false);
                return snapshot.frozen() == null
                        && snapshot.replaceLayout(
                                all.getFirst(), snapshot.layout().frozen(plan, next), List.of());
            });
        }
        via(0).merge();
    }

    /** Reads the table from its blocks alone. */
    <T> T look(Table.Work<Snapshot, T> work) throws IOException {
        FakeNode outsider = new FakeNode(this, "outsider") {
            @Override
            public List<String> nodes() {
                return List.of();
            }
        };
        return new Snapshots(store, new Peers(outsider, message -> Verdict.DECLINED), new NodeCache(0)).withHeard(work);
    }

    /** Lets something overtake the next commit, after all of that one's checks. */
    void beforeNextCommit(SpyStore.Hook overtaker) {
        beforeCommit = (node, changes) -> {
            beforeCommit = (next, unused) -> Fault.NONE;
            overtaker.run();
            return Fault.NONE;
        };
    }

    /** Lets something overtake the next proposal on its way to the owner. */
    void beforeNextProposal(SpyStore.Hook overtaker) {
        beforeCall = (from, to, message) -> {
            if (message instanceof Proposal) {
                beforeCall = (next, other, unused) -> Fault.NONE;
                overtaker.run();
            }
            return Fault.NONE;
        };
    }

    void deliverLate() throws IOException {
        for (SpyStore.Hook call = late.poll(); call != null; call = late.poll()) {
            call.run();
        }
    }

    void pass(Duration time) {
        skippedNanos.addAndGet(time.toNanos());
    }

    /** Makes all tickets stale, and expires all sessions. A node hears of a new epoch only after the commits before it. */
    CollectionReport collect() throws IOException {
        boolean lagged = lags;
        lags = false;
        committing.lock();
        try {
            epoch.incrementAndGet();
        } finally {
            committing.unlock();
        }
        try {
            return store.maintenance().collect(Duration.ZERO);
        } finally {
            all.forEach(node -> node.hear(roots));
            lags = lagged;
        }
    }

    public void setMajority(boolean isPresent) {
        hasMajority = isPresent;
    }

    @Override
    public void close() throws IOException {
        for (FakeNode node : all) {
            node.objects.close();
        }
    }

    private Map<String, Address> storedRoots() throws IOException {
        try (Session session = store.session()) {
            Layout layout = Layout.read(session, session.root(Table.ROOT).orElse(null));
            List<String> names = new ArrayList<>(List.of(Table.ROOT));
            IntStream.range(0, layout.active().size())
                    .forEach(i -> names.add(layout.active().rootName(i)));
            MergePlan plan = layout.merge();
            if (plan != null) {
                IntStream.range(0, plan.ranges().size())
                        .forEach(i -> names.add(plan.ranges().rootName(i)));
                IntStream.range(0, plan.parts()).forEach(i -> names.add(plan.rootName(i)));
            }
            Map<String, Address> found = new HashMap<>();
            for (String name : names) {
                session.root(name).ifPresent(address -> found.put(name, address));
            }
            return Map.copyOf(found);
        }
    }
}
