package io.onefold.server.internal.plan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A value in a JSON file that was typed by hand, with its path there for messages. */
public final class Value {
    private static final long MAX_FILE_BYTES = 1L << 30;
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxDocumentLength(MAX_FILE_BYTES)
                            .build())
                    .build())
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final JsonNode node;
    private final String file;
    private final String path;

    private Value(JsonNode node, String file, String path) {
        this.node = node;
        this.file = file;
        this.path = path;
    }

    /** Jackson knows a byte order mark and UTF-16. The {@code advice} ends the message about a file that is not JSON. */
    public static Value read(InputStream in, String file, String advice) throws IOException {
        try {
            JsonNode root = MAPPER.readTree(in);
            if (root.isMissingNode()) {
                throw new InputException(file + " is empty");
            }
            return new Value(root, file, "");
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : ", line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = e.getOriginalMessage()
                    .replaceFirst("(?s) ?(\\((start marker|for \\w+ starting|bound as)|: enable ).*", "");
            throw new InputException(file + place + ": not valid JSON: " + cause
                    + (cause.contains("UTF-8") ? "; it must be UTF-8, with straight quotes" : advice));
        } catch (CharConversionException e) {
            throw new InputException(file + ": not text; save it as UTF-8");
        }
    }

    boolean isGiven() {
        return !node.isMissingNode() && !node.isNull();
    }

    boolean isList() {
        return node.isArray();
    }

    /** A key may be spelled in any case, with or without separators, as in {@code max_per_server}. */
    Value get(String key) throws InputException {
        if (!node.isObject()) {
            throw wrong("must be an object in { }");
        }
        List<String> found =
                keys().filter(each -> plain(each).equals(plain(key))).toList();
        if (found.size() > 1) {
            throw wrong("has both '" + found.get(0) + "' and '" + found.get(1) + "'");
        }
        return new Value(
                node.path(found.isEmpty() ? key : found.getFirst()), file, path.isEmpty() ? key : path + "." + key);
    }

    Stream<String> keysOtherThan(String... known) {
        return keys().filter(key -> Arrays.stream(known).map(Value::plain).noneMatch(plain(key)::equals));
    }

    private Stream<String> keys() {
        return node.properties().stream().map(Map.Entry::getKey);
    }

    private static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
    }

    List<Value> list() throws InputException {
        if (!node.isArray() || node.isEmpty()) {
            throw wrong(node.isArray() ? "is empty" : "must be a list in [ ]");
        }
        return IntStream.range(0, node.size())
                .mapToObj(index -> new Value(node.get(index), file, path + "[" + index + "]"))
                .toList();
    }

    /** A string, or a number as it would be typed without an exponent. */
    String text() throws InputException {
        if (node.isTextual()) {
            return node.textValue().strip();
        }
        if (!node.isNumber()) {
            throw wrong("must be a string or a number");
        }
        BigDecimal number = node.decimalValue().stripTrailingZeros();
        return Math.abs(number.scale()) > 30 ? number.toString() : number.toPlainString();
    }

    String name() throws InputException {
        String name = text();
        if (name.isEmpty()) {
            throw wrong("is empty");
        }
        return name;
    }

    int count() throws InputException {
        if (!text().matches("0*[1-9]\\d{0,8}")) {
            throw wrong("must be a whole number from 1 to 999999999, not '" + text() + "'");
        }
        return Integer.parseInt(text());
    }

    InputException wrong(String complaint) {
        return new InputException(file + (path.isEmpty() ? "" : ": " + path) + " "
                + (isGiven() || path.isEmpty() ? complaint : "is missing"));
    }
}
