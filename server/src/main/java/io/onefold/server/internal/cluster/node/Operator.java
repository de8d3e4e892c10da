package io.onefold.server.internal.cluster.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.storage.ClusterAdmin;
import io.onefold.server.internal.storage.ClusterStatus;
import io.onefold.server.internal.storage.GroupMap;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Checks what an operator asks for, and hands it to the leader through the log. */
record Operator(Control control, Overview overview) implements ClusterAdmin {
    private static final int SHORTEST_ID = 6;

    /** Whether every group can be decoded without a node. */
    static boolean canRebuild(Layout layout, Erasure code, Id node) {
        return layout.groups().stream()
                .filter(group -> group.components().stream()
                        .anyMatch(each -> each.site().node().equals(node)))
                .allMatch(group -> group.components().stream()
                                .filter(each ->
                                        each.whole() && !each.site().node().equals(node))
                                .count()
                        >= code.data());
    }

    @Override
    public ClusterStatus status() throws IOException {
        return overview.status();
    }

    @Override
    public GroupMap groups() throws IOException {
        return overview.groups();
    }

    @Override
    public ClusterStatus.Node remove(String name) throws IOException {
        ClusterStatus status = requireServing();
        ClusterStatus.Node node = find(status, name);
        List<ClusterStatus.Node> others = status.nodes().stream()
                .filter(other -> !other.equals(node) && other.fate().equals("staying"))
                .filter(other ->
                        other.disks().stream().anyMatch(disk -> !disk.health().equals("failed")))
                .toList();
        int width = control.erasure().fragments();
        if (others.size() < width) {
            throw refusal("the code " + status.erasure() + " needs " + width + " nodes, and removing " + node.address()
                    + " would leave " + others.size() + "; add a node with --join first");
        }
        long needed = requireNonNullElse(node.storedBytes(), 0L);
        long free = others.stream()
                .mapToLong(other -> requireNonNullElse(other.freeBytes(), 0L))
                .sum();
        if (free < needed) {
            throw refusal(node.address() + " holds " + Text.size(needed) + ", and the other nodes have "
                    + Text.size(free) + " free; add a node with --join first");
        }
        return node.fate().equals("staying") ? setFate(node, Member.Fate.LEAVING) : node;
    }

    @Override
    public ClusterStatus.Node keep(String name) throws IOException {
        return setFate(find(requireServing(), name), Member.Fate.STAYING);
    }

    @Override
    public ClusterStatus.Node replace(String name, boolean force) throws IOException {
        ClusterStatus status = requireServing();
        ClusterStatus.Node node = find(status, name);
        // An emptied node that was started again has done this for itself.
        Optional<ClusterStatus.Node> lost = status.nodes().stream()
                .filter(each -> each.address().equals(node.address())
                        && each.fate().equals("lost")
                        && (node.up() || each.equals(node)))
                .findAny();
        if (lost.isPresent()) {
            return lost.get();
        }
        if (node.up()) {
            throw refusal(
                    node.address() + " is up, and only a node that is down can be given up; to take a working one out,"
                            + " use 'onefold cluster remove'");
        }
        if (!force && !canRebuild(control.layout(), control.erasure(), idOf(node))) {
            throw refusal("some data cannot be rebuilt without " + node.address()
                    + "; bring it or other nodes back, or give that data up for good with --force");
        }
        return setFate(node, Member.Fate.LOST);
    }

    private ClusterStatus requireServing() throws IOException {
        ClusterStatus status = status();
        if (!status.serves()) {
            throw new StoreUnavailableException(
                    "nothing can be changed through this node, whose status is " + status.status());
        }
        return status;
    }

    private ClusterStatus.Node setFate(ClusterStatus.Node node, Member.Fate fate) throws IOException {
        if (!control.submit(new MemberCommand.SetFate(idOf(node), fate))) {
            throw refusal(node.address() + " has come back, left or been given up; see 'onefold cluster status'");
        }
        return node.withFate(fate.name().toLowerCase(Locale.ROOT));
    }

    private static Id idOf(ClusterStatus.Node node) {
        return requireNonNull(Id.inFileName(node.id(), ""));
    }

    /** Of two nodes at one address, the one that is not lost comes first. */
    private static ClusterStatus.Node find(ClusterStatus status, String name) throws ObjectStoreException {
        String wanted = normalised(name);
        List<ClusterStatus.Node> found = status.nodes().stream()
                .filter(node -> node.address().equals(wanted)
                        || (wanted.length() >= SHORTEST_ID && node.id().startsWith(wanted)))
                .toList();
        if (found.stream().map(ClusterStatus.Node::address).distinct().count() != 1) {
            throw refusal("'" + name + "' names no single node; give an id, or one of "
                    + status.nodes().stream()
                            .map(ClusterStatus.Node::address)
                            .distinct()
                            .collect(Collectors.joining(", ")));
        }
        return found.getFirst();
    }

    private static String normalised(String name) {
        try {
            return PeerAddress.parse(name).toString();
        } catch (IllegalArgumentException noAddress) {
            return name.strip().toLowerCase(Locale.ROOT);
        }
    }

    private static ObjectStoreException refusal(String message) {
        return new ObjectStoreException(Reason.INVALID_REQUEST, message);
    }
}
