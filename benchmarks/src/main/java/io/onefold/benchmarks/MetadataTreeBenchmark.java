package io.onefold.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.tree.MetadataTree;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.TreeMerge;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The object store's tree (OMT) with 200,000 entries, far more than its cache holds. An operation is an entry. */
public class MetadataTreeBenchmark extends Stage {
    private static final int TREE_ENTRIES = 200_000;
    private static final int LOG_ENTRIES = 10_000;
    private static final int PAGE_ENTRIES = 1_000;
    private static final int VALUE_BYTES = 80;

    private final SplittableRandom random = new SplittableRandom(1);
    private final NodeCache nodes = new NodeCache(8L * MIB);
    private ScratchStore scratch;
    private Address root;

    /** Each merge has new values, or its nodes would be duplicates of the last one's. */
    @State(Scope.Thread)
    public static class Log {
        @Param({"true", "false"})
        public boolean scatteredKeys;

        private Changes changes;

        @Setup(Level.Invocation)
        public void fill(MetadataTreeBenchmark tree) {
            changes = tree.newEntries(LOG_ENTRIES, scatteredKeys ? Long.MAX_VALUE : Integer.MAX_VALUE);
        }
    }

    @Setup
    public void fill() throws IOException {
        scratch = ScratchStore.create(64L * MIB);
        root = mergeInto(null, newEntries(TREE_ENTRIES, Long.MAX_VALUE));
    }

    @TearDown
    public void close() throws IOException {
        scratch.close();
    }

    @Benchmark
    @OperationsPerInvocation(LOG_ENTRIES)
    public Address merge(Log log) throws IOException {
        return mergeInto(root, log.changes);
    }

    @Benchmark
    @OperationsPerInvocation(PAGE_ENTRIES)
    public void listPage(Blackhole results) throws IOException {
        try (Session session = scratch.store().session()) {
            Cursor cursor = new MetadataTree(nodes, session, root).from(key(Long.MAX_VALUE / 10 * 9));
            for (int listed = 0; listed < PAGE_ENTRIES; listed++) {
                results.consume(requireNonNull(cursor.peek()));
                cursor.advance();
            }
        }
    }

    private Address mergeInto(@Nullable Address tree, Changes log) throws IOException {
        try (Session session = scratch.store().session()) {
            TreeMerge merge = new TreeMerge(nodes, session, MetadataTree.MAX_NODE_ENTRIES);
            Address merged = requireNonNull(merge.intoTree(tree, List.of(), log));
            session.commit(List.of(new RootChange("tree/" + random.nextLong(), null, merged)));
            return merged;
        }
    }

    private Changes newEntries(int count, long keyBound) {
        Changes changes = Changes.NONE;
        for (int added = 0; added < count; added++) {
            byte[] value = new byte[VALUE_BYTES];
            random.nextBytes(value);
            changes = changes.with(Entry.of(key(keyBound), value, List.of()));
        }
        return changes;
    }

    private byte[] key(long bound) {
        return "backups/%016x".formatted(random.nextLong(bound)).getBytes(UTF_8);
    }
}
