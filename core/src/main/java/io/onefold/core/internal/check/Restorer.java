package io.onefold.core.internal.check;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.collect.Compactor;
import io.onefold.core.internal.collect.Pace;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.PackHealth;
import io.onefold.core.internal.fragment.Redundancy;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.PackRecord;
import io.onefold.core.internal.local.LocalStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives back their full redundancy to the packs that a listing shows to lack fragments. It reads no other pack. */
public final class Restorer {
    private final LocalStorage storage;
    private final BlockStore blocks;
    private final Turns turns;
    private final Pace pace;

    public Restorer(LocalStorage storage, BlockStore blocks, Turns turns, Pace pace) {
        this.storage = storage;
        this.blocks = blocks;
        this.turns = turns;
        this.pace = pace;
    }

    public void run(Findings findings) throws IOException {
        // The open segment may have too few mirrors.
        storage.log().sealAll();
        storage.settleRemovals();
        turns.take(this::removeStrays);
        Erasure erasure = storage.folders().erasure();
        Redundancy.Recount recount = storage.shelf().redundancy().recount();
        try (recount) {
            pace.begin("rebuilding missing fragments", 256, "shares");
            for (int firstByte = 0; firstByte < 256; firstByte++) {
                for (Map.Entry<Id, Integer> pack :
                        storage.shelf().list(firstByte).entrySet()) {
                    if (pack.getValue() < erasure.fragments()) {
                        turns.take(() -> restore(pack.getKey(), findings));
                        pace.rest();
                    }
                }
                pace.advance(1);
            }
            if (storage.index().packs().hasDamage()
                    || !storage.unreadablePacks().isEmpty()) {
                storage.shelf().redundancy().note(0, 1);
            }
            recount.finish();
        }
    }

    /** No check mends a pack that is not indexed, so the next start would take it in with whatever it lacks by then. */
    private boolean removeStrays() throws IOException {
        List<Id> strays = storage.shelf().strays();
        if (strays.isEmpty()) {
            return false;
        }
        try (IndexLease lease = storage.index().lease()) {
            List<Id> unindexed = new ArrayList<>();
            for (Id pack : strays) {
                if (storage.index().packs().find(pack) == null) {
                    unindexed.add(pack);
                }
            }
            lease.removePacks(List.of(), List.of(), () -> storage.files().remove(unindexed));
        }
        storage.shelf().settleStrays(strays);
        return true;
    }

    private boolean restore(Id id, Findings findings) throws IOException {
        PackRecord pack = storage.index().packs().find(id);
        if (pack == null) {
            return false;
        }
        PackHealth health;
        try {
            health = storage.shelf().check(id, true);
        } catch (CorruptDataException e) {
            storage.index().markDamaged(id, String.valueOf(e.getMessage()));
            return false;
        }
        if (health.mended()) {
            health.faults().forEach(fault -> findings.problem(fault, true));
        }
        Optional<String> narrow = storage.shelf().narrowCode(health.shape());
        if (health.decodable() && narrow.isPresent() && recode(pack)) {
            findings.problem(narrow.get(), true);
        } else {
            health.noteIn(storage.shelf().redundancy());
        }
        return true;
    }

    private boolean recode(PackRecord pack) throws IOException {
        try (IndexLease lease = storage.index().lease();
                Compactor compactor = new Compactor(storage, blocks, lease)) {
            boolean emptied = compactor.rewrite(pack);
            compactor.flush();
            return emptied;
        }
    }
}
