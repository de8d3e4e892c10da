package io.onefold.core.internal.check;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.collect.Compactor;
import io.onefold.core.internal.collect.Pace;
import io.onefold.core.internal.collect.PackScan;
import io.onefold.core.internal.collect.Tracer;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.PackHealth;
import io.onefold.core.internal.fragment.Redundancy;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.PackRecord;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.local.UnreadablePack;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One check of a whole store. */
public final class Inspector {
    /** How much a check may change. */
    public enum Mode {
        VERIFY,
        SCRUB,
        REPAIR
    }

    private final Membership membership;
    private final LocalStorage storage;
    private final BlockStore blocks;
    private final MemoryPlan memory;
    private final Turns turns;
    private final Pace pace;
    private final Findings findings = new Findings();
    private final Map<Id, String> unreadable = new LinkedHashMap<>();

    public Inspector(
            Membership membership, LocalStorage storage, BlockStore blocks, MemoryPlan memory, Turns turns, Pace pace) {
        this.membership = membership;
        this.storage = storage;
        this.blocks = blocks;
        this.memory = memory;
        this.turns = turns;
        this.pace = pace;
    }

    public Findings run(Mode mode) throws IOException {
        turns.take(() -> checkFolders(mode));
        boolean mend = mode != Mode.VERIFY && storage.isWritable();
        if (mend) {
            new Restorer(storage, blocks, turns, pace).run(findings);
        }
        storage.log()
                .damagedSegments()
                .forEach(path -> findings.loss(
                        path + " lost some of its records, so the last changes before a crash may be missing"));
        for (UnreadablePack pack : storage.unreadablePacks()) {
            if (pack.mayHoldRoots()) {
                findings.loss(pack.cause() + ", and it may hold the latest changes");
            } else {
                findings.problem(pack.cause(), false);
            }
        }
        try (Redundancy.Recount recount = storage.shelf().redundancy().recount()) {
            pace.begin("checking packs", storage.index().totals().packBytes(), "bytes");
            storage.index().packs().forEach(storage.index().totals().lastSerial(), pack -> {
                turns.take(() -> checkPack(pack.id(), mend));
                pace.advance(pack.diskBytes());
                pace.rest();
            });
            turns.take(() -> checkStructure(mend));
            recount.finish();
        }
        return findings;
    }

    private boolean checkFolders(Mode mode) throws IOException {
        List<String> complaints = membership.inspect();
        if (mode != Mode.VERIFY && !complaints.isEmpty()) {
            membership.admit(mode == Mode.REPAIR, storage.hasSeenEverything());
            storage.shelf().foldersChanged();
        }
        List<String> left = membership.inspect();
        complaints.forEach(complaint -> findings.problem(complaint, !left.contains(complaint)));
        return left.isEmpty();
    }

    private boolean checkPack(Id id, boolean mend) throws IOException {
        if (storage.index().packs().find(id) == null) {
            return false;
        }
        try {
            PackHealth health = storage.shelf().check(id, mend);
            findings.checked(health.shape().diskBytes());
            if (health.decodable()) {
                health.faults().forEach(fault -> findings.problem(fault, health.mended()));
                health.noteIn(storage.shelf().redundancy());
                storage.shelf().narrowCode(health.shape()).ifPresent(narrow -> findings.problem(narrow, false));
            }
            if (checkBlocks(id) && health.decodable()) {
                storage.index().packs().markSound(id);
            } else {
                storage.index().markDamaged(id, "some of its bytes are lost");
            }
        } catch (CorruptDataException e) {
            storage.index().markDamaged(id, String.valueOf(e.getMessage()));
            unreadable.put(id, String.valueOf(e.getMessage()));
        }
        return true;
    }

    /** Only the indexed copies count, so a pack whose data was stored again is no problem any more. */
    private boolean checkBlocks(Id id) throws IOException {
        PackContents contents = storage.files().read(id);
        BitSet indexed = storage.index().indexedIn(id, contents.blocks());
        PackScan scan = new PackScan(id, contents, blocks);
        List<String> damage = new ArrayList<>();
        for (int ordinal = indexed.nextSetBit(0); ordinal >= 0; ordinal = indexed.nextSetBit(ordinal + 1)) {
            try {
                scan.verified(ordinal);
            } catch (CorruptDataException e) {
                damage.add(String.valueOf(e.getMessage()));
            }
        }
        if (!damage.isEmpty()) {
            findings.problem(damage.getFirst() + (damage.size() > 1 ? " (" + damage.size() + " blocks)" : ""), false);
            storage.shelf().redundancy().note(0, 1);
        }
        return damage.isEmpty();
    }

    private boolean checkStructure(boolean mend) throws IOException {
        try (IndexLease lease = storage.index().lease();
                Compactor compactor = new Compactor(storage, blocks, lease)) {
            Losses losses = new Losses();
            new Tracer(blocks, lease, memory.walkBytes(), pace).traceRoots(storage.index(), losses);
            if (losses.count > 0) {
                findings.loss("data that is in use cannot be read, in " + losses.count
                        + (losses.count == 1 ? " block" : " blocks"));
                storage.shelf().redundancy().note(0, 1);
            }
            Set<Id> referredTo = lease.referredTo(unreadable.keySet());
            boolean forget = mend && storage.folders().lost() == 0;
            List<PackRecord> needless = new ArrayList<>();
            for (Map.Entry<Id, String> lost : unreadable.entrySet()) {
                PackRecord pack = storage.index().packs().find(lost.getKey());
                boolean unused = !referredTo.contains(lost.getKey());
                if (pack != null && (!unused || pack.hasRoots())) {
                    findings.problem(lost.getValue(), forget && unused);
                }
                if (pack != null && unused && forget) {
                    needless.add(pack);
                }
            }
            compactor.forget(needless);
            compactor.flush();
            return losses.count == 0;
        }
    }

    private final class Losses implements Tracer.Faults {
        long count;

        @Override
        public void missing(Address block) {
            count++;
        }

        @Override
        public void unreadable(Address block, CorruptDataException cause) {
            count++;
        }

        @Override
        public void suspect(Address address) throws IOException {
            try {
                Located block = blocks.reader().locate(List.of(address)).getFirst();
                blocks.requireFingerprint(block, blocks.reader().read(block).body());
            } catch (CorruptDataException e) {
                count++;
            }
        }
    }
}
