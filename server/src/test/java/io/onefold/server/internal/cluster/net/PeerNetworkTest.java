package io.onefold.server.internal.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PeerNetworkTest extends NetworkTestBase {
    private static final Limits TIGHT =
            new Limits(1, Duration.ofMillis(500), 60, 600, PATIENT, 256, 1 << 20, 4, 2 << 20);

    @Test
    void pipelinedCallsOfAllSizesGetTheirOwnRepliesAndLeaveTheirArraysAlone() throws IOException {
        long seed = 8;
        Random random = new Random(seed);
        PeerNetwork a = node(TIGHT);
        PeerNetwork b = node(TIGHT);
        byte[] data = new byte[Network.MAX_MESSAGE_BYTES];
        random.nextBytes(data);
        int checksum = Bytes.of(data).crc32c();
        List<Bytes> requests = new ArrayList<>(List.of(Bytes.EMPTY, Bytes.of(data)));
        for (int i = 0; i < 500; i++) {
            requests.add(new Bytes(data, random.nextInt(2) * i, random.nextInt(1 << random.nextInt(19))));
        }
        List<CompletableFuture<Bytes>> replies = requests.stream()
                .map(request -> call(a, b, Service.STORAGE, request))
                .toList();

        for (int i = 0; i < requests.size(); i++) {
            assertThat(replies.get(i).join().buffer())
                    .as("call %d, seed %d", i, seed)
                    .isEqualTo(requests.get(i).buffer());
        }
        assertThat(Bytes.of(data).crc32c()).isEqualTo(checksum);
        Traffic.Count all = new Traffic.Count(
                502, requests.stream().mapToLong(each -> each.length() + 13).sum());
        assertThat(List.of(
                        a.traffic().sent(Service.STORAGE),
                        a.traffic().received(Service.STORAGE),
                        b.traffic().sent(Service.STORAGE),
                        b.traffic().received(Service.STORAGE)))
                .containsOnly(all);
        MeterRegistry registry = new SimpleMeterRegistry();
        a.traffic().bindTo(registry);
        assertThat(registry.get("onefold.peer.messages")
                        .tags("service", "storage", "direction", "sent")
                        .functionCounter()
                        .count())
                .isEqualTo(502);
    }

    @Test
    void aCallToItselfUsesNoSocket() throws IOException {
        PeerNetwork a = node();
        assertThat(echo(a, a.address(), "me")).isEqualTo("me");
        assertThat(a.traffic().sent(Service.STORAGE).messages()).isZero();
    }

    @Test
    void failuresNameTheirCauseAndSpareTheConnection() throws IOException {
        PeerNetwork a = node();
        PeerNetwork b = node();
        b.serve(Service.OBJECTS, request -> {
            throw new IOException("the disk is full");
        });
        for (PeerNetwork from : List.of(a, b)) {
            assertThat(failureOf(call(from, b, Service.OBJECTS, Bytes.EMPTY))).hasMessageContaining("the disk is full");
            assertThat(failureOf(call(from, b, Service.RAFT, Bytes.EMPTY))).hasMessageContaining("does not serve RAFT");
        }
        b.serve(Service.OBJECTS, request -> request);
        assertThat(call(a, b, Service.OBJECTS, bytes("ok")).join().length()).isEqualTo(2);
        assertThat(failureOf(a.call("nonsense", Service.RAFT, Bytes.EMPTY, PATIENT)))
                .hasMessageContaining("HOST:PORT");
        assertThatThrownBy(() -> call(a, b, Service.RAFT, Bytes.of(new byte[Network.MAX_MESSAGE_BYTES + 1])))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> node(b.address(), SECRET, Limits.STANDARD))
                .hasMessageContaining("Cannot listen for other nodes on " + b.address());
    }

    @Test
    void aStoppedNodeFailsCallsAndIsFoundAgainWhenItIsBack() throws IOException {
        PeerNetwork a = node();
        PeerNetwork b = node();
        echo(a, b.address(), "before");
        b.close();
        failureOf(call(a, b, Service.STORAGE, Bytes.EMPTY));
        Throwable refused = failureOf(call(a, b, Service.STORAGE, Bytes.EMPTY));
        assertThat(refused).hasMessageContaining("refused");
        assertThat(PeerRefusedException.behind(refused)).isEmpty();
        assertThat(failureOf(call(b, a, Service.STORAGE, Bytes.EMPTY))).hasMessageContaining("stopping");

        node(b.address(), SECRET, Limits.STANDARD);
        assertThat(echo(a, b.address(), "after")).isEqualTo("after");
    }

    @Test
    void aStuckServiceHoldsItsCallersBackAndNoOtherService() throws IOException {
        PeerNetwork a = node(TIGHT);
        PeerNetwork b = node(TIGHT);
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger started = new AtomicInteger();
        echo(a, b.address(), "connected");
        b.serve(Service.MEMBERSHIP, request -> request);
        b.serve(Service.STORAGE, request -> {
            started.incrementAndGet();
            await(release);
            return Bytes.EMPTY;
        });
        Bytes megabyte = Bytes.of(new byte[1 << 20]);
        for (int i = 0; i < 64; i++) {
            CompletableFuture<Bytes> call =
                    a.call(b.address().toString(), Service.STORAGE, megabyte, Duration.ofMillis(10));
            assertThat(failureOf(call)).hasMessageContaining("within 10 ms");
        }

        assertThat(started.get()).isLessThanOrEqualTo(2);
        assertThat(a.traffic().sent(Service.STORAGE).messages())
                .as("only what the sockets hold")
                .isLessThan(48);
        assertThat(call(a, b, Service.MEMBERSHIP, bytes("alive")).join().length())
                .isEqualTo(5);
        release.countDown();
        assertThat(call(a, b, Service.STORAGE, megabyte).join().length()).isZero();
    }

    @Test
    void handlersThatCallEachOtherBeyondTheBudgetDoNotDeadlock() throws IOException {
        List<PeerNetwork> nodes = List.of(node(TIGHT), node(TIGHT));
        for (int i = 0; i < 2; i++) {
            PeerNetwork self = nodes.get(i);
            PeerNetwork other = nodes.get(1 - i);
            self.serve(
                    Service.STORAGE,
                    request -> request.length() == 0
                            ? bytes("bottom")
                            : call(self, other, Service.STORAGE, request.slice(1, request.length() - 1))
                                    .join());
        }
        List<CompletableFuture<Bytes>> calls = IntStream.range(0, 100)
                .mapToObj(i -> call(nodes.get(i % 2), nodes.get(i / 2 % 2), Service.STORAGE, bytes("123")))
                .toList();
        assertThat(calls).allSatisfy(call -> assertThat(call.join().length()).isEqualTo(6));
    }

    @Test
    void aHalfOpenConnectionIsReplacedButASlowHandlerIsWaitedFor() throws IOException {
        Limits quick = new Limits(1, Duration.ofMillis(50), 16, 600, PATIENT, 256, 1 << 20, 2, 1 << 20);
        PeerNetwork a = node(quick);
        PeerNetwork b = node(quick);
        Relay relay = closing(new Relay(b.address()));
        CountDownLatch release = new CountDownLatch(1);
        b.serve(Service.OBJECTS, request -> {
            await(release);
            return request;
        });
        echo(a, relay, "in plain words");
        // The second of these stops the reading of their connection.
        List<CompletableFuture<Bytes>> slow =
                List.of(call(a, b, Service.OBJECTS, bytes("1")), call(a, b, Service.OBJECTS, bytes("2")));

        for (int i = 0; i < 2; i++) {
            relay.mute();
            assertThat(failureOf(a.call(relay.toString(), Service.STORAGE, Bytes.EMPTY, PATIENT)))
                    .hasMessageContaining("silent");
            assertThat(echo(a, relay, "again")).isEqualTo("again");
        }

        assertThat(relay.seen.toString(StandardCharsets.ISO_8859_1)).doesNotContain("in plain words");
        release.countDown();
        assertThat(slow).allSatisfy(call -> assertThat(call.join().length()).isOne());
    }

    @Test
    void anIdleConnectionIsClosed() throws IOException {
        PeerNetwork a = node(new Limits(1, Duration.ofMillis(20), 20, 2, PATIENT, 256, 1 << 20, 2, 1 << 20));
        PeerNetwork b = node(new Limits(1, Duration.ofMillis(20), 5000, 2, PATIENT, 256, 1 << 20, 2, 1 << 20));
        Relay relay = closing(new Relay(b.address()));
        echo(a, relay, "once");
        await(relay.oneEnded);
        assertThat(echo(a, relay, "twice")).isEqualTo("twice");
        assertThat(relay.accepted).hasValue(2);
    }
}
