package io.onefold.server.internal.cluster.origin;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.lead.Terrain;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.store.MemberEngine;
import io.onefold.server.internal.cluster.survey.Census;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds Raft's state from the packs, in a new group whose members have the old disks. The index is then rebuilt, and what is
 * missing of each component filled in, as after any outage.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** Keeps new records above any that cannot be read now. */
    private static final long SEQUENCE_GAP = 1L << 32;

    private Recovery() {}

    public static void run(MemberEngine engine) throws IOException {
        PackParts parts = engine.parts();
        Control control = parts.control();
        Layout layout = control.latest().layout();
        if (layout.groups().isEmpty()) {
            int leastGroups =
                    new Terrain(layout).firstMap(control.erasure(), 0).sites().size();
            List<List<Site>> sites = new Inventory(parts.rpc(), layout).sites(leastGroups);
            Founding.found(
                    control, new MapCommand.Found(sites, 0, control.erasure().parity() + 1, false));
        }
        RootRecord latest = latestRoots(parts);
        LOG.info("Recovered the roots as they were after {} changes", latest.sequence() % SEQUENCE_GAP);
        engine.open(
                new RootSet(latest.sequence() + SEQUENCE_GAP, RootSet.of(latest).targets()));
    }

    private static RootRecord latestRoots(PackParts parts) throws IOException {
        List<RootRecord> latest = new ArrayList<>();
        Census.forEachPack(parts.rpc(), new Span(0, 1), true, pack -> {
            parts.rpc().chores().requireRunning();
            Survey survey = parts.surveyor().certain(pack);
            try {
                if (!survey.held().isEmpty()) {
                    latest.addAll(parts.reader().tableOf(pack, survey).roots());
                    latest.sort(Comparator.comparingLong(RootRecord::sequence).reversed());
                    latest.subList(Math.min(1, latest.size()), latest.size()).clear();
                }
            } catch (CorruptDataException e) {
                if (survey.isConfirmed()) {
                    LOG.warn(
                            "Pack {} cannot be read. If it was not garbage, the recovered state may be an older one: {}",
                            pack,
                            e.getMessage());
                }
            }
        });
        if (latest.isEmpty()) {
            // Opening with no roots would let the next collection delete everything.
            throw new OnefoldException(
                    "no record of the roots was found: start the recovery with more of the old nodes' disks");
        }
        return latest.getFirst();
    }
}
