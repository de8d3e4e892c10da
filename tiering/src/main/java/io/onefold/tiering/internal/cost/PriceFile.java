package io.onefold.tiering.internal.cost;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads prices strictly, since a key that was mistyped and skipped would make something look free. */
final class PriceFile {
    private static final int MAX_MINIMUM_DAYS = 36_500;
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final JsonNode object;
    private final String file;
    private final String prefix;

    private PriceFile(JsonNode object, String file, String prefix) {
        this.object = object;
        this.file = file;
        this.prefix = prefix;
    }

    /** Jackson knows a byte order mark and UTF-16. */
    static Prices read(InputStream in, String file) throws IOException {
        JsonNode root;
        try {
            root = MAPPER.readTree(in);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : ", line " + at.getLineNr() + ", column " + at.getColumnNr();
            // The rest of Jackson's message is about its own settings.
            String cause = e.getOriginalMessage()
                    .replaceFirst(
                            "(?s) ?(\\((start marker|for \\w+ starting|bound as|not recognized)|: enable ).*", "");
            throw new IOException(
                    file + place + ": not valid JSON: " + cause + (cause.contains("UTF-8") ? "; save it as UTF-8" : ""),
                    e);
        } catch (CharConversionException e) {
            throw new IOException(file + ": not text; save it as UTF-8", e);
        }
        if (!root.isObject()) {
            throw new IOException(file + (root.isMissingNode() ? " is empty" : " must hold one JSON object"));
        }
        return new PriceFile(root, file, "").prices();
    }

    private Prices prices() throws IOException {
        checkKeys(Prices.class);
        return new Prices(
                text("name"), date("date"), text("source"), price("egressPerGb"), tariff("hot"), tariff("cold"));
    }

    private Prices.Tariff tariff(String key) throws IOException {
        require(object.get(key).isObject(), key, "an object with that class's prices");
        PriceFile tariff = new PriceFile(object.get(key), file, key + ".");
        tariff.checkKeys(Prices.Tariff.class);
        return new Prices.Tariff(
                tariff.text("storageClass"),
                tariff.price("storagePerGbMonth"),
                tariff.price("putsPer1000"),
                tariff.price("getsPer1000"),
                tariff.price("retrievalPerGb"),
                tariff.whole("minimumDays", MAX_MINIMUM_DAYS),
                tariff.whole("minimumBytes", Integer.MAX_VALUE));
    }

    private void checkKeys(Class<? extends Record> type) throws IOException {
        List<String> keys = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        for (Map.Entry<String, JsonNode> given : object.properties()) {
            if (!keys.contains(given.getKey())) {
                throw new IOException(file + ": there is no key '" + prefix + given.getKey() + "'; the keys are "
                        + String.join(", ", keys));
            }
        }
        for (String key : keys) {
            if (!object.has(key)) {
                throw new IOException(file + ": '" + prefix + key + "' is missing");
            }
        }
    }

    private String text(String key) throws IOException {
        JsonNode value = object.get(key);
        require(value.isTextual() && !value.asText().isBlank(), key, "some text in quotes");
        return value.asText().strip();
    }

    private String date(String key) throws IOException {
        try {
            return LocalDate.parse(object.get(key).asText().strip()).toString();
        } catch (DateTimeParseException e) {
            throw refusal(key, "a date such as \"2026-01-31\"");
        }
    }

    private double price(String key) throws IOException {
        JsonNode value = object.get(key);
        require(value.isNumber() && Double.isFinite(value.asDouble()), key, "a number without quotes, such as 0.023");
        require(value.asDouble() >= 0, key, "zero or more");
        return value.asDouble();
    }

    private int whole(String key, int most) throws IOException {
        JsonNode value = object.get(key);
        require(
                value.canConvertToExactIntegral() && value.asDouble() >= 0 && value.asDouble() <= most,
                key,
                "a whole number from 0 to " + most);
        return value.asInt();
    }

    private void require(boolean holds, String key, String expected) throws IOException {
        if (!holds) {
            throw refusal(key, expected);
        }
    }

    private IOException refusal(String key, String expected) {
        return new IOException(file + ": '" + prefix + key + "' must be " + expected + ", not " + object.get(key));
    }
}
