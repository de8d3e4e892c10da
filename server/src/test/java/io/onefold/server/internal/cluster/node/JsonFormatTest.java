package io.onefold.server.internal.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.collect.Steward;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Command;
import io.onefold.server.internal.cluster.heal.Scrubber;
import io.onefold.server.internal.cluster.rpc.Jobs;
import java.io.IOException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The names of these records and their fields are stored and sent, so the manual must have each as it is. */
class JsonFormatTest {
    private static final Map<Class<?>, String> SIMPLE = Map.of(
            Id.class,
            "id",
            Address.class,
            "address",
            String.class,
            "text",
            long.class,
            "number",
            int.class,
            "number",
            boolean.class,
            "flag");

    private final Set<String> lines = new LinkedHashSet<>();

    @Test
    void theFormatPageHasWhatIsStored() throws IOException {
        List.of(NodeDescriptor.class, ClusterState.class, Command.class).forEach(this::describe);
        assertThat(linesOf("cluster-format.md")).containsAll(lines);
    }

    @Test
    void theProtocolPageHasWhatIsSent() throws Exception {
        List.of(Greeting.class, Entrance.Knock.class, Entrance.Verdict.class, Entrance.Note.class)
                .forEach(this::describe);
        for (Class<?> server : List.of(Steward.class, Scrubber.class)) {
            for (Field field : server.getDeclaredFields()) {
                if (field.getType() == Jobs.Kind.class) {
                    field.setAccessible(true);
                    Jobs.Kind<?, ?> job = (Jobs.Kind<?, ?>) field.get(null);
                    lines.add("| `" + job.name() + "` | " + describe(job.argument()) + " | " + describe(job.result()));
                }
            }
        }
        linesOf("cluster-format.md").forEach(lines::remove);
        assertThat(linesOf("protocol.md")).containsAll(lines);
    }

    /** Without their alignment, their remarks, and the fourth column of a table. */
    private static List<String> linesOf(String page) throws IOException {
        return Files.readString(Path.of("../docs", page))
                .replaceAll(",\n +", ", ")
                .lines()
                .map(line -> line.replaceAll(" +#.*| \\|[^|]*\\|$", "").strip().replaceAll(" +", " "))
                .toList();
    }

    private String describe(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants()).map(Object::toString).collect(Collectors.joining("|"));
        } else if (SIMPLE.containsKey(type)) {
            return SIMPLE.get(type);
        } else if (type.isSealed()) {
            Stream.of(type.getPermittedSubclasses()).forEach(this::describe);
        } else {
            List<String> fields = new ArrayList<>();
            for (RecordComponent field : type.getRecordComponents()) {
                fields.add(field.getName() + ": " + describe(field.getAnnotatedType()));
            }
            lines.add(type.getSimpleName() + " {" + String.join(", ", fields) + "}");
        }
        return type.getSimpleName();
    }

    private String describe(AnnotatedType type) {
        if (type instanceof AnnotatedParameterizedType generic) {
            List<String> parts = Stream.of(generic.getAnnotatedActualTypeArguments())
                    .map(this::describe)
                    .toList();
            return parts.size() == 1 ? "[" + parts.getFirst() + "]" : "{" + String.join(": ", parts) + "}";
        }
        return describe((Class<?>) type.getType()) + (type.isAnnotationPresent(Nullable.class) ? "?" : "");
    }
}
