package io.onefold.objects.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads a whole tree from its blocks, and checks its invariants. */
public record TreeShape(int height, List<Entry> entries) {

    public static TreeShape check(Session session, Address root, int maxEntries) throws IOException {
        List<Entry> entries = new ArrayList<>();
        if (root == null) {
            return new TreeShape(0, entries);
        }
        Node top = read(session, root);
        visit(session, top, true, maxEntries, entries);
        for (int i = 1; i < entries.size(); i++) {
            assertThat(Keys.compare(entries.get(i - 1).key(), entries.get(i).key()))
                    .as("order")
                    .isNegative();
        }
        return new TreeShape(top.level() + 1, entries);
    }

    private static void visit(Session session, Node node, boolean rightmost, int maxEntries, List<Entry> entries)
            throws IOException {
        assertThat(node.size())
                .as("size at level %d", node.level())
                .isBetween(rightmost ? 1 : maxEntries / 2, maxEntries);
        if (node.isLeaf()) {
            entries.addAll(node.entries());
            return;
        }
        for (int i = 0; i < node.size(); i++) {
            Node child = read(session, node.child(i));
            assertThat(child.level()).isEqualTo(node.level() - 1);
            assertThat(node.key(i)).isEqualTo(child.key(0));
            assertThat(node.pointer(i).weightBytes()).isEqualTo(child.weightBytes());
            visit(session, child, rightmost && i == node.size() - 1, maxEntries, entries);
        }
    }

    private static Node read(Session session, Address address) throws IOException {
        return Node.decode(session.read(List.of(address)).getFirst());
    }
}
