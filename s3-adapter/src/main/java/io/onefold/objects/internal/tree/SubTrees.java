package io.onefold.objects.internal.tree;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins trees whose keys follow one another, and reads only their edges: the combining of the dissertation's SubOMTs. */
public final class SubTrees {
    private final NodeCache nodes;
    private final Session session;
    private final TreeBuilder builder;
    private final Map<Address, Node> edges = new HashMap<>();

    private SubTrees(NodeCache nodes, Session session, int maxNodeEntries) {
        this.nodes = nodes;
        this.session = session;
        builder = new TreeBuilder(nodes, session, maxNodeEntries);
    }

    /** Returns the root of the whole, or null if there are no trees. */
    public static @Nullable Address combine(NodeCache nodes, Session session, int maxNodeEntries, List<Address> roots)
            throws IOException {
        if (roots.size() <= 1) {
            return roots.isEmpty() ? null : roots.getFirst();
        }
        SubTrees whole = new SubTrees(nodes, session, maxNodeEntries);
        whole.readEdges(roots);
        for (Address root : roots) {
            whole.open(whole.node(root), true);
        }
        return whole.builder.finish();
    }

    /** The first keys of the root's children, which cut a tree into parts of about one size. */
    public static List<byte[]> topKeys(MetadataTree tree) throws IOException {
        return tree.nodes().read(tree.session(), tree.root()).entries().stream()
                .map(Entry::key)
                .toList();
    }

    /** One batch for each level, however many trees there are. */
    private void readEdges(List<Address> roots) throws IOException {
        List<Address> left = roots;
        List<Address> right = roots;
        while (!left.isEmpty()) {
            Set<Address> both = new LinkedHashSet<>(left);
            both.addAll(right);
            List<Address> addresses = List.copyOf(both);
            List<Node> read = nodes.readAll(session, addresses, false);
            for (int i = 0; i < read.size(); i++) {
                edges.put(addresses.get(i), read.get(i));
            }
            left = branches(left).stream().map(node -> node.child(0)).toList();
            right = branches(right).stream()
                    .map(node -> node.child(node.size() - 1))
                    .toList();
        }
    }

    private List<Node> branches(List<Address> addresses) {
        return addresses.stream()
                .map(address -> requireNonNull(edges.get(address)))
                .filter(node -> !node.isLeaf())
                .toList();
    }

    /** A node on the right edge may be under half full, so it is never kept whole. Others are, unless one before needs entries. */
    private void open(Node node, boolean isOnRightEdge) throws IOException {
        for (int i = 0; i < node.size(); i++) {
            boolean isLast = isOnRightEdge && i == node.size() - 1;
            if (node.isLeaf()) {
                builder.add(node.entries().get(i));
            } else if (isLast || !builder.tryReuse(node.pointer(i), node.level() - 1)) {
                open(node(node.child(i)), isLast);
            }
        }
    }

    private Node node(Address address) throws IOException {
        Node edge = edges.get(address);
        return edge != null ? edge : nodes.read(session, address);
    }
}
