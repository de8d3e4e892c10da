package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Request;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Answers for this node's fragments. */
public final class Shelf {
    private final Control control;
    private final List<NodeDisk> disks;
    private final Uploads uploads;

    public Shelf(Control control, List<NodeDisk> disks, Dispatcher dispatcher, Clockwork clock) {
        this.control = control;
        this.disks = disks;
        uploads = new Uploads(clock);
        dispatcher.serve(Op.PUT_FRAGMENT, (request, reply) -> put(request));
        dispatcher.serve(Op.CONFIRM_FRAGMENT, (request, reply) -> confirm(request.body()));
        dispatcher.serve(Op.DESCRIBE_FRAGMENT, (request, reply) -> describe(request.body(), reply));
        dispatcher.serve(Op.READ_FRAGMENT, (request, reply) -> read(request.body(), reply));
        dispatcher.serve(Op.LIST_FRAGMENTS, (request, reply) -> list(request.body(), reply));
        dispatcher.serve(Op.DELETE_FRAGMENTS, (request, reply) -> delete(request.body()));
    }

    public List<NodeDisk> disks() {
        return disks;
    }

    private NodeDisk disk(Id id) throws StoreUnavailableException {
        return disks.stream()
                .filter(disk -> disk.id().equals(id) && !disk.hasFailed())
                .findAny()
                .orElseThrow(() -> new StoreUnavailableException("a disk is missing or has failed"));
    }

    private void put(Request request) throws IOException {
        Put put = Put.readFrom(request.body());
        NodeDisk disk = disk(put.disk());
        Guard guard = () ->
                request.requireCurrent(control.layout().groupOf(put.fragment().pack()));
        guard.check();
        disk.changing(() -> {
            if (!put.vital() && put.offset() == 0 && disk.isFull()) {
                disk.requirePresent();
                throw new StoreFullException(
                        "the disk of " + disk.device().describe("") + " is full: delete and collect, or add a node");
            }
            if (put.fragment().form() == Form.SMALL) {
                disk.journal.add(put.fragment(), put.bytes(), guard);
            } else {
                uploads.take(disk, put, guard);
            }
            return true;
        });
    }

    private void confirm(ByteSource body) throws IOException {
        NodeDisk disk = disk(body.id());
        Fragment fragment = Fragment.readFrom(body);
        disk.changing(() -> {
            if (fragment.form() == Form.SMALL) {
                disk.journal.confirm(fragment);
            } else {
                disk.files.confirm(fragment);
            }
            return true;
        });
    }

    private void describe(ByteSource body, ByteSink reply) throws IOException {
        NodeDisk disk = disk(body.id());
        Id pack = body.id();
        int index = body.u8();
        Optional<Described> small = disk.journal.describe(pack, index);
        List<Described> found = small.isPresent() ? List.of(small.get()) : disk.files.describe(pack, index);
        if (found.isEmpty()) {
            disk.requirePresent();
        }
        Wire.list(reply, found, (sink, described) -> described.writeTo(sink));
    }

    private void read(ByteSource body, ByteSink reply) throws IOException {
        NodeDisk disk = disk(body.id());
        Fragment fragment = Fragment.readFrom(body);
        long position = body.varint();
        int length = body.varint(Network.MAX_MESSAGE_BYTES / 2);
        try {
            reply.bytes(
                    fragment.form() == Form.SMALL
                            ? disk.journal.read(fragment, position, length)
                            : disk.files.read(fragment, position, length));
        } catch (IOException e) {
            if (Device.isOwnFault(e)) {
                throw new StoreUnavailableException(e.toString(), e);
            }
            disk.requirePresent();
            throw new CorruptDataException(
                    "fragment " + fragment.index() + " of pack " + fragment.pack() + " cannot be read: " + e, e);
        }
    }

    private void list(ByteSource body, ByteSink reply) throws IOException {
        NodeDisk disk = disk(body.id());
        int index = body.u8();
        Span span = new Span(body.varint(Integer.MAX_VALUE), body.varint(Integer.MAX_VALUE));
        List<Fragment> found = disk.list(body.u8()).stream()
                .filter(fragment ->
                        fragment.index() == index && span.holds(fragment.pack().high()))
                .toList();
        Wire.list(reply, found, (sink, fragment) -> fragment.writeTo(sink));
    }

    /** Durably, or a power cut could bring back a confirmed pack whose entries are gone. A small one would not be confirmed. */
    private void delete(ByteSource body) throws IOException {
        record Directory(NodeDisk disk, int firstByte) {}
        Set<Directory> touched = new LinkedHashSet<>();
        while (body.remaining() > 0) {
            NodeDisk disk = disk(body.id());
            Id pack = body.id();
            disk.delete(pack, body.u8(), () -> true);
            touched.add(new Directory(disk, pack.firstByte()));
        }
        for (Directory each : touched) {
            each.disk.changing(() -> {
                each.disk.files.syncDeletions(each.firstByte);
                return true;
            });
        }
    }

    public void expireUploads() throws IOException {
        uploads.expire(false);
    }

    public void close() throws IOException {
        uploads.expire(true);
        for (NodeDisk disk : disks) {
            disk.close();
        }
    }
}
