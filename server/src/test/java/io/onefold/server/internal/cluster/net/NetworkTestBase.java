package io.onefold.server.internal.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

abstract class NetworkTestBase {
    static final ClusterSecret SECRET = ClusterSecret.of("a secret for the tests");
    static final Duration PATIENT = Duration.ofSeconds(60);
    static final PeerAddress ANY_PORT = PeerAddress.parse("127.0.0.1:0");

    private final List<Closeable> opened = new ArrayList<>();

    @AfterEach
    void closeAll() throws IOException {
        for (Closeable each : opened.reversed()) {
            each.close();
        }
    }

    <T extends Closeable> T closing(T resource) {
        opened.add(resource);
        return resource;
    }

    PeerNetwork node() throws IOException {
        return node(ANY_PORT, SECRET, Limits.STANDARD);
    }

    PeerNetwork node(Limits limits) throws IOException {
        return node(ANY_PORT, SECRET, limits);
    }

    /** A node whose STORAGE service echoes. */
    PeerNetwork node(PeerAddress address, ClusterSecret secret, Limits limits) throws IOException {
        PeerNetwork node = closing(new PeerNetwork(address, secret, limits));
        node.serve(Service.STORAGE, request -> request);
        return node;
    }

    static CompletableFuture<Bytes> call(PeerNetwork from, PeerNetwork to, Service service, Bytes request) {
        return from.call(to.address().toString(), service, request, PATIENT);
    }

    static String echo(PeerNetwork from, Object address, String text) {
        Bytes reply = from.call(address.toString(), Service.STORAGE, bytes(text), PATIENT)
                .join();
        return new String(reply.toArray(), StandardCharsets.UTF_8);
    }

    static Bytes bytes(String text) {
        return Bytes.of(text.getBytes(StandardCharsets.UTF_8));
    }

    static Throwable failureOf(CompletableFuture<Bytes> call) {
        Throwable thrown = catchThrowable(call::join);
        assertThat(thrown).hasCauseInstanceOf(StoreUnavailableException.class);
        return thrown.getCause();
    }

    static void await(CountDownLatch latch) throws IOException {
        try {
            assertThat(latch.await(PATIENT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }
}
