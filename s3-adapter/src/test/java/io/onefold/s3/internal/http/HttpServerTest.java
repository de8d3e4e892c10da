package io.onefold.s3.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.s3.RawConnection;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The transport alone, under handlers that each test supplies. */
class HttpServerTest {
    private static final Duration LONG = Duration.ofMinutes(2);
    private static final Duration SHORT = Duration.ofMillis(240);
    private static final String GET = "GET /a HTTP/1.1\r\n\r\n";
    private static final long ENDLESS_BYTES = 1L << 30;

    private interface Answer {
        void to(Exchange exchange) throws IOException, InterruptedException;
    }

    private final AtomicInteger handled = new AtomicInteger();
    private HttpServer server;

    @AfterEach
    void stop() {
        server.stop(Duration.ZERO);
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        start(LONG, HttpServerTest::echo);
        try (RawConnection client = connect()) {
            client.send(IntStream.range(100, 200).mapToObj(i -> put(3) + i).collect(Collectors.joining()))
                    .stopSending();
            for (int i = 100; i < 200; i++) {
                assertThat(client.read().body()).isEqualTo(Integer.toString(i));
            }
            assertThat(client.readToEnd()).isZero();
        }
    }

    @Test
    void aBodySurvivesAnyMixOfChunkSizes() throws IOException {
        start(LONG, HttpServerTest::echo);
        long seed = 7;
        Random random = new Random(seed);
        StringBuilder body = new StringBuilder();
        try (RawConnection client = connect()) {
            client.send("PUT /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n");
            for (int i = 0; i < 400; i++) {
                byte[] chunk = new byte[1 + random.nextInt(1 << random.nextInt(18))];
                random.nextBytes(chunk);
                String text = new String(chunk, ISO_8859_1);
                body.append(text);
                client.send(Integer.toHexString(chunk.length) + "\r\n" + text + "\r\n");
            }
            assertThat(client.send("0\r\n\r\n").read().body().contentEquals(body))
                    .as("seed %d", seed)
                    .isTrue();
        }
    }

    @Test
    void aSmallUnreadBodyIsNeverTakenForARequest() throws IOException {
        start(
                LONG,
                exchange ->
                        exchange.send(new Response(403, exchange.request().uri().getBytes(UTF_8))));
        try (RawConnection client = connect()) {
            String inner = "GET /inner HTTP/1.1\r\n\r\n";
            assertThat(client.send(put(inner.length())).read().body()).isEqualTo("/a");
            assertThat(client.send(inner + "GET /next HTTP/1.1\r\n\r\n").read().body())
                    .isEqualTo("/next");
        }
    }

    @Test
    void anEarlyErrorReachesAClientThatSendsEverythingFirst() throws IOException {
        start(LONG, exchange -> exchange.send(new Response(403)));
        try (RawConnection client = connect()) {
            String body = GET.repeat(1 << 20);
            RawConnection.Reply reply = client.send(put(body.length()) + body).read();
            assertThat(reply.status()).isEqualTo(403);
            assertThat(reply.headers()).containsEntry("connection", "close");
            assertThat(client.readToEnd()).isZero();
        }
        assertThat(handled).hasValue(1);
    }

    @Test
    void aFailureInMidResponseCutsTheConnectionAndOneBeforeItCanBeAnswered() throws IOException {
        start(LONG, exchange -> {
            int goodBytes = Integer.parseInt(exchange.request().uri().substring(1));
            try {
                exchange.send(
                        new Response(200), 2 << 20, Channels.newChannel(new ByteArrayInputStream(new byte[goodBytes])));
            } catch (EOFException e) {
                if (exchange.status() == 0) {
                    exchange.send(new Response(500));
                }
            }
        });
        try (RawConnection client = connect()) {
            assertThat(client.send("GET /10 HTTP/1.1\r\n\r\n").read().status()).isEqualTo(500);
            assertThat(client.send("GET /1000000 HTTP/1.1\r\n\r\n").readHead().status())
                    .isEqualTo(200);
            assertThat(client.readToEnd()).isLessThanOrEqualTo(1_000_000);
        }
    }

    @Test
    void aClientThatDoesNotReadHoldsTheSourceBackAndIsCutOff() throws Exception {
        CompletableFuture<Long> sent = new CompletableFuture<>();
        start(SHORT, exchange -> {
            try {
                exchange.send(new Response(200), ENDLESS_BYTES, Channels.newChannel(zeros()));
            } catch (ClientException e) {
                sent.complete(exchange.sentBytes());
            }
        });
        try (RawConnection client = connect()) {
            client.send(GET);
            assertThat(sent.get()).isLessThan(ENDLESS_BYTES / 16);
        }
    }

    @Test
    void aHandlerThatDoesNotReadHoldsTheSenderBack() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        start(LONG, exchange -> {
            release.await();
            long length = exchange.body().transferTo(OutputStream.nullOutputStream());
            exchange.send(new Response(200, Long.toString(length).getBytes(UTF_8)));
        });
        AtomicInteger sentMiB = new AtomicInteger();
        try (RawConnection client = connect();
                ExecutorService threads = Executors.newSingleThreadExecutor()) {
            Future<RawConnection.Reply> reply = threads.submit(() -> {
                client.send(put(128 << 20));
                String mebibyte = "x".repeat(1 << 20);
                while (sentMiB.getAndIncrement() < 128) {
                    client.send(mebibyte);
                }
                return client.read();
            });
            int seen;
            do {
                seen = sentMiB.get();
                Thread.sleep(200);
            } while (seen == 0 || seen != sentMiB.get());
            release.countDown();
            assertThat(seen).isLessThan(32);
            assertThat(reply.get().body()).isEqualTo(Integer.toString(128 << 20));
        }
    }

    @Test
    void idleAndStalledSendersAreLetGo() throws IOException {
        start(SHORT, HttpServerTest::echo);
        try (RawConnection idle = connect();
                RawConnection inHead = connect().send("GET /a HTTP/1.1\r\nHost:");
                RawConnection inBody = connect().send(put(10) + "12345")) {
            assertThat(idle.readToEnd()).isZero();
            assertThat(inHead.readToEnd()).isZero();
            assertThat(inBody.read().body()).isEqualTo("STALLED");
            assertThat(inBody.readToEnd()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GET /", "GET /a HTTP/1.1\r\nA: ", "PUT /a HTTP/1.1\r\nContent-Length: 9999\r\n\r\n"})
    void aTrickleDoesNotKeepAConnectionOpen(String start) throws IOException {
        start(SHORT, HttpServerTest::echo);
        try (RawConnection client = connect().send(start)) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 2000; i++) {
                            client.send(start.isEmpty() ? "\r\n" : "a");
                            Thread.sleep(20);
                        }
                    })
                    .isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aSlowHandlerIsNotMistakenForASlowClient() throws IOException {
        start(SHORT, exchange -> {
            Thread.sleep(SHORT.multipliedBy(3));
            echo(exchange);
        });
        try (RawConnection client = connect()) {
            assertThat(client.send(put(1 << 20) + "x".repeat(1 << 20)).read().body())
                    .hasSize(1 << 20);
        }
    }

    @Test
    void connectionsPastTheLimitAreRefused() throws IOException {
        start(LONG, HttpServerTest::echo);
        try (RawConnection first = connect();
                RawConnection second = connect();
                RawConnection third = connect()) {
            for (RawConnection client : List.of(first, second, third)) {
                assertThat(client.send(GET).read().status()).isEqualTo(200);
            }
            try (RawConnection fourth = connect()) {
                assertThat(fourth.send(GET).read().body()).isEqualTo("TOO_MANY_CONNECTIONS");
            }
        }
    }

    static Stream<Arguments> brokenRequests() {
        return Stream.of(
                Arguments.of("nonsense\r\n\r\n", "MALFORMED"),
                Arguments.of("PUT /a HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "MALFORMED"),
                Arguments.of("PUT /a HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n", "MALFORMED"),
                Arguments.of("PUT /a HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "MALFORMED"),
                Arguments.of(
                        "PUT /a HTTP/1.1\r\nTransfer-Encoding: gzip, chunked\r\n\r\n", "UNKNOWN_TRANSFER_ENCODING"),
                Arguments.of("PUT /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", "BROKE_FRAMING"),
                Arguments.of("GET /" + "a".repeat(17 << 10) + " HTTP/1.1\r\n\r\n", "TARGET_TOO_LONG"),
                Arguments.of("GET /a HTTP/1.1\r\nA: " + "a".repeat(17 << 10) + "\r\n\r\n", "HEADERS_TOO_LARGE"));
    }

    @ParameterizedTest(name = "[{index}] {1}")
    @MethodSource("brokenRequests")
    void aBrokenRequestIsTheLastOnItsConnection(String request, String verdict) throws IOException {
        start(LONG, HttpServerTest::echo);
        try (RawConnection client = connect()) {
            assertThat(client.send(request + GET).read().body()).isEqualTo(verdict);
            assertThat(client.readToEnd()).isZero();
        }
    }

    @Test
    void stoppingFinishesTheRequestInFlightAndDropsIdleConnections() throws Exception {
        start(LONG, HttpServerTest::echo);
        try (RawConnection idle = connect();
                RawConnection busy = connect()) {
            assertThat(idle.send(GET).read().status()).isEqualTo(200);
            busy.send("PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n");
            assertThat(busy.read().status()).isEqualTo(100);
            Thread stopper = Thread.ofPlatform().start(() -> server.stop(LONG));
            assertThat(idle.readToEnd()).isZero();
            assertThatThrownBy(this::connect).isInstanceOf(SocketException.class);
            assertThat(busy.send("late").read().body()).isEqualTo("late");
            stopper.join();
        }
    }

    @Test
    void stoppingCutsOffWhatOutlastsTheGracePeriod() throws Exception {
        start(LONG, HttpServerTest::echo);
        try (RawConnection stuck = connect()) {
            stuck.send("PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n");
            assertThat(stuck.read().status()).isEqualTo(100);
            server.stop(SHORT);
            assertThat(stuck.readToEnd()).isZero();
        }
    }

    private void start(Duration timeout, Answer answer) throws IOException {
        HttpHandler handler = new HttpHandler() {
            @Override
            public void handle(Exchange exchange) throws IOException {
                handled.incrementAndGet();
                try {
                    answer.to(exchange);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }

            @Override
            public Response refuse(Refusal refusal) {
                return new Response(400, refusal.name().getBytes(UTF_8));
            }
        };
        server = new HttpServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, handler, 3, timeout);
    }

    private RawConnection connect() throws IOException {
        return new RawConnection(server.address());
    }

    private static String put(int length) {
        return "PUT /a HTTP/1.1\r\nContent-Length: " + length + "\r\n\r\n";
    }

    private static void echo(Exchange exchange) throws IOException {
        byte[] body;
        try {
            body = exchange.body().readAllBytes();
        } catch (ClientException e) {
            body = e.fault().name().getBytes(UTF_8);
        }
        exchange.send(new Response(200, body));
    }

    private static InputStream zeros() {
        return new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                Arrays.fill(target, offset, offset + length, (byte) 0);
                return length;
            }
        };
    }
}
