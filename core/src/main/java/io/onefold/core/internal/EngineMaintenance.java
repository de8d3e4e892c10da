package io.onefold.core.internal;

import io.onefold.core.CollectionReport;
import io.onefold.core.DamageReport;
import io.onefold.core.Maintenance;
import io.onefold.core.Secret;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.check.Findings;
import io.onefold.core.internal.check.Inspector;
import io.onefold.core.internal.check.Restorer;
import io.onefold.core.internal.check.Turns;
import io.onefold.core.internal.collect.Collector;
import io.onefold.core.internal.collect.Pace;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.index.IndexRebuiltException;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A store's collections and checks, at one pace. */
final class EngineMaintenance implements Maintenance {
    private static final int NAMES_PER_PAGE = 10_000;

    /** What all of a store's paces share. */
    record Parts(
            Engine engine,
            Membership membership,
            LocalStorage storage,
            BlockStore blocks,
            Sketcher sketcher,
            MemoryPlan memory,
            Turns packs,
            Turns checks,
            AtomicInteger urgentCalls) {}

    private final Parts parts;
    private final double share;
    private final Consumer<Progress> watcher;

    EngineMaintenance(Parts parts, double share) {
        this(parts, share, progress -> {});
    }

    private EngineMaintenance(Parts parts, double share, Consumer<Progress> watcher) {
        this.watcher = watcher;
        this.parts = parts;
        this.share = share;
    }

    @Override
    public Maintenance throttled(double share) {
        if (!(share > 0 && share <= 1)) {
            throw new IllegalArgumentException("a share of the time is above 0 and up to 1, not " + share);
        }
        return new EngineMaintenance(parts, share, watcher);
    }

    @Override
    public Maintenance watched(Consumer<Progress> next) {
        return new EngineMaintenance(parts, share, next);
    }

    private Pace pace() throws IOException {
        Pace pace = new Pace(share, () -> parts.urgentCalls().get() > 0, parts.engine()::isClosed, watcher);
        pace.rest();
        return pace;
    }

    @Override
    public CollectionReport collect(Duration patience) throws IOException {
        LocalStorage storage = parts.storage();
        return take(
                parts.packs(),
                () -> againAfterRebuild(() -> {
                    Pace pace = pace();
                    storage.requireWritable();
                    if (storage.shelf().redundancy().owesRepairs()
                            && storage.folders().lost() == 0) {
                        restoreIfThereIsRoom(pace);
                    }
                    // An old copy of a segment could outlive the tombstones that this collection lets go.
                    parts.membership().outdateCopies();
                    return new Collector(storage, parts.blocks(), parts.sketcher(), parts.memory(), pace).run(patience);
                }));
    }

    private void restoreIfThereIsRoom(Pace pace) throws IOException {
        try {
            new Restorer(parts.storage(), parts.blocks(), parts.packs(), pace).run(new Findings());
        } catch (StoreFullException expected) {
            // Deleting the packs that are all garbage may make the room.
        }
    }

    @Override
    public DamageReport verify() throws IOException {
        return inspect(Inspector.Mode.VERIFY);
    }

    @Override
    public DamageReport scrub() throws IOException {
        return inspect(Inspector.Mode.SCRUB);
    }

    @Override
    public DamageReport repair() throws IOException {
        return inspect(Inspector.Mode.REPAIR);
    }

    private DamageReport inspect(Inspector.Mode mode) throws IOException {
        return take(parts.checks(), () -> {
            // What its own reads mended in passing would be missing from the report.
            parts.storage().shelf().mendOnRead(false);
            try {
                Findings findings = againAfterRebuild(() -> new Inspector(
                                parts.membership(),
                                parts.storage(),
                                parts.blocks(),
                                parts.memory(),
                                parts.packs(),
                                pace())
                        .run(mode));
                if (!findings.isReadable()) {
                    nameAffected(findings);
                }
                return findings;
            } finally {
                parts.storage().shelf().mendOnRead(true);
            }
        });
    }

    private void nameAffected(Findings findings) throws IOException {
        Engine engine = parts.engine();
        Pace pace = pace();
        for (List<String> names = engine.list("", "", NAMES_PER_PAGE);
                !names.isEmpty();
                names = engine.list("", names.getLast(), NAMES_PER_PAGE)) {
            for (String name : names) {
                if (!engine.isReadable(name) && !findings.affects(name)) {
                    return;
                }
                pace.rest();
            }
        }
    }

    /** A call at full speed may have to wait for a throttled one, so that one stops resting meanwhile. */
    private <T> T take(Turns turns, Turns.Work<T> work) throws IOException {
        int urgency = share == 1 ? 1 : 0;
        parts.urgentCalls().addAndGet(urgency);
        try {
            return turns.take(work);
        } finally {
            parts.urgentCalls().addAndGet(-urgency);
        }
    }

    private static <T> T againAfterRebuild(Turns.Work<T> work) throws IOException {
        try {
            return work.run();
        } catch (IndexRebuiltException e) {
            return work.run();
        }
    }

    @Override
    public void changeSecret(Secret secret) throws IOException {
        take(parts.packs(), () -> {
            parts.membership().changeSecret(Credential.of(secret));
            return true;
        });
    }
}
