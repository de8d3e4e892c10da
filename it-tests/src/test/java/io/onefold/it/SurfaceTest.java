package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.onefold.server.internal.admin.AdminServer;
import io.onefold.server.internal.cli.Commands;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Holds what programs may rely on against the record in src/test/surface. With {@code -Dsurface.add}, new lines are added to the record.
 * Nothing takes a line out: one that is gone breaks somebody's program.
 */
class SurfaceTest {
    @Test
    void theJavaApi() throws IOException {
        requireRecorded(
                "java.txt",
                new ClassFileImporter()
                                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                                .withImportOption(location ->
                                        !location.contains("/internal/") && !location.contains("-tests.jar"))
                                .importPackages("io.onefold")
                                .stream()
                                .<Class<?>>map(JavaClass::reflect)
                                .filter(SurfaceTest::isVisible)
                                .flatMap(SurfaceTest::linesOf)
                                .map(line -> line.replaceAll("\\b(java\\.[a-z.]+|io\\.onefold)\\.", "")));
    }

    @Test
    void theCommandsAndFlags() throws IOException {
        requireRecorded("flags.txt", linesOf(Commands.parser()));
    }

    @Test
    void theAdminRoutes() throws IOException {
        JsonNode api = new ObjectMapper().readTree(AdminServer.class.getResourceAsStream("openapi.json"));
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path : api.get("paths").properties()) {
            for (Map.Entry<String, JsonNode> operation : path.getValue().properties()) {
                String route = operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
                lines.add(route);
                for (JsonNode given : operation.getValue().path("parameters")) {
                    JsonNode parameter = given.has("$ref")
                            ? api.at(given.get("$ref").asText().substring(1))
                            : given;
                    lines.add(route + " " + parameter.get("name").asText()
                            + (parameter.path("required").asBoolean() ? " required" : ""));
                }
            }
        }
        for (Map.Entry<String, JsonNode> schema : api.at("/components/schemas").properties()) {
            schema.getValue()
                    .path("properties")
                    .fieldNames()
                    .forEachRemaining(field -> lines.add(schema.getKey() + "." + field));
        }
        requireRecorded("routes.txt", lines.stream());
    }

    private static void requireRecorded(String name, Stream<String> lines) throws IOException {
        Path record = Path.of("src/test/surface", name);
        Set<String> present = new TreeSet<>(lines.toList());
        Set<String> recorded = new TreeSet<>(Files.readAllLines(record));
        if (Boolean.getBoolean("surface.add")) {
            recorded.addAll(present);
            Files.write(record, recorded);
        }
        assertThat(recorded.stream().filter(line -> !present.contains(line)))
                .as("removed or changed")
                .isEmpty();
        assertThat(present.stream().filter(line -> !recorded.contains(line)))
                .as("new; record it with -Dsurface.add")
                .isEmpty();
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> linesOf(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(supertype -> supertype != Object.class)
                .map(supertype -> "is a " + supertype.getTypeName());
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(Field::toGenericString);
        Stream<String> calls = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(call -> isVisible(call.getModifiers()) && !call.isSynthetic())
                .filter(call -> !Set.of("equals", "hashCode", "toString").contains(call.getName()))
                .map(Executable::toGenericString);
        // Newer JDKs say whether a type is sealed.
        String declaration = type.toGenericString().replaceFirst("(non-)?sealed ", "");
        return Stream.of(Stream.of(declaration), supertypes, fields, calls)
                .flatMap(part -> part)
                .map(line -> type.getName() + ": " + line.replace(" " + type.getName() + ".", " "));
    }

    private static Stream<String> linesOf(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        Stream<String> options = spec.options().stream()
                .flatMap(option -> Stream.of(option.names())
                        .map(name -> name + " takes " + option.arity() + (option.required() ? ", required" : "")));
        Stream<String> parameters = spec.positionalParameters().stream()
                .map(parameter -> "argument " + parameter.index() + " takes " + parameter.arity());
        // These take their action as an argument, and list the actions in their help.
        Stream<String> actions = Stream.of(spec.usageMessage().description())
                .filter(line -> Set.of("user", "cluster", "gpu").contains(spec.name()) && line.matches("  [a-z].*"))
                .map(line -> "action " + line.strip().split(" ", 2)[0]);
        return Stream.concat(
                Stream.of(options, parameters, actions)
                        .flatMap(part -> part)
                        .map(line -> spec.qualifiedName() + " " + line),
                command.getSubcommands().values().stream().flatMap(SurfaceTest::linesOf));
    }
}
