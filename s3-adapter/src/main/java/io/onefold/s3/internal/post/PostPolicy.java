package io.onefold.s3.internal.post;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.Utf8;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the signer of a form allows it to hold, and until when. */
record PostPolicy(Instant expiration, List<Condition> conditions, SizeRange size) {
    /** Amazon's own examples have trailing commas, and it documents the escape {@code \$}. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final Set<String> NEED_NO_CONDITION =
            Set.of("policy", "signature", "x-amz-signature", "awsaccesskeyid");

    /** A field, in lower case, must be {@code text} or start with it. */
    record Condition(String field, String text, boolean isPrefix) {

        boolean holds(String value) {
            if (!isPrefix) {
                return value.equals(text);
            }
            // A browser goes by the last type of a list, so each must pass.
            return field.equals("content-type")
                    ? Arrays.stream(value.split(",", -1))
                            .allMatch(type -> type.trim().startsWith(text))
                    : value.startsWith(text);
        }
    }

    static PostPolicy parse(String base64) throws S3Error {
        JsonNode document = json(base64);
        if (!document.path("expiration").isTextual()
                || !document.path("conditions").isArray()
                || document.size() != 2) {
            throw invalid("it must hold \"expiration\", a list of \"conditions\" and nothing else");
        }
        List<Condition> conditions = new ArrayList<>();
        SizeRange size = SizeRange.ANY;
        for (JsonNode condition : document.path("conditions")) {
            if (condition.isObject() && condition.size() == 1) {
                Map.Entry<String, JsonNode> only =
                        condition.properties().iterator().next();
                conditions.add(new Condition(only.getKey().toLowerCase(Locale.ROOT), text(only.getValue()), false));
            } else if (!condition.isArray() || condition.size() != 3) {
                throw invalid("a condition must be an object with one field, or a list of three values");
            } else if (text(condition.path(0)).equalsIgnoreCase("content-length-range")) {
                size = size.and(new SizeRange(bytes(condition.path(1)), bytes(condition.path(2))));
            } else {
                conditions.add(comparison(text(condition.path(0)), text(condition.path(1)), text(condition.path(2))));
            }
        }
        try {
            return new PostPolicy(Instant.parse(document.path("expiration").asText()), conditions, size);
        } catch (DateTimeException e) {
            throw invalid("its expiration must read YYYY-MM-DDTHH:MM:SSZ");
        }
    }

    private static JsonNode json(String base64) throws S3Error {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
            String text = Utf8.decode(bytes).orElseThrow(() -> invalid("it is not UTF-8"));
            return JSON.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (IllegalArgumentException | JsonProcessingException e) {
            throw invalid("it is not JSON in Base64");
        }
    }

    private static Condition comparison(String operator, String variable, String text) throws S3Error {
        boolean isPrefix = operator.equalsIgnoreCase("starts-with");
        if (!isPrefix && !operator.equalsIgnoreCase("eq")) {
            throw invalid("a condition's operator must be eq, starts-with or content-length-range");
        }
        if (!variable.startsWith("$")) {
            throw invalid("a condition must name its field with a dollar sign, as in \"$key\"");
        }
        return new Condition(variable.substring(1).toLowerCase(Locale.ROOT), text, isPrefix);
    }

    private static String text(JsonNode value) throws S3Error {
        if (!value.isTextual() && !value.isIntegralNumber() && !value.isBoolean()) {
            throw invalid("a condition's values must be strings or whole numbers");
        }
        return value.asText();
    }

    private static long bytes(JsonNode value) throws S3Error {
        long bytes = Numbers.parse(text(value));
        if (bytes < 0) {
            throw invalid("content-length-range needs two whole numbers that are not negative");
        }
        return bytes;
    }

    /** A refusal names a field and never its value, which may be a customer's key. */
    void check(Map<String, String> fields, Instant now) throws S3Error {
        if (now.isAfter(expiration)) {
            throw denied("Policy expired.").detail("ServerTime", Dates.xml(now));
        }
        Set<String> uncovered = new TreeSet<>(fields.keySet());
        uncovered.removeAll(NEED_NO_CONDITION);
        for (Condition condition : conditions) {
            if (!condition.holds(fields.getOrDefault(condition.field(), ""))) {
                throw denied("Policy Condition failed: " + (condition.isPrefix() ? "starts-with" : "eq") + " $"
                        + condition.field());
            }
            uncovered.remove(condition.field());
        }
        if (!uncovered.isEmpty()) {
            throw denied("Extra input fields: " + String.join(", ", uncovered));
        }
    }

    private static S3Error denied(String reason) {
        return ErrorCode.ACCESS_DENIED.error("Invalid according to Policy: " + reason);
    }

    private static S3Error invalid(String reason) {
        return ErrorCode.INVALID_POLICY_DOCUMENT.error("The form's policy cannot be used: " + reason + ".");
    }
}
