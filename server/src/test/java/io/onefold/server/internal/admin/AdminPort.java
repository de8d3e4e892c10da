package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.Node;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Talks to a node's admin port in plain HTTP, since the JDK's client will not send a Host header of the test's choosing. */
record AdminPort(URI url, Map<String, String> headers) {
    /** Header names are in lower case. */
    record Reply(int status, Map<String, String> headers, String body) {
        JsonNode json() throws IOException {
            assertThat(status).as(body).isEqualTo(200);
            return Json.read(body, JsonNode.class);
        }

        String code() throws IOException {
            return Json.read(body, Problem.class).code();
        }
    }

    static AdminPort anonymous(Node node) {
        return new AdminPort(node.adminUrl(), Map.of("Host", node.adminUrl().getAuthority()));
    }

    static AdminPort withToken(Node node, Path folder) throws IOException {
        return anonymous(node).with("Authorization", "Bearer " + tokenIn(folder));
    }

    static String tokenIn(Path folder) throws IOException {
        return AdminAccess.readFrom(DataFolders.of(folder)).getFirst().token();
    }

    AdminPort with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new AdminPort(url, more);
    }

    /** {@code query} has names and values in turn. */
    Reply call(Route route, String... query) throws IOException {
        return send(route, "", query);
    }

    Reply send(Route route, String body, String... query) throws IOException {
        StringJoiner target = new StringJoiner("&", route.path + "?", "");
        for (int i = 0; i < query.length; i += 2) {
            target.add(query[i] + "=" + URLEncoder.encode(query[i + 1], UTF_8));
        }
        return exchange(route.method, target.toString(), body);
    }

    Reply exchange(String method, String target, String body) throws IOException {
        StringBuilder request = new StringBuilder(method + " " + target + " HTTP/1.1\r\nConnection: close\r\n");
        headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
        request.append("Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(
                    Integer.parseInt(reply[0].split(" ", 3)[1]),
                    reply[0].lines()
                            .skip(1)
                            .map(line -> line.split(": ", 2))
                            .collect(Collectors.toMap(line -> line[0].toLowerCase(Locale.ROOT), line -> line[1])),
                    reply[1]);
        }
    }
}
