package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.RootChange;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.tree.SubTrees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The dissertation's distributed merge: freeze all logs, have the nodes build disjoint subtrees, and join those along their edges.
 * Each step is one compare-and-set, so any number of nodes may drive a merge at once, and any of them may die.
 */
final class SharedMerge {
    private final Cluster cluster;
    private final Peers peers;
    private final Snapshots snapshots;
    private final PartBuilder builder;
    private final TableSettings settings;
    private volatile boolean stopping;

    SharedMerge(Peers peers, Snapshots snapshots, PartBuilder builder, TableSettings settings) {
        this.cluster = peers.cluster();
        this.peers = peers;
        this.snapshots = snapshots;
        this.builder = builder;
        this.settings = settings;
    }

    /** Makes those who drive a merge leave it to other nodes. */
    void stop() {
        stopping = true;
    }

    /** Never empty. A node that is leaving, or has heard of nobody, falls back on itself. */
    List<String> nodes() {
        List<String> nodes = cluster.nodes();
        return nodes.isEmpty() ? List.of(cluster.self()) : nodes;
    }

    /** Merges all that is committed by now into the tree. */
    void mergeAll() throws IOException {
        cluster.catchUp();
        do {
            finish();
        } while (!snapshots.withHeard(snapshot -> snapshot.isAllInTree() || freeze(snapshot, true)));
        finish();
    }

    /**
     * Starts a new generation of logs, with new ranges, and returns false if another node was first. Only the layout changes: that
     * fences the old logs wherever they have got to, so no owner has to stand still.
     */
    boolean freeze(Snapshot snapshot, boolean intoTree) throws IOException {
        if (snapshot.frozen() != null) {
            return false;
        }
        Division division = new Division(snapshot, nodes());
        MergePlan plan = division.plan(snapshots.nodes(), settings, intoTree);
        return snapshot.replaceLayout(cluster, snapshot.layout().frozen(plan, division.nextRanges()), List.of());
    }

    /** Returns once the generation that is frozen now, if any, is in the base. */
    void finish() throws IOException {
        requireRunning();
        MergePlan plan = snapshots.withHeard(Snapshot::layout).merge();
        if (plan == null) {
            return;
        }
        long generation = plan.ranges().generation();
        try {
            buildParts(plan);
            while (!snapshots.withHeard(snapshot -> install(snapshot, generation))) {
                requireRunning();
            }
        } catch (IOException failure) {
            // Another node may have finished it, and a collection taken what this one was reading.
            if (stopping || snapshots.withHeard(Snapshot::layout).mergeOf(generation) != null) {
                throw failure;
            }
        }
    }

    /** A part whose node fails at it is built here, where the failure has its type if it comes again. */
    private void buildParts(MergePlan plan) throws IOException {
        List<String> nodes = nodes();
        List<CompletableFuture<Verdict>> jobs = new ArrayList<>();
        for (int part = 0; part < plan.parts(); part++) {
            if (!cluster.roots().containsKey(plan.rootName(part))) {
                Message.Build build = new Message.Build(plan.ranges().generation(), part);
                String node = nodes.get((int) ((build.generation() + part) % nodes.size()));
                jobs.add(
                        peers.isSelf(node) || !peers.isResponsive(node) ? builder.start(build) : delegate(node, build));
            }
        }
        for (CompletableFuture<Verdict> job : jobs) {
            while (!cluster.await(job.handle((verdict, failure) -> true), Peers.PATIENCE)) {
                requireRunning();
            }
            try {
                job.join();
            } catch (CompletionException wrapper) {
                if (wrapper.getCause() instanceof IOException failure) {
                    throw failure;
                }
                throw wrapper;
            }
        }
    }

    private CompletableFuture<Verdict> delegate(String node, Message.Build build) {
        CompletableFuture<Verdict> asked = new CompletableFuture<>();
        cluster.start("onefold-objects-ask", () -> {
            try {
                asked.complete(peers.ask(node, build, () -> !stopping));
            } catch (Throwable failure) {
                asked.complete(Verdict.UNKNOWN);
            }
        });
        return asked.thenCompose(
                verdict -> verdict == Verdict.DONE ? CompletableFuture.completedFuture(verdict) : builder.start(build));
    }

    /** Returns false if the layout changed meanwhile. */
    private boolean install(Snapshot snapshot, long generation) throws IOException {
        MergePlan plan = snapshot.layout().mergeOf(generation);
        if (plan == null) {
            return true;
        }
        List<RootChange> removals = new ArrayList<>();
        List<Address> blocks = new ArrayList<>();
        for (int part = 0; part < plan.parts(); part++) {
            blocks.add(Objects.requireNonNull(snapshot.roots().get(plan.rootName(part)), "a part that was built"));
            removals.add(snapshot.change(plan.rootName(part), null));
        }
        for (int range = 0; range < plan.ranges().size(); range++) {
            removals.add(snapshot.change(plan.ranges().rootName(range), null));
        }
        Address receipts = snapshot.session()
                .write(MergedReceipts.of(Objects.requireNonNull(snapshot.frozen()))
                        .toBlock());
        Address base = snapshot.session().write(combine(snapshot, blocks).toBlock());
        return snapshot.replaceLayout(cluster, snapshot.layout().merged(base, receipts), removals);
    }

    private TableState combine(Snapshot snapshot, List<Address> blocks) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (Block block : snapshot.session().read(blocks)) {
            parts.add(Part.decode(block));
        }
        boolean isRun = parts.getFirst().isRun();
        if (parts.stream().anyMatch(part -> part.isRun() != isRun)) {
            throw Decoder.malformed("only some parts of a merge are runs");
        }
        List<Address> trees = parts.stream()
                .flatMap(part -> TableState.optional(part.tree()).stream())
                .toList();
        Address whole = SubTrees.combine(snapshots.nodes(), snapshot.session(), settings.nodeEntries(), trees);
        if (!isRun) {
            return TableState.of(whole, List.of());
        }
        List<Address> runs = new ArrayList<>(snapshot.base().runs());
        runs.addAll(TableState.optional(whole));
        return TableState.of(snapshot.base().tree(), List.copyOf(runs));
    }

    private void requireRunning() throws IOException {
        if (stopping) {
            throw Table.closedException();
        }
    }
}
