package io.onefold.server.internal.cluster.node;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.ControlJson;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.PeerRefusedException;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The calls that need no map: between nodes that may not know each other yet. */
final class Entrance {
    private static final Duration BRIEF = Duration.ofSeconds(3);
    private static final Duration PATIENT = Duration.ofSeconds(15);

    private static final int GREET = 1;
    private static final int KNOCK = 2;
    private static final int NOTE = 3;

    /** A node asks for room at its address, or with its {@code enrolment} to be taken in. */
    record Knock(Id log, Id node, String address, MemberCommand.@Nullable Enrol enrolment) {}

    /** The answer to a knock. Unless it is final, {@code obstacle} may pass. */
    record Verdict(@Nullable String obstacle, boolean isFinal) {
        static final Verdict WELCOME = new Verdict(null, false);

        static Verdict later(String obstacle) {
            return new Verdict(obstacle, false);
        }
    }

    /** Maintenance that has been done for the whole cluster. */
    record Note(Id log, Logbook.Event event) {}

    /** What came of greeting one address: a greeting, a refusal or neither. */
    record Reply(
            String address,
            @Nullable Greeting greeting,
            @Nullable String refusal) {}

    /** Answers for this node. */
    interface Host {
        Greeting greet(Id asker) throws IOException;

        default Verdict admit(Knock knock) throws IOException {
            return Verdict.later("it is starting");
        }

        default void hear(Note note) {}
    }

    private final Network network;

    Entrance(Network network) {
        this.network = network;
    }

    void open(Host host) {
        network.serve(Network.Service.ENTRANCE, request -> {
            ByteSource source = new ByteSource(request);
            int kind = source.u8();
            Bytes body = Wire.rest(source);
            return switch (kind) {
                case GREET -> ControlJson.write(host.greet(ControlJson.read(body, Id.class)));
                case KNOCK -> ControlJson.write(host.admit(ControlJson.read(body, Knock.class)));
                case NOTE -> {
                    host.hear(ControlJson.read(body, Note.class));
                    yield Bytes.EMPTY;
                }
                default -> throw new OnefoldException("this node is too old for that call");
            };
        });
    }

    /** Greets all at once. */
    List<Reply> greet(List<String> addresses, Id self) throws IOException {
        List<CompletableFuture<Bytes>> calls = addresses.stream()
                .map(address -> send(address, GREET, self, BRIEF))
                .toList();
        List<Reply> replies = new ArrayList<>();
        for (String address : addresses) {
            try {
                replies.add(new Reply(
                        address, ControlJson.read(Task.await(calls.get(replies.size())), Greeting.class), null));
            } catch (StoreUnavailableException e) {
                replies.add(new Reply(
                        address,
                        null,
                        PeerRefusedException.behind(e)
                                .map(refusal -> "the node at " + address + " cannot be called: " + refusal.getMessage())
                                .orElse(null)));
            }
        }
        return replies;
    }

    /** Returns why this node must wait, if it must, and throws if it is refused for good. */
    Optional<String> knock(String address, Knock knock) throws IOException {
        Verdict verdict;
        try {
            verdict = ControlJson.read(Task.await(send(address, KNOCK, knock, PATIENT)), Verdict.class);
        } catch (StoreUnavailableException e) {
            return Optional.of(Failures.describe(e));
        }
        Optional<String> obstacle =
                Optional.ofNullable(verdict.obstacle).map(why -> "the node at " + address + " says that " + why);
        if (verdict.isFinal) {
            throw new OnefoldException(obstacle.orElseThrow());
        }
        return obstacle;
    }

    /** A node that misses it only repeats the work early, if it comes to lead. */
    void tell(String address, Note note) {
        var unused = send(address, NOTE, note, BRIEF);
    }

    private CompletableFuture<Bytes> send(String address, int kind, Object body, Duration deadline) {
        Bytes request = new ByteSink().u8(kind).bytes(ControlJson.write(body)).view();
        return network.call(address, Network.Service.ENTRANCE, request, deadline);
    }
}
