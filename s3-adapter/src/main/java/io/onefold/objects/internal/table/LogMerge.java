package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.TreeMerge;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the frozen log out of memory. With random keys, a merge into the tree rewrites a leaf for each of them, so a log
 * first becomes a sorted run where it can, and several go into the tree together. One thread at a time may use this.
 */
record LogMerge(Onefold store, TableRoot root, NodeCache nodes, TableSettings settings) {
    /** Returns whether the tree took everything but the active log, which it always does if {@code intoTree}. */
    boolean run(boolean intoTree) throws IOException {
        return Sessions.retrying(() -> attempt(intoTree));
    }

    private boolean attempt(boolean intoTree) throws IOException {
        try (Session session = store.session()) {
            TableState state = root.state();
            Changes log = state.frozen().changes();
            TreeMerge merge = new TreeMerge(nodes, session, settings.nodeEntries());
            if (intoTree || !suitsRun(state)) {
                install(session, mergedTree(merge, state), List.of());
                return true;
            }
            List<Address> runs = new ArrayList<>(state.runs());
            Address run = merge.toRun(log);
            if (run != null) {
                runs.add(run);
            }
            install(session, state.tree(), List.copyOf(runs));
            return false;
        }
    }

    private static @Nullable Address mergedTree(TreeMerge merge, TableState state) throws IOException {
        try {
            return merge.intoTree(state.tree(), state.runs(), state.frozen().changes());
        } catch (CorruptDataException damage) {
            throw Remains.withRemedy(damage);
        }
    }

    private boolean suitsRun(TableState state) {
        return state.hasRoomForRun(settings)
                && TreeMerge.suitRun(List.of(state.frozen().changes()));
    }

    private void install(Session session, @Nullable Address tree, List<Address> runs) throws IOException {
        // The bulk is synced before the root's lock is taken, so that it does not hold up the log.
        session.prepare();
        root.commit(session, List.of(), now -> new TableState(tree, runs, MetadataLog.EMPTY, now.active()));
    }
}
