package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a tree. When it goes from one leaf to the next, it reads the following ones in the same batch. */
final class TreeCursor implements Cursor {
    private static final int READ_AHEAD_BYTES = 256 << 10;

    private final MetadataTree tree;
    /** The nodes from the leaf, at index 0, up to the root, and the position in each. */
    private final Node[] path;

    private final int[] positions;
    private List<Address> aheadAddresses = List.of();
    private List<Node> aheadLeaves = List.of();
    private @Nullable Entry current;

    TreeCursor(MetadataTree tree, byte[] from) throws IOException {
        this.tree = tree;
        Node root = tree.nodes().read(tree.session(), tree.root());
        path = new Node[root.level() + 1];
        positions = new int[path.length];
        path[root.level()] = root;
        Arrays.fill(positions, -1);
        descendTo(from);
    }

    @Override
    public @Nullable Entry peek() {
        return current;
    }

    @Override
    public void advance() throws IOException {
        int level = 0;
        while (++positions[level] == path[level].size()) {
            if (++level == path.length) {
                current = null;
                return;
            }
        }
        for (; level > 0; level--) {
            path[level - 1] = child(level, true);
            positions[level - 1] = 0;
        }
        current = path[0].entries().get(positions[0]);
    }

    @Override
    public void seek(byte[] key) throws IOException {
        if (current != null && Keys.compare(current.key(), key) < 0) {
            descendTo(key);
        }
    }

    private void descendTo(byte[] key) throws IOException {
        for (int level = path.length - 1; level > 0; level--) {
            int position = Math.max(0, path[level].floor(key));
            if (position != positions[level]) {
                boolean adjacent = positions[level] >= 0 && position == positions[level] + 1;
                positions[level] = position;
                path[level - 1] = child(level, adjacent);
                positions[level - 1] = -1;
            }
        }
        int floor = path[0].floor(key);
        positions[0] = floor >= 0 && Arrays.equals(path[0].key(floor), key) ? floor - 1 : floor;
        advance();
    }

    private Node child(int level, boolean readAhead) throws IOException {
        Node parent = path[level];
        Address address = parent.child(positions[level]);
        if (level == 1 && readAhead && !aheadAddresses.contains(address)) {
            readLeaves(parent, positions[level]);
        }
        int ahead = aheadAddresses.indexOf(address);
        return ahead >= 0 ? aheadLeaves.get(ahead) : tree.nodes().read(tree.session(), address);
    }

    private void readLeaves(Node parent, int first) throws IOException {
        List<Address> addresses = new ArrayList<>();
        long weightBytes = 0;
        for (int i = first; i < parent.size() && weightBytes < READ_AHEAD_BYTES; i++) {
            addresses.add(parent.child(i));
            weightBytes += parent.pointer(i).weightBytes();
        }
        try {
            aheadLeaves = tree.nodes().readAll(tree.session(), addresses, true);
            aheadAddresses = addresses;
        } catch (CorruptDataException damage) {
            // The walk may end before the damaged leaf. If not, reading that alone fails.
            aheadAddresses = List.of();
        }
    }
}
