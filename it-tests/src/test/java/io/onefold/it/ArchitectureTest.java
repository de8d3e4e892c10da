package io.onefold.it;

import static io.onefold.it.Architecture.ARROWS;
import static io.onefold.it.Architecture.ENGINE_AND_OBJECT_STORE_STAY_LIGHT;
import static io.onefold.it.Architecture.INTERNAL_STAYS_IN_ITS_FAMILY;
import static io.onefold.it.Architecture.NO_INTERNAL_TYPE_IN_THE_API;
import static io.onefold.it.Architecture.ONLY_THE_COMMAND_LINE_EXITS;
import static io.onefold.it.Architecture.ONLY_THE_DRIVER_KNOWS_JCUDA;
import static io.onefold.it.Architecture.THE_BALANCER_IS_PURE;
import static io.onefold.it.Architecture.THE_CLUSTER_HAS_NO_CYCLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.onefold");

    @Test
    void everyFamilyIsExamined() {
        assertThat(PRODUCT)
                .extracting(JavaClass::getPackageName)
                .contains(
                        "io.onefold.core",
                        "io.onefold.gpu",
                        "io.onefold.objects",
                        "io.onefold.s3",
                        "io.onefold.balancer",
                        "io.onefold.server");
    }

    static List<ArchRule> rules() {
        return List.of(
                ARROWS,
                INTERNAL_STAYS_IN_ITS_FAMILY,
                NO_INTERNAL_TYPE_IN_THE_API,
                ENGINE_AND_OBJECT_STORE_STAY_LIGHT,
                ONLY_THE_DRIVER_KNOWS_JCUDA,
                THE_BALANCER_IS_PURE,
                THE_CLUSTER_HAS_NO_CYCLES,
                ONLY_THE_COMMAND_LINE_EXITS);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void theProductKeeps(ArchRule rule) {
        rule.check(PRODUCT);
    }

    static Stream<Arguments> violations() {
        String field = "{ Used used; }";
        return Stream.of(
                arguments(ARROWS, "core", "io.onefold.objects", field),
                arguments(ARROWS, "objects.internal", "io.onefold.s3", field),
                arguments(ARROWS, "s3", "io.onefold.server", field),
                arguments(ARROWS, "server", "io.onefold.gpu", field),
                arguments(ARROWS, "balancer", "io.onefold.core", field),
                arguments(ARROWS, "unheardof", "io.onefold.core", field),
                arguments(INTERNAL_STAYS_IN_ITS_FAMILY, "s3.internal", "io.onefold.objects.internal", field),
                arguments(INTERNAL_STAYS_IN_ITS_FAMILY, "server", "io.onefold.core.internal.pack", "{ Used[] all; }"),
                exposing("extends Used {}"),
                exposing("{ public java.util.List<? extends Used> all; }"),
                exposing("{ protected Offender(Used[] used) {} }"),
                exposing("{ public Used get() { return null; } }"),
                exposing("{ public void run() throws Used {} }"),
                exposing("{ public interface Nested<T extends Used> {} }"),
                arguments(ENGINE_AND_OBJECT_STORE_STAY_LIGHT, "core", "io.netty.buffer", field),
                arguments(ENGINE_AND_OBJECT_STORE_STAY_LIGHT, "core.internal", "org.apache.ratis", field),
                arguments(ENGINE_AND_OBJECT_STORE_STAY_LIGHT, "core.internal", "jcuda.driver", field),
                arguments(ENGINE_AND_OBJECT_STORE_STAY_LIGHT, "core.internal", "software.amazon.awssdk", field),
                arguments(ENGINE_AND_OBJECT_STORE_STAY_LIGHT, "objects.internal", "io.netty.buffer", field),
                arguments(ONLY_THE_DRIVER_KNOWS_JCUDA, "gpu.internal.device", "jcuda.driver", field),
                arguments(ONLY_THE_DRIVER_KNOWS_JCUDA, "server", "jcuda", field),
                arguments(THE_BALANCER_IS_PURE, "balancer", "other", "{ java.nio.file.Path path; }"),
                arguments(THE_BALANCER_IS_PURE, "balancer.internal", "other", "{ long now = System.nanoTime(); }"),
                exiting("core", "{ void run() { System.exit(1); } }"),
                exiting("s3.internal", "{ void run() { Runtime.getRuntime().halt(1); } }"),
                exiting("server", "{ java.util.function.IntConsumer exit = System::exit; }"));
    }

    private static Arguments exposing(String body) {
        return arguments(NO_INTERNAL_TYPE_IN_THE_API, "core", "io.onefold.core.internal", body);
    }

    private static Arguments exiting(String in, String body) {
        return arguments(ONLY_THE_COMMAND_LINE_EXITS, in, "other", body);
    }

    @ParameterizedTest(name = "in {1}, with Used in {2}: {3}")
    @MethodSource("violations")
    void theRulesCatch(ArchRule rule, String in, String usedPackage, String body, @TempDir Path folder)
            throws IOException {
        Path used = Files.writeString(
                folder.resolve("Used.java"),
                "package %s; public class Used extends Exception {}".formatted(usedPackage));
        Path offender = Files.writeString(
                folder.resolve("Offender.java"),
                "package io.onefold.%s; import %s.Used; public class Offender %s".formatted(in, usedPackage, body));
        Jdk.compile(folder, folder.toString(), used, offender);

        List<String> found = rule.evaluate(new ClassFileImporter().importPath(folder))
                .getFailureReport()
                .getDetails();

        assertThat(found).isNotEmpty().allMatch(message -> message.contains("Offender"));
    }
}
