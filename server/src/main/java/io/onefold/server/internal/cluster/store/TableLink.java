package io.onefold.server.internal.cluster.store;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.EngineSession;
import io.onefold.core.internal.block.Pins;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.objects.internal.range.Cluster;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Ticket;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What the shared table needs of this node. It names a node by its id and that of its run. */
public final class TableLink implements Cluster {
    private static final Duration POLL = Duration.ofMillis(50);

    private final MemberEngine engine;
    private final Rpc rpc;
    private final Control control;
    private final String self;

    public TableLink(MemberEngine engine) {
        this.engine = engine;
        rpc = engine.parts().rpc();
        control = rpc.control();
        self = control.self() + "." + engine.presence().run();
    }

    private static String nameOf(Member member) {
        return member.id() + "." + member.run();
    }

    /** The member that a name stands for, if that run of it is up. */
    public static Optional<Member> memberNamed(Layout layout, String name) {
        return layout.members().values().stream()
                .filter(member -> member.up() && nameOf(member).equals(name))
                .findAny();
    }

    @Override
    public String self() {
        return self;
    }

    @Override
    public List<String> nodes() {
        return control.layout().members().values().stream()
                .filter(member -> member.up() && member.fate() == Member.Fate.STAYING)
                .map(TableLink::nameOf)
                .sorted()
                .toList();
    }

    @Override
    public boolean isLeader() {
        return control.consensus().isLeader() && control.state().open();
    }

    @Override
    public Map<String, Address> roots() {
        return Collections.unmodifiableMap(control.state().roots().targets());
    }

    @Override
    public void catchUp() throws IOException {
        engine.storage().roots().latest();
    }

    @Override
    public byte[] ticket(Session session) throws IOException {
        session.commit(List.of());
        return engine.witness()
                .ticket(((EngineSession) session).pins()::requireEpoch)
                .toBytes();
    }

    @Override
    public boolean isFresh(byte[] ticket) {
        try {
            return control.state().honours(Ticket.of(ticket));
        } catch (CorruptDataException e) {
            return false;
        }
    }

    @Override
    public Outcome commit(Session session, List<RootChange> changes, List<byte[]> tickets) throws IOException {
        Pins pins = ((EngineSession) session).pins();
        pins.adopt(changes.stream()
                .flatMap(change -> Stream.ofNullable(change.target()))
                .toList());
        session.commit(List.of());
        List<Ticket> others = new ArrayList<>();
        for (byte[] ticket : tickets) {
            others.add(Ticket.of(ticket));
        }
        return engine.storage().roots().commit(changes, pins::requireEpoch, others);
    }

    @Override
    public byte[] call(String node, byte[] request, Duration deadline) throws IOException {
        Layout layout = control.layout();
        Member member = memberNamed(layout, node)
                .orElseThrow(() -> new StoreUnavailableException("a node is down or has restarted"));
        Rpc.Call call = rpc.send(
                layout, member.id(), Op.OBJECTS, new ByteSink().text(node).bytes(Bytes.of(request)), deadline);
        while (!rpc.clock().await(call.reply(), POLL)) {
            // One that has been retired is still running, and answers.
            Member now = control.layout().members().get(member.id());
            if (now != null && (!now.up() || !now.run().equals(member.run()))) {
                throw new StoreUnavailableException(member.address() + " is down or has restarted");
            }
        }
        ByteSource reply = new ByteSource(Task.await(call.reply()));
        if (reply.varint() > control.state().version()) {
            control.latest();
        }
        return Wire.rest(reply).toArray();
    }

    @Override
    public void serve(Handler handler) {
        engine.dispatcher().serve(Op.OBJECTS, (request, reply) -> {
            if (!request.body().text().equals(self)) {
                throw new StoreUnavailableException("the node has restarted");
            }
            byte[] answer = handler.answer(Wire.rest(request.body()).toArray());
            reply.varint(control.state().version()).bytes(Bytes.of(answer));
        });
    }

    @Override
    public long nanos() {
        return rpc.clock().nanos();
    }

    @Override
    public boolean await(CompletableFuture<?> event, Duration limit) throws IOException {
        return rpc.clock().await(event, limit);
    }

    @Override
    public void start(String name, Runnable work) {
        rpc.clock().start(name, work);
    }
}
