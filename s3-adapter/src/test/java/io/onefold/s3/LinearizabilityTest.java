package io.onefold.s3;

import static io.onefold.objects.Fixtures.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.history.Linearizer;
import io.onefold.s3.history.Linearizer.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Clients race on one key with every kind of write, beside merges and collections. */
class LinearizabilityTest extends ServerTestBase {
    private static final int CLIENTS = 6;
    private static final int CALLS = 150;

    @ParameterizedTest
    @EnumSource(Versioning.class)
    void historiesAreLinearizable(Versioning versioning) throws Exception {
        server.objects.configure(bucket, settings -> settings.withVersioning(versioning));
        server.put(bucket, "source", "copied");
        List<Event> history =
                inParallel(CLIENTS, this::act).stream().flatMap(List::stream).toList();
        assertThat(history)
                .map(Event::description)
                .contains(
                        "GET 200",
                        "GET 404",
                        "PUT if-match 200",
                        "PUT if-match 412",
                        "PUT if-none-match 200",
                        "PUT if-none-match 412",
                        "DELETE if-match 204",
                        "DELETE if-match 412");
        assertThat(Linearizer.accepts(history)).isTrue();
    }

    @Test
    void theCheckRefusesAStaleReadAndTwoWinners() {
        UnaryOperator<String> create = state -> state.isEmpty() ? "a" : null;
        Event write = new Event(0, 10, "", create);
        assertThat(Linearizer.accepts(List.of(write, new Event(5, 20, "", reads("")))))
                .isTrue();
        assertThat(Linearizer.accepts(List.of(write, new Event(11, 20, "", reads("")))))
                .isFalse();
        assertThat(Linearizer.accepts(List.of(write, new Event(1, 9, "", create))))
                .isFalse();
    }

    private List<Event> act(int client) throws IOException {
        Random random = new Random(client);
        List<Event> events = new ArrayList<>();
        String known = "\"none\"";
        try (RawConnection connection = server.connect()) {
            for (int i = 0; i < CALLS; i++) {
                int kind = random.nextInt(10);
                String method = kind < 3 ? "GET" : kind < 8 ? "PUT" : "DELETE";
                String condition = method.equals("GET")
                        ? ""
                        : List.of("", "if-match", method.equals("PUT") ? "if-none-match" : "if-match")
                                .get(random.nextInt(3));
                String text = client + "/" + i;
                RawRequest request = method.equals("PUT") ? write(connection, kind, text) : raw(method, "/key");
                if (!condition.isEmpty()) {
                    request.header(condition, condition.equals("if-match") ? known : "*");
                }
                long started = System.nanoTime();
                RawConnection.Reply reply = connection.send(request.whole()).read();
                long ended = System.nanoTime();
                String etag = etagIn(reply);
                events.add(new Event(
                        started,
                        ended,
                        (method + " " + condition).trim() + " " + reply.status(),
                        method.equals("GET") ? reads(etag) : writes(condition, known, reply.status(), etag)));
                known = etag.isEmpty() ? known : etag;
                if (client == 0 && i % 50 == 25) {
                    server.objects.merge();
                    server.store.maintenance().collect();
                }
            }
        }
        return events;
    }

    /** A copy, the completion of an upload, or a plain PUT. */
    private RawRequest write(RawConnection connection, int kind, String text) throws IOException {
        if (kind == 3) {
            return raw("PUT", "/key").header("x-amz-copy-source", bucket + "/source");
        }
        if (kind != 4) {
            return raw("PUT", "/key").body(text);
        }
        String id = server.objects
                .createUpload(bucket, "key", WriteOptions.defaults())
                .uploadId();
        String etag = etagIn(connection
                .send(raw("PUT", "/key?partNumber=1&uploadId=" + id).body(text).whole())
                .read());
        return raw("POST", "/key?uploadId=" + id)
                .body("<CompleteMultipartUpload><Part><PartNumber>1</PartNumber><ETag>" + etag
                        + "</ETag></Part></CompleteMultipartUpload>");
    }

    private static String etagIn(RawConnection.Reply reply) {
        Matcher inBody = Pattern.compile("<ETag>&quot;(.*?)&quot;</ETag>").matcher(reply.body());
        return inBody.find() ? '"' + inBody.group(1) + '"' : reply.headers().getOrDefault("etag", "");
    }

    private static UnaryOperator<String> reads(String etag) {
        return state -> state.equals(etag) ? state : null;
    }

    private static UnaryOperator<String> writes(String condition, String expected, int status, String etag) {
        return state -> {
            boolean holds = switch (condition) {
                case "if-match" -> state.equals(expected);
                case "if-none-match" -> state.isEmpty();
                default -> true;
            };
            if (status < 300) {
                return holds ? etag : null;
            }
            return !holds && (status == 412 || (status == 404 && state.isEmpty())) ? state : null;
        };
    }
}
