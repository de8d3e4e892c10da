package io.onefold.core.internal.local;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.Removals;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.CodedPack;
import io.onefold.core.internal.fragment.PackShelf;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.index.PackTable;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the index up to date with the packs on disk. From an empty index, that is a full rebuild. */
final class PackRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(PackRecovery.class);

    private final Folders folders;
    private final PackShelf shelf;
    private final Removals removals;
    private final PackFiles files;
    private final LocalIndex index;
    private final List<UnreadablePack> unreadable = new ArrayList<>();

    /** Packs with a delta that is indexed against another base. Which to take is known only when all bases are. */
    private final List<Id> contested = new ArrayList<>();

    PackRecovery(Folders folders, PackShelf shelf, Removals removals, PackFiles files, LocalIndex index) {
        this.folders = folders;
        this.shelf = shelf;
        this.removals = removals;
        this.files = files;
        this.index = index;
    }

    List<UnreadablePack> run() throws IOException {
        // What is lost must be known before copies are compared.
        List<Integer> behind = new ArrayList<>();
        for (int firstByte = 0; firstByte < 256; firstByte++) {
            if (takeStock(firstByte)) {
                behind.add(firstByte);
            }
        }
        for (int firstByte : behind) {
            shelf.syncNames(firstByte);
            for (Id pack : index.packs()
                    .compare(firstByte, shelf.list(firstByte).keySet())
                    .unindexed()) {
                index(pack, false);
            }
        }
        for (Id pack : contested) {
            index(pack, true);
        }
        return unreadable;
    }

    /** Returns whether some pack is not indexed. */
    private boolean takeStock(int firstByte) throws IOException {
        Map<Id, Integer> onDisk = shelf.list(firstByte);
        PackTable.Comparison comparison = index.packs().compare(firstByte, onDisk.keySet());
        for (Id pack : comparison.lost()) {
            weigh(pack, 0);
        }
        for (Map.Entry<Id, Integer> pack : onDisk.entrySet()) {
            if (!comparison.unindexed().contains(pack.getKey())) {
                weigh(pack.getKey(), pack.getValue());
            }
        }
        return !comparison.unindexed().isEmpty();
    }

    /** Only a pack with few fragments may have a narrower code, and its headers are read only if they could matter. */
    private void weigh(Id pack, int fragments) throws IOException {
        int needed = folders.erasure().data();
        int known = shelf.redundancy().survivableFailures();
        boolean inDoubt = fragments < folders.erasure().fragments()
                && fragments <= needed
                && fragments - needed < (folders.hasQuorum() ? Math.max(0, known) : known);
        int margin = inDoubt ? shelf.margin(pack) : Math.max(-1, fragments - needed);
        shelf.redundancy().note(fragments, fragments - margin);
        if (margin < 0 && folders.hasQuorum()) {
            LOG.error(
                    "{} is missing{}. Put it back, or store the data that it held again.",
                    shelf.describe(pack),
                    fragments == 0 ? "" : " from too many folders");
            index.packs().noteLost(pack);
        }
    }

    private void index(Id id, boolean basesKnown) throws IOException {
        // A write may have come to rely on a forgotten pack's blocks, and only its roots can do harm.
        boolean forgotten = removals.isForgotten(id);
        CodedPack pack = null;
        PackContents contents;
        try {
            pack = removals.isCondemned(id) ? null : shelf.open(id);
            if (pack == null || (removals.wasAnnounced(id) && isRemnant(id))) {
                return;
            }
            contents = files.read(pack);
        } catch (CorruptDataException e) {
            if (!forgotten && !removals.wasAnnounced(id)) {
                LOG.error("{}. What it held cannot be read.", e.getMessage());
                unreadable.add(new UnreadablePack(
                        id, pack == null || pack.shape().metadata(), String.valueOf(e.getMessage())));
                shelf.redundancy().note(0, 1);
            }
            return;
        }
        List<BlockInfo> blocks = contents.blocks();
        List<@Nullable IndexEntry> rivals =
                index.findPacked(blocks.stream().map(BlockInfo::address).toList());
        BitSet better = new BitSet();
        boolean undecided = false;
        for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
            IndexEntry rival = rivals.get(ordinal);
            Address base = blocks.get(ordinal).base();
            if (rival != null && base != null && rival.base() != null && !base.equals(rival.base())) {
                undecided |= !basesKnown;
                better.set(ordinal, basesKnown && isUsable(base) && (rival.damaged() || !isUsable(rival.base())));
            } else if (rival != null) {
                better.set(ordinal, isBetter(contents.locate(ordinal), rival));
            }
        }
        LocalIndex.Choice choice = (newer, older) -> older.place().pack().equals(id)
                ? newer.replaces(older)
                : better.get(newer.place().ordinal());
        if (undecided) {
            index.addBlocks(id, blocks, choice);
            contested.add(id);
        } else {
            index.addPack(id, pack.shape().diskBytes(), blocks, forgotten ? List.of() : contents.roots(), choice);
            int margin = folders.count() == 1 ? 0 : shelf.margin(id);
            weigh(id, pack.shape().code().data() + margin);
        }
    }

    /** A run that missed the notice and came to need the pack would have kept all of it readable. */
    private boolean isRemnant(Id announced) throws IOException {
        return shelf.margin(announced) < 0 || !shelf.check(announced, false).decodable();
    }

    private boolean isUsable(Address base) throws IOException {
        IndexEntry entry = index.findPacked(List.of(base)).getFirst();
        return entry != null && entry.base() == null && !entry.damaged();
    }

    /** A second copy may be there because the first was damaged or exposed, and packs come in no order. */
    private boolean isBetter(Location copy, IndexEntry rival) throws IOException {
        if (copy.info().base() != null && rival.base() == null) {
            return false;
        }
        boolean wanted = (copy.info().base() == null && rival.base() != null)
                || rival.damaged()
                || shelf.margin(copy.frame().pack())
                        > shelf.margin(rival.place().pack())
                || !isSound(rival);
        return wanted && isSound(copy);
    }

    private boolean isSound(IndexEntry entry) throws IOException {
        try {
            Location location = files.locate(entry.place());
            return location != null && isSound(location);
        } catch (CorruptDataException e) {
            return false;
        }
    }

    private static boolean isSound(Location location) throws IOException {
        BlockInfo info = location.info();
        try {
            Bytes stored = location.frame().read(location.offset(), info.storedLength());
            return info.base() != null || stored.crc32c() == info.crc();
        } catch (CorruptDataException e) {
            return false;
        }
    }
}
