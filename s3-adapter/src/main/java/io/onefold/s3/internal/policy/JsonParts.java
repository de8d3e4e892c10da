package io.onefold.s3.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Strict JSON, and the shapes that the policy language gives it. */
final class JsonParts {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    // A condition's list of values lies six deep.
    private static final int MAX_DEPTH = 8;
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonParts() {}

    static JsonNode parse(String json) throws Malformed {
        String clean = (json.startsWith(BYTE_ORDER_MARK) ? json.substring(1) : json).replace("\r\n", "\n");
        if (clean.getBytes(UTF_8).length > Policy.MAX_BYTES) {
            throw new Malformed("A policy may be at most " + Policy.MAX_BYTES + " bytes long.");
        }
        try {
            return MAPPER.readTree(clean);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            // The rest of Jackson's message is about its own classes.
            String cause = e.getOriginalMessage().replaceFirst("(?s)(, from `| \\((bound as|start marker)).*", "");
            throw Malformed.naming(cause, "The policy is not valid JSON" + where + ": %s.");
        }
    }

    static Set<Map.Entry<String, JsonNode>> members(JsonNode node, String what) throws Malformed {
        if (!node.isObject()) {
            throw new Malformed(what + " must be a JSON object.");
        }
        return node.properties();
    }

    static void requireOnly(JsonNode node, String what, Set<String> known) throws Malformed {
        for (Map.Entry<String, JsonNode> member : members(node, what)) {
            if (!known.contains(member.getKey())) {
                throw Malformed.naming(member.getKey(), what + " has the unsupported element %s.");
            }
        }
    }

    /** The items of a list. One item may stand for a list of itself. */
    static List<JsonNode> items(JsonNode node, String what) throws Malformed {
        if (node.isMissingNode() || (node.isArray() && node.isEmpty())) {
            throw new Malformed(what + " is missing or empty.");
        }
        return node.isArray() ? node.valueStream().toList() : List.of(node);
    }

    static String string(JsonNode node, String what) throws Malformed {
        if (!node.isTextual()) {
            throw new Malformed(what + (node.isMissingNode() ? " is missing." : " must be a string."));
        }
        return node.textValue();
    }

    static List<String> strings(JsonNode node, String what) throws Malformed {
        List<String> strings = new ArrayList<>();
        for (JsonNode item : items(node, what)) {
            strings.add(string(item, "Each value of " + what));
        }
        return strings;
    }

    /** Like {@link #strings}, but numbers, true and false need no quotes. */
    static List<String> scalars(JsonNode node, String what) throws Malformed {
        List<String> scalars = new ArrayList<>();
        for (JsonNode item : items(node, what)) {
            scalars.add(item.isNumber() || item.isBoolean() ? item.asText() : string(item, "Each value of " + what));
        }
        return scalars;
    }
}
