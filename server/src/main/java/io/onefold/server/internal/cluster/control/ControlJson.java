package io.onefold.server.internal.cluster.control;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.stream.Stream;

/** JSON for the cluster's records, with ids and addresses in hex. An unknown field is an error, since it could not be honoured. */
public final class ControlJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .addModule(new SimpleModule()
                    .addSerializer(Id.class, ToStringSerializer.instance)
                    .addSerializer(Address.class, ToStringSerializer.instance)
                    .addDeserializer(Id.class, fromHex(ByteSource::id))
                    .addDeserializer(Address.class, fromHex(ByteSource::address))
                    .addKeyDeserializer(Id.class, new KeyDeserializer() {
                        @Override
                        public Id deserializeKey(String key, DeserializationContext context) throws IOException {
                            return hex(key).id();
                        }
                    }))
            .registerSubtypes(Stream.concat(kindsOf(Command.class), kindsOf(GroupEdit.class))
                    .toList())
            .build();

    private interface Reader<T> {
        T read(ByteSource source) throws IOException;
    }

    private ControlJson() {}

    public static Bytes write(Object value) {
        try {
            return Bytes.of(MAPPER.writeValueAsBytes(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(Bytes json, Class<T> type) throws IOException {
        return MAPPER.readValue(json.array(), json.offset(), json.length(), type);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(ControlJson::kindsOf)
                : Stream.of(type);
    }

    private static <T> JsonDeserializer<T> fromHex(Reader<T> reader) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return reader.read(hex(parser.getText()));
            }
        };
    }

    private static ByteSource hex(String text) {
        return new ByteSource(Bytes.of(HexFormat.of().parseHex(text)));
    }
}
