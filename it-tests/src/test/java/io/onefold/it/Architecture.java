package io.onefold.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The design's rules. A family is a public package {@code io.onefold.NAME} and all that lies below it. */
final class Architecture {
    private static final Map<String, Set<String>> MAY_USE = Map.of(
            "core", Set.of("core"),
            "gpu", Set.of("gpu", "core"),
            "objects", Set.of("objects", "core"),
            "s3", Set.of("s3", "objects", "core"),
            "tiering", Set.of("tiering", "s3", "objects", "core"),
            "balancer", Set.of("balancer"),
            "server", Set.of("server", "balancer", "tiering", "s3", "objects", "core"));

    private static final Set<String> EXITS =
            Set.of("java.lang.System.exit", "java.lang.Runtime.exit", "java.lang.Runtime.halt");

    static final ArchRule ARROWS = classes()
            .should(haveNoDependency(
                    "against the arrows between modules",
                    use -> isOurs(use.getTargetClass())
                            && !MAY_USE.getOrDefault(family(use.getOriginClass()), Set.of())
                                    .contains(family(use.getTargetClass()))));

    static final ArchRule INTERNAL_STAYS_IN_ITS_FAMILY = classes()
            .should(haveNoDependency(
                    "on another family's internal classes",
                    use -> isInternal(use.getTargetClass())
                            && !isCluster(use.getOriginClass())
                            && !isOfTheTier(use)
                            && !family(use.getOriginClass()).equals(family(use.getTargetClass()))));

    static final ArchRule NO_INTERNAL_TYPE_IN_THE_API = classes()
            .that(describe("are part of the API", Architecture::isApi))
            .should(haveNo(
                    "internal type in their signatures",
                    type -> typesInSignatures(type)
                            .filter(Architecture::isInternal)
                            .map(exposed -> type.getName() + " exposes " + exposed.getName())));

    /** Naming what is allowed also keeps out Netty, Ratis, CUDA and the AWS SDK under any package name. */
    static final ArchRule ENGINE_AND_OBJECT_STORE_STAY_LIGHT = classes()
            .that()
            .resideInAnyPackage("io.onefold.core..", "io.onefold.objects..")
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage(
                    "",
                    "java..",
                    "javax..",
                    "jdk.incubator.vector",
                    "io.onefold..",
                    "org.rocksdb..",
                    "com.github.luben.zstd..",
                    "com.github.benmanes.caffeine..",
                    "io.micrometer..",
                    "org.slf4j..",
                    "org.jspecify..");

    /** The rest of the backend can then be tested against a fake, and loads on a machine with no driver. */
    static final ArchRule ONLY_THE_DRIVER_KNOWS_JCUDA = noClasses()
            .that()
            .resideOutsideOfPackage("io.onefold.gpu.internal.driver")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("jcuda..");

    /** No I/O, clock or threads: java.lang has those too, and so its offenders are named. */
    static final ArchRule THE_BALANCER_IS_PURE = classes()
            .that()
            .resideInAPackage("io.onefold.balancer..")
            .should(haveNoDependency("beyond collections and arithmetic", use -> !isPure(use.getTargetClass())));

    static final ArchRule ONLY_THE_COMMAND_LINE_EXITS = noClasses()
            .that()
            .resideOutsideOfPackage("io.onefold.server.internal.cli..")
            .should()
            .accessTargetWhere(describe("it ends the JVM", Architecture::exits));

    static final ArchRule THE_CLUSTER_HAS_NO_CYCLES =
            slices().matching("io.onefold.server.internal.cluster.(*)").should().beFreeOfCycles();

    private Architecture() {}

    private static boolean exits(JavaAccess<?> access) {
        return EXITS.contains(access.getTargetOwner().getName() + "." + access.getName());
    }

    /** The cluster is a second implementation of the engine's and the table's inner interfaces. */
    private static boolean isCluster(JavaClass type) {
        return type.getPackageName().startsWith("io.onefold.server.internal.cluster");
    }

    /** The tier copies blocks and versions as they are stored, and the server runs its jobs. */
    private static boolean isOfTheTier(Dependency use) {
        return family(use.getOriginClass()).equals("tiering")
                || family(use.getTargetClass()).equals("tiering");
    }

    private static boolean isPure(JavaClass type) {
        return type.getPackageName()
                        .matches(
                                "|io\\.onefold\\..*|org\\.jspecify\\..*|java\\.(lang|math|util|util\\.(function|stream))")
                && !Set.of("System", "Runtime", "Thread", "ProcessBuilder").contains(type.getSimpleName());
    }

    private static boolean isOurs(JavaClass type) {
        return type.getPackageName().startsWith("io.onefold.");
    }

    private static String family(JavaClass type) {
        return type.getPackageName().split("\\.", -1)[2];
    }

    private static boolean isInternal(JavaClass type) {
        return isOurs(type) && (type.getPackageName() + ".").contains(".internal.");
    }

    private static boolean isApi(JavaClass type) {
        return !isInternal(type)
                && isVisible(type)
                && type.getEnclosingClass().map(Architecture::isApi).orElse(true);
    }

    private static boolean isVisible(HasModifiers declaration) {
        Set<JavaModifier> modifiers = declaration.getModifiers();
        return (modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED))
                && !modifiers.contains(JavaModifier.SYNTHETIC);
    }

    private static Stream<JavaClass> typesInSignatures(JavaClass type) {
        Set<JavaType> types = new HashSet<>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        types.addAll(type.getTypeParameters());
        type.getAllMembers().stream()
                .filter(Architecture::isVisible)
                .forEach(member -> types.addAll(member.getAllInvolvedRawTypes()));
        type.getCodeUnits().stream()
                .filter(Architecture::isVisible)
                .forEach(code -> types.addAll(code.getExceptionTypes()));
        return types.stream().flatMap(each -> each.getAllInvolvedRawTypes().stream());
    }

    private static ArchCondition<JavaClass> haveNoDependency(String which, Predicate<Dependency> forbidden) {
        return haveNo(
                "dependency " + which,
                type -> type.getDirectDependenciesFromSelf().stream()
                        .filter(forbidden)
                        .map(Dependency::getDescription));
    }

    private static ArchCondition<JavaClass> haveNo(String what, Function<JavaClass, Stream<String>> violations) {
        return new ArchCondition<>("have no " + what) {
            @Override
            public void check(JavaClass type, ConditionEvents events) {
                violations.apply(type).forEach(message -> events.add(SimpleConditionEvent.violated(type, message)));
            }
        };
    }
}
