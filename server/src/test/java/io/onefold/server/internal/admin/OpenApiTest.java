package io.onefold.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the description against the routes, against the records that travel, and against real replies. */
class OpenApiTest extends NodeTestBase {
    private static final List<String> PACKAGES = List.of(
            "server.internal.admin",
            "server.internal.console",
            "server.internal.storage",
            "server.internal.node",
            "tiering.internal.cloud",
            "tiering.internal.cost",
            "tiering.internal.job",
            "tiering.internal.life",
            "tiering.internal.site",
            "core",
            "objects");

    /** These need a cluster, a cloud or a broken transfer, so here only their refusals are checked. */
    private static final Set<Route> REFUSED = EnumSet.of(
            Route.CLUSTER,
            Route.GROUPS,
            Route.REMOVE_NODE,
            Route.KEEP_NODE,
            Route.REPLACE_NODE,
            Route.PUSH,
            Route.FAILURE);

    private JsonNode description;

    @BeforeEach
    void fetch() throws IOException {
        description = AdminPort.anonymous(node).call(Route.OPENAPI).json();
    }

    private JsonNode operation(Route route) {
        return description.get("paths").path(route.path).path(route.method.toLowerCase(Locale.ROOT));
    }

    private JsonNode resolve(JsonNode item) {
        return item.has("$ref")
                ? description.requiredAt(item.get("$ref").asText().substring(1))
                : item;
    }

    private List<JsonNode> queryOf(Route route) {
        return operation(route)
                .path("parameters")
                .valueStream()
                .map(this::resolve)
                .filter(parameter -> parameter.get("in").asText().equals("query"))
                .toList();
    }

    @Test
    void itHasEveryRouteWithItsParametersAndNoOther() {
        for (Route route : Route.values()) {
            assertThat(operation(route).path("summary").asText())
                    .as("%s", route)
                    .isNotEmpty();
            assertThat(operation(route).has("security")).as("%s is open", route).isEqualTo(!route.needsToken());
            assertThat(queryOf(route))
                    .as("%s", route)
                    .map(each -> each.get("name").asText())
                    .isEqualTo(route.parameters);
        }
        assertThat(description.findValuesAsText("operationId"))
                .doesNotHaveDuplicates()
                .hasSameSizeAs(Route.values());
        description
                .findParents("$ref")
                .forEach(reference -> assertThat(resolve(reference)).isNotEmpty());
    }

    @Test
    void eachSchemaHasTheComponentsOfItsRecord() {
        assertThat(description.at("/components/schemas").properties())
                .isNotEmpty()
                .allSatisfy(schema -> assertThat(
                                schema.getValue().get("properties").fieldNames())
                        .toIterable()
                        .as(schema.getKey())
                        .containsExactlyElementsOf(
                                Arrays.stream(recordNamed(schema.getKey()).getRecordComponents())
                                        .map(RecordComponent::getName)
                                        .toList()));
    }

    private static Class<?> recordNamed(String name) {
        for (String each : PACKAGES) {
            try {
                return Class.forName("io.onefold." + each + "." + name.replace('.', '$'));
            } catch (ClassNotFoundException expected) {
                // It is in a later one.
            }
        }
        throw new AssertionError("there is no record " + name);
    }

    @Test
    void aRequestWithTheRequiredParametersGetsTheReplyThatIsDescribed() throws IOException {
        for (Route route : EnumSet.complementOf(EnumSet.of(Route.ASSET))) {
            AdminPort.Reply reply = callWithExamples(route);
            JsonNode response =
                    resolve(operation(route).get("responses").get(REFUSED.contains(route) ? "default" : "200"));
            String type = reply.headers().get("content-type").split(";", -1)[0];

            assertThat(reply.status() != 200).as("%s: %s", route, reply.body()).isEqualTo(REFUSED.contains(route));
            assertThat(response.get("content").has(type))
                    .as("%s gives %s", route, type)
                    .isTrue();
            if (type.equals("application/json")) {
                check(
                        Json.read(reply.body(), JsonNode.class),
                        response.get("content").get(type).get("schema"),
                        route.name());
            }
        }
    }

    /** Each route gets a bucket and a user of its own. */
    private AdminPort.Reply callWithExamples(Route route) throws IOException {
        String name = route.name().toLowerCase(Locale.ROOT).replace('_', '-');
        String accessKey =
                route == Route.ADD_USER ? "" : node.objects().users().add(name).id();
        if (route != Route.CREATE_BUCKET) {
            admin.call(Route.CREATE_BUCKET, "bucket", name, "objectLock", "true")
                    .json();
        }
        if (route != Route.CREATE_BUCKET && route != Route.DELETE_BUCKET) {
            admin.send(Route.PUT_OBJECT, name.repeat(200), "bucket", name, "key", name)
                    .json();
        }
        Map<String, String> examples =
                Map.of("job", "verify", "bytes", "none", "enabled", "true", "mode", "none", "seconds", "60");
        String body = switch (route) {
            case LOG_IN -> KEYS;
            case DELETE_OBJECTS, DELETE_VERSIONS -> "[]";
            case REVOKE_KEY -> Json.write(new KeyBody(accessKey, null));
            default -> "";
        };
        return admin.with("Content-Type", "application/json")
                .send(
                        route,
                        body,
                        queryOf(route).stream()
                                .filter(parameter -> parameter.path("required").asBoolean())
                                .map(parameter -> parameter.get("name").asText())
                                .flatMap(parameter -> Stream.of(parameter, examples.getOrDefault(parameter, name)))
                                .toArray(String[]::new));
    }

    private void check(JsonNode value, JsonNode reference, String where) {
        JsonNode schema = resolve(reference);
        if (schema.has("oneOf")) {
            check(value, schema.get("oneOf").get(value.isNull() ? 1 : 0), where);
            return;
        }
        String type = value.isIntegralNumber()
                ? "integer"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
        assertThat(schema.get("type").toString()).as(where).contains(type);
        if (schema.has("properties")) {
            assertThat(value.fieldNames())
                    .toIterable()
                    .as(where)
                    .containsExactlyInAnyOrderElementsOf(
                            () -> schema.get("properties").fieldNames());
            value.forEachEntry(
                    (name, part) -> check(part, schema.get("properties").get(name), where + "." + name));
        } else if (value.isArray()) {
            value.forEach(item -> check(item, schema.get("items"), where + "[]"));
        }
    }
}
