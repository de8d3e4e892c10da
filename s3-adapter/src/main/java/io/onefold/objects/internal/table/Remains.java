package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.tree.MetadataTree;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.Stretch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What can still be read of a stored table, and what cannot. It finds the damage once, so a block that fails only later is
 * an error and never a loss that goes unreported.
 */
public final class Remains {
    /**
     * Keys that damaged nodes held.
     *
     * @param end null if the range goes on to the last key
     * @param inRun if so, older entries for these keys show again
     */
    @SuppressWarnings("ArrayRecordComponent") // Gaps are never compared.
    public record Gap(byte[] from, byte @Nullable [] end, boolean inRun) {}

    private final Session session;
    private final Address root;
    private final List<Gap> gaps = new ArrayList<>();
    private final Layer layers;
    private int lostBatches;
    private boolean logIsCut;

    private Remains(Session session, NodeCache nodes, Address root) throws IOException {
        this.session = session;
        this.root = root;
        Block block = readIfWhole(root);
        if (block == null) {
            throw new CorruptDataException("nothing was changed, because the root of the objects' metadata is lost,"
                    + " and no object can be found without it: put the damaged files back from a copy");
        }
        Decoder in = TableState.open(block);
        Layer all = Changes.NONE;
        for (Address tree : in.references()) {
            all = survey(new MetadataTree(nodes, session, tree), false);
        }
        for (Address run : in.references()) {
            all = new Overlay(survey(new MetadataTree(nodes, session, run), true), all);
        }
        Changes frozen = replay(in.references(), Changes.NONE);
        layers = new Overlay(replay(in.references(), frozen), all);
    }

    /** Reads all of the table's blocks. Returns null if none is damaged. */
    public static @Nullable Remains ifDamaged(Session session, NodeCache nodes) throws IOException {
        Address root = session.root(TableRoot.NAME).orElse(null);
        Remains remains = root == null ? null : new Remains(session, nodes, root);
        return remains == null || (remains.gaps.isEmpty() && remains.lostBatches == 0) ? null : remains;
    }

    /** The same damage, with the way out. */
    static CorruptDataException withRemedy(CorruptDataException damage) {
        return new CorruptDataException(
                "the objects' metadata is damaged, as " + damage.getMessage()
                        + "; if it cannot be brought back, 'onefold repair --forget-lost' (ObjectStore.forgetLost)"
                        + " gives up what it held",
                damage);
    }

    public Layer layers() {
        return layers;
    }

    public View view() {
        return new View(layers);
    }

    public List<Gap> gaps() {
        return gaps;
    }

    public int lostBatches() {
        return lostBatches;
    }

    /** Whether a lost batch was the only link to any before it, which then are not counted. */
    public boolean logIsCut() {
        return logIsCut;
    }

    /** Makes {@code tree}, which this session wrote, the whole table. */
    public void replaceWith(@Nullable Address tree) throws IOException {
        TableState state = TableState.of(tree, List.of());
        Address target = Sessions.writeOverKept(session, state.toBlock());
        if (!session.commit(List.of(new RootChange(TableRoot.NAME, root, target)))) {
            throw new OnefoldException("nothing was forgotten, because something else changed the objects meanwhile");
        }
    }

    private Changes replay(List<Address> head, Changes before) throws IOException {
        ArrayDeque<Address> addresses = new ArrayDeque<>();
        for (List<Address> links = head; !links.isEmpty(); ) {
            Block first = readIfWhole(links.getFirst());
            links.subList(first == null ? 1 : 0, links.size()).reversed().forEach(addresses::push);
            if (first == null) {
                lostBatches++;
                logIsCut = true;
                break;
            }
            links = new Decoder(first).expect(Format.LOG).references();
        }
        Changes changes = before;
        for (Address address : addresses) {
            Block block = readIfWhole(address);
            if (block == null) {
                lostBatches++;
            } else {
                Decoder in = new Decoder(block).expect(Format.LOG);
                in.references();
                changes = changes.thenRead(in);
            }
        }
        return changes;
    }

    private @Nullable Block readIfWhole(Address address) throws IOException {
        try {
            return session.read(List.of(address)).getFirst();
        } catch (CorruptDataException damage) {
            return null;
        }
    }

    private Layer survey(MetadataTree tree, boolean isRun) throws IOException {
        List<Gap> found = new ArrayList<>();
        for (byte[] from = Keys.first(); from != null; ) {
            Stretch stretch = Stretch.around(tree, from);
            if (stretch.damage() != null) {
                boolean adjacent =
                        !found.isEmpty() && Arrays.equals(found.getLast().end(), from);
                found.add(new Gap(adjacent ? found.removeLast().from() : from, stretch.end(), isRun));
            }
            from = stretch.end();
        }
        gaps.addAll(found);
        return new TreeWithGaps(tree, found);
    }

    private record TreeWithGaps(MetadataTree tree, List<Gap> gaps) implements Layer {
        @Override
        public @Nullable Entry find(byte[] key) throws IOException {
            return around(key).entries().stream()
                    .filter(entry -> Arrays.equals(entry.key(), key))
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public Cursor from(byte[] key) throws IOException {
            Cursor cursor = new Walk(this);
            cursor.seek(key);
            return cursor;
        }

        Stretch around(byte[] key) throws IOException {
            Stretch stretch = Stretch.around(tree, key);
            CorruptDataException damage = stretch.damage();
            if (damage != null
                    && gaps.stream().noneMatch(gap -> !Keys.before(key, gap.from()) && Keys.before(key, gap.end()))) {
                throw damage;
            }
            return stretch;
        }
    }

    private static final class Walk implements Cursor {
        private final TreeWithGaps tree;
        private final ArrayDeque<Entry> leaf = new ArrayDeque<>();
        private byte @Nullable [] nextLeaf = Keys.first();

        Walk(TreeWithGaps tree) {
            this.tree = tree;
        }

        @Override
        public @Nullable Entry peek() {
            return leaf.peek();
        }

        @Override
        public void advance() throws IOException {
            seek(leaf.remove().key());
        }

        @Override
        public void seek(byte[] key) throws IOException {
            while (true) {
                while (!leaf.isEmpty() && Keys.before(leaf.element().key(), key)) {
                    leaf.remove();
                }
                if (!leaf.isEmpty() || nextLeaf == null) {
                    return;
                }
                Stretch stretch = tree.around(Keys.before(key, nextLeaf) ? nextLeaf : key);
                leaf.addAll(stretch.entries());
                nextLeaf = stretch.end();
            }
        }
    }
}
