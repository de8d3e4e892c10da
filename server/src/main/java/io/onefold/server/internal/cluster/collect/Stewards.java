package io.onefold.server.internal.cluster.collect;

import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Sweep;
import io.onefold.server.internal.cluster.rpc.Jobs;
import java.io.IOException;
import java.util.List;

/** All the nodes of one collection, as its coordinator drives them. */
record Stewards(Jobs jobs, Marks marks, Sweep.Run run, double share) {
    long epoch() {
        return marks.epoch();
    }

    <A, R> List<R> onAll(Jobs.Kind<A, R> kind, A argument) throws IOException {
        return jobs.run(run.nodes(), kind, argument, share);
    }

    void offerRoots() throws IOException {
        marks.offer(
                run.roots().stream().map(root -> new Mark(root, Mark.TRACED)).toList());
    }

    /** Each steward empties its queue in every round, so after a round in which none had anything to do, all are empty. */
    List<Marker.Progress> mark(Marker.Mode mode) throws IOException {
        for (long before = -1; ; ) {
            List<Marker.Progress> all = onAll(Steward.MARK, new Steward.Marking(epoch(), mode));
            long handled = all.stream().mapToLong(Marker.Progress::handled).sum();
            if (handled == before) {
                return all;
            }
            before = handled;
        }
    }

    /** Marks all pins so far, and returns the packs that are being written. */
    List<Id> hearPins() throws IOException {
        List<Steward.Packs> underWay = onAll(Steward.HAND_IN_PINS, new Steward.Epoch(epoch()));
        mark(Marker.Mode.PINS);
        return underWay.stream().flatMap(some -> some.packs().stream()).toList();
    }
}
