package io.onefold.server.internal.text;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;

/** JSON for reports and the admin API. Jackson is loaded only when this class is first used. */
public final class Json {
    // All but ASCII is escaped, so that no name can steer the terminal that shows a report.
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

    public static String write(Object value) throws IOException {
        return MAPPER.writeValueAsString(value);
    }

    /** Reads a {@code type}, which is generic in {@code parameters} if any are given. */
    public static <T> T read(String json, Class<? super T> type, Class<?>... parameters) throws IOException {
        T value = MAPPER.readValue(json, MAPPER.getTypeFactory().constructParametricType(type, parameters));
        if (value == null) {
            throw new IOException("expected a JSON value, not null");
        }
        return value;
    }
}
