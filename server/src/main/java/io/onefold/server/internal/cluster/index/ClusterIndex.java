package io.onefold.server.internal.cluster.index;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.SweepCommand;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.survey.Surveyor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The index as the block store sees it. */
public final class ClusterIndex implements BlockIndex {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterIndex.class);

    private final Control control;
    private final ShardCalls calls;
    private final Surveyor surveyor;

    public ClusterIndex(Rpc rpc, Surveyor surveyor) {
        this.control = rpc.control();
        this.calls = new ShardCalls(rpc);
        this.surveyor = surveyor;
    }

    /** Every entry of each block. Some may name packs that are gone. */
    public List<Copies> copiesOf(List<Address> addresses) throws IOException {
        List<Copies> found = new ArrayList<>(addresses.size());
        for (Bytes value : calls.read(addresses.stream().map(Address::toBytes).toList())) {
            found.add(Edit.decode(value));
        }
        return found;
    }

    @Override
    public List<@Nullable IndexEntry> find(List<Address> addresses) throws IOException {
        List<@Nullable IndexEntry> found = new ArrayList<>(addresses.size());
        for (Copies copies : copiesOf(addresses)) {
            found.add(copies.entries().isEmpty() ? null : withDamage(best(copies.entries())));
        }
        return found;
    }

    private IndexEntry withDamage(IndexEntry entry) {
        return !control.state().damaged().contains(entry.place().pack())
                ? entry
                : new IndexEntry(
                        entry.place(),
                        entry.kind(),
                        entry.hasReferences(),
                        entry.length(),
                        entry.crc(),
                        entry.base(),
                        entry.storedLength(),
                        true);
    }

    public IndexEntry best(List<IndexEntry> entries) throws IOException {
        IndexEntry best = entries.getFirst();
        int bestScore = entries.size() == 1 ? 0 : score(best, entries);
        for (IndexEntry entry : entries.subList(1, entries.size())) {
            int score = score(entry, entries);
            if (score > bestScore) {
                best = entry;
                bestScore = score;
            }
        }
        return best;
    }

    /** A whole copy goes before a sound delta, since it may be a base. */
    private int score(IndexEntry entry, List<IndexEntry> rivals) throws IOException {
        Id pack = entry.place().pack();
        ClusterState state = control.state();
        Survey survey = surveyor.quick(pack);
        Address base = entry.base();
        // A writer that died may have left a delta without its base.
        boolean hasBase = base == null
                || rivals.stream().allMatch(rival -> rival.base() == null || base.equals(rival.base()))
                || isWholeSomewhere(base);
        int score = 0;
        for (boolean merit : List.of(
                survey.isReadable() && !state.sweep().dead().contains(pack),
                hasBase,
                base == null,
                !state.damaged().contains(pack),
                !state.sweep().condemns(pack) && survey.isConfirmed(),
                survey.margin() >= control.erasure().leastMargin(),
                !survey.has(Form.SMALL))) {
            score = 2 * score + (merit ? 1 : 0);
        }
        return score;
    }

    private boolean isWholeSomewhere(Address base) throws IOException {
        for (IndexEntry entry : copiesOf(List.of(base)).getFirst().entries()) {
            if (entry.base() == null && surveyor.quick(entry.place().pack()).isReadable()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<@Nullable Address> findSimilar(List<Long> features) throws IOException {
        List<@Nullable Address> found = new ArrayList<>(features.size());
        for (Bytes value : calls.read(features.stream().map(IndexKeys::of).toList())) {
            found.add(value.length() == 0 ? null : new ByteSource(value).address());
        }
        return found;
    }

    @Override
    public BaseUse useOf(Address base) throws IOException {
        return copiesOf(List.of(base)).getFirst().use();
    }

    /** A pack that is being deleted, or has been, is not damaged. */
    @Override
    public void markDamaged(Id pack, String cause) throws IOException {
        boolean wasDead = control.latest().sweep().dead().contains(pack);
        if (!wasDead
                && !surveyor.certain(pack).held().isEmpty()
                && !control.state().sweep().dead().contains(pack)
                && control.submit(new SweepCommand.SetDamaged(pack, true))) {
            LOG.warn("Pack {} is damaged, so storing its data again will heal it: {}", pack, cause);
        }
    }

    /** Indexes a durable pack. With {@code fresh}, its blocks are new to the store. */
    public void add(Id pack, List<BlockInfo> blocks, boolean fresh) throws IOException {
        calls.write(Edits.adding(pack, blocks, fresh));
    }

    /** Takes out the entries of dead packs. */
    public void remove(Map<Id, List<BlockInfo>> packs) throws IOException {
        List<Edit> edits = new ArrayList<>();
        packs.forEach((pack, blocks) ->
                blocks.forEach(block -> edits.add(Edits.removing(block.address().toBytes(), pack))));
        calls.write(edits);
    }

    /** Takes out the features of those blocks that have no copy left, and returns how many such blocks there are. */
    public int forgetGone(List<BlockInfo> blocks) throws IOException {
        Iterator<Copies> left =
                copiesOf(blocks.stream().map(BlockInfo::address).toList()).iterator();
        List<BlockInfo> gone =
                blocks.stream().filter(block -> left.next().entries().isEmpty()).toList();
        calls.write(gone.stream()
                .flatMap(block -> Edits.ofFeatures(Edit.Kind.UNPOINT, block).stream())
                .toList());
        return gone.size();
    }
}
