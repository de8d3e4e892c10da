package io.onefold.tiering;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudException;
import io.onefold.tiering.internal.cloud.CloudKeys;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.site.Push;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real SDK, against a small S3 that answers as Amazon documents its faults. */
class FaultyEndpointTest extends TierTestBase {
    private static final CloudKeys KEYS = new CloudKeys("key", "secret", "");
    private static final Pattern KEY = Pattern.compile("<Key>(.*?)</Key>");

    private final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final Map<String, String> deleteErrors = new ConcurrentHashMap<>();
    private final Set<String> classesSeen = ConcurrentHashMap.newKeySet();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile String ignoredCondition = "";
    private volatile boolean losesEachAnswerToAConditionalWrite;
    private HttpServer server;
    private CloudAddress address;
    private Cloud s3;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                answer(exchange, unchunked(exchange));
            }
        });
        server.start();
        address = new CloudAddress(
                "vault", "", "http://127.0.0.1:" + server.getAddress().getPort());
        s3 = new S3Cloud(address, KEYS);
    }

    @AfterEach
    void stop() {
        s3.close();
        server.stop(0);
    }

    private static byte[] unchunked(HttpExchange exchange) throws IOException {
        ByteBuffer body = ByteBuffer.wrap(exchange.getRequestBody().readAllBytes());
        if (!exchange.getRequestHeaders().containsKey("x-amz-decoded-content-length")) {
            return body.array();
        }
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        while (body.hasRemaining()) {
            String line = new String(
                    body.array(), body.position(), Math.min(100, body.remaining()), StandardCharsets.ISO_8859_1);
            int length = Integer.parseInt(line.substring(0, line.indexOf(';')), 16);
            int start = body.position() + line.indexOf('\n') + 1;
            plain.write(body.array(), start, length);
            body.position(start + length + 2);
        }
        return plain.toByteArray();
    }

    private void answer(HttpExchange exchange, byte[] body) throws IOException {
        String key = exchange.getRequestURI().getPath().replaceFirst("/vault/?", "");
        String fault = faults.poll();
        if ("cut".equals(fault)) {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write(new byte[10]);
        } else if ("trickle".equals(fault)) {
            exchange.sendResponseHeaders(200, 1000);
            for (int sent = 0; sent < 1000; sent++) {
                exchange.getResponseBody().write(0);
                exchange.getResponseBody().flush();
                Threads.sleep(Duration.ofMillis(20));
            }
        } else if (fault != null) {
            refuse(exchange, Integer.parseInt(fault.substring(0, 3)), fault.substring(4));
        } else if (exchange.getRequestMethod().equals("PUT")) {
            put(exchange, key, body);
        } else if (exchange.getRequestMethod().equals("POST")) {
            delete(
                    exchange,
                    KEY.matcher(new String(body, UTF_8))
                            .results()
                            .map(found -> found.group(1))
                            .toList());
        } else if (key.isEmpty()) {
            list(exchange);
        } else if (objects.containsKey(key)) {
            exchange.getResponseHeaders().set("ETag", tagOf(key));
            reply(exchange, 200, objects.get(key));
        } else {
            refuse(exchange, 404, "NoSuchKey");
        }
    }

    private String tagOf(String key) {
        return "\"" + Arrays.hashCode(objects.get(key)) + "\"";
    }

    private void put(HttpExchange exchange, String key, byte[] body) throws IOException {
        Function<String, String> header = name -> name.equals(ignoredCondition)
                ? null
                : exchange.getRequestHeaders().getFirst(name);
        if ((header.apply("If-None-Match") != null && objects.containsKey(key))
                || (header.apply("If-Match") != null
                        && !header.apply("If-Match").equals(tagOf(key)))) {
            refuse(exchange, 412, "PreconditionFailed");
            return;
        }
        objects.put(key, body);
        Optional.ofNullable(header.apply("x-amz-storage-class")).ifPresent(classesSeen::add);
        if (losesEachAnswerToAConditionalWrite && key.equals(Ids.MANIFEST)) {
            refuse(exchange, 500, "InternalError");
        } else {
            reply(exchange, 200, new byte[0]);
        }
    }

    private void delete(HttpExchange exchange, List<String> keys) throws IOException {
        StringBuilder errors = new StringBuilder();
        for (String key : keys) {
            String code = deleteErrors.remove(key);
            if (code == null) {
                objects.remove(key);
            } else {
                errors.append("<Error><Key>%s</Key><Code>%s</Code><Message>no</Message></Error>".formatted(key, code));
            }
        }
        reply(
                exchange,
                keys.size() > 1000 ? 400 : 200,
                ("<DeleteResult>" + errors + "</DeleteResult>").getBytes(UTF_8));
    }

    /** Pages of two, each after an empty one. */
    private void list(HttpExchange exchange) throws IOException {
        Map<String, String> query = Stream.of(
                        exchange.getRequestURI().getQuery().split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair.length == 1 ? "" : pair[1]));
        String token = query.getOrDefault("continuation-token", "-");
        List<String> keys = objects.tailMap(token.substring(1), false).keySet().stream()
                .filter(key -> key.startsWith(query.get("prefix")))
                .limit(token.startsWith("-") ? 0 : 2)
                .toList();
        String next = token.startsWith("-") ? "+" + token.substring(1) : keys.isEmpty() ? "" : "-" + keys.getLast();
        reply(
                exchange,
                200,
                ("<ListBucketResult>"
                                + keys.stream()
                                        .map(key ->
                                                "<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>"
                                                        .formatted(key, objects.get(key).length, now.get()))
                                        .collect(Collectors.joining())
                                + (next.isEmpty()
                                        ? ""
                                        : "<IsTruncated>true</IsTruncated><NextContinuationToken>" + next
                                                + "</NextContinuationToken>")
                                + "</ListBucketResult>")
                        .getBytes(UTF_8));
    }

    private static void refuse(HttpExchange exchange, int status, String code) throws IOException {
        reply(
                exchange,
                status,
                ("<Error><Code>" + code + "</Code><Message>as planned</Message></Error>").getBytes(UTF_8));
    }

    private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    private Push.Report push() throws IOException {
        return store("paris").put("a", random(1, 300 * KIB)).push(s3, "", expecting(2000, 0), Push.Manner.USUAL);
    }

    @Test
    void throttlingServerErrorsTimeoutsAndBrokenBodiesAreRetried() throws IOException {
        faults.addAll(List.of("503 SlowDown", "500 InternalError", "400 RequestTimeout"));
        s3.put("a", Bytes.of(random(1, 1000)), "", Throttle.NONE);
        faults.addAll(List.of("cut", "503 ServiceUnavailable"));
        assertSame(s3.get("a").content().toArray(), random(1, 1000));
        assertThat(requests).hasValue(7);
    }

    @Test
    void anAnswerThatTakesTooLongIsAskedForAgain() throws IOException {
        objects.put("a", random(1, 1000));
        faults.add("trickle");

        try (Cloud hasty = new S3Cloud(address, KEYS, Duration.ofSeconds(1))) {
            assertSame(hasty.get("a").content().toArray(), random(1, 1000));
        }
    }

    @Test
    void aFaultOfTheStorageClassSaysWhatToDo() {
        faults.addAll(List.of("400 InvalidStorageClass", "403 InvalidObjectState"));

        assertThatThrownBy(() -> s3.put("a", Bytes.EMPTY, "GLACIER_IR", Throttle.NONE))
                .hasMessageContaining("--storage hot");
        assertThatThrownBy(() -> s3.get("a")).isInstanceOf(CloudException.class).hasMessageContaining("archived");
    }

    @Test
    void aRefusalIsNotRetriedAndIsNeverTakenForAMissingObject() {
        for (String fault : List.of("403 AccessDenied", "404 NoSuchBucket")) {
            faults.add(fault);
            assertThatThrownBy(() -> s3.get("a"))
                    .isInstanceOf(CloudException.class)
                    .hasMessageContainingAll("s3://vault/a", fault.substring(4));
        }
        assertThat(requests).hasValue(2);
    }

    @Test
    void aBatchDeleteRepeatsTheKeysThatFailedInPassingAndNamesAnyOther() throws IOException {
        List<String> names =
                IntStream.range(0, 1500).mapToObj(Integer::toString).toList();
        names.forEach(name -> objects.put(name, new byte[0]));
        deleteErrors.putAll(Map.of("7", "InternalError", "1200", "SlowDown"));
        s3.delete(names);
        assertThat(objects).isEmpty();
        deleteErrors.put("7", "AccessDenied");
        assertThatThrownBy(() -> s3.delete(names)).hasMessageContainingAll("s3://vault/7", "AccessDenied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"If-Match", "If-None-Match"})
    void anEndpointThatIgnoresAConditionIsRefused(String header) {
        ignoredCondition = header;
        assertThatThrownBy(this::push).hasMessageContaining("not safe without conditional writes");
        assertThat(objects).isEmpty();
    }

    @Test
    void aConflictOfConditionalWritesIsALostRace() throws IOException {
        faults.add("409 ConditionalRequestConflict");
        assertThat(s3.replace("a", null, Bytes.of(new byte[1]))).isFalse();
    }

    @Test
    void jobsWorkWithPagedListingsAndKnowTheirOwnWritesWhoseAnswersWereLost() throws IOException {
        tariffs = new TariffChoice(null, Classes.MIXED, false);
        losesEachAnswerToAConditionalWrite = true;
        assertThat(push().containers()).isEqualTo(1);
        assertThat(classesSeen).containsExactly("GLACIER_IR");
        OpenTier tier = opening(s3).unlock(null);
        assertThat(tier.manifest().read().lastJob()).isEqualTo(2);
        new Removal(Selection.of("paris", BUCKET, "a"), "", false, false, false).run(tier, kept -> {});
        gc(s3).run();
        assertThat(objects.keySet()).containsExactly(Ids.MANIFEST, Ids.index(5, 0));
    }
}
