package io.onefold.objects.internal.tree;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.objects.internal.session.Sessions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes nodes, and keeps the most used ones decoded, up to a number of bytes. It may outlive a node's block, so
 * it never stands in for a write, and a blob that it names is there only if pinning that succeeds.
 */
public final class NodeCache {
    private final Cache<Address, Node> cache;

    public NodeCache(long capacityBytes) {
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(capacityBytes)
                .weigher((Address address, Node node) -> node.weightBytes())
                .build();
    }

    Node read(Session session, Address address) throws IOException {
        Node node = cache.getIfPresent(address);
        if (node == null) {
            node = Node.decode(session.read(List.of(address)).getFirst());
            cache.put(address, node);
        }
        return node;
    }

    /** Reads, in one batch, those that are not cached, and keeps them only if {@code keep}. */
    List<Node> readAll(Session session, List<Address> addresses, boolean keep) throws IOException {
        List<@Nullable Node> cached = new ArrayList<>(addresses.size());
        List<Address> missing = new ArrayList<>();
        for (Address address : addresses) {
            Node node = cache.getIfPresent(address);
            cached.add(node);
            if (node == null) {
                missing.add(address);
            }
        }
        Iterator<Block> blocks = (missing.isEmpty() ? List.<Block>of() : session.read(missing)).iterator();
        List<Node> nodes = new ArrayList<>(addresses.size());
        for (Node hit : cached) {
            Node node = hit != null ? hit : Node.decode(blocks.next());
            if (keep && hit == null) {
                cache.put(addresses.get(nodes.size()), node);
            }
            nodes.add(node);
        }
        return nodes;
    }

    /**
     * Writes a node of a merge, whose inputs the root keeps until it ends. It caches a branch, which the next look-ups will
     * need, but no leaf: a merge writes too many.
     */
    Pointer write(Session session, Node node) throws IOException {
        Address address = Sessions.writeOverKept(session, node.encode());
        if (!node.isLeaf()) {
            cache.put(address, node);
        }
        return Pointer.to(node, address);
    }
}
