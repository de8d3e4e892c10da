package io.onefold.it.reader;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.Secret;
import io.onefold.objects.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreReaderTest {
    private static final String KEY = "0123456789 abcdef é 0123456789 abcdef";

    @TempDir
    private Path directory;

    private final Sample sample = new Sample();

    @Test
    void readsAPlainStore() throws Exception {
        List<Path> folders = folders(1);
        try (Onefold store = builder(folders).open();
                ObjectStore objects = ObjectStore.open(store)) {
            sample.writeData(objects);
            sample.writeUnderCustomerKey(objects);
            collect(store, objects);
            sample.writeManyEntries(objects);
        }
        try (Onefold store = builder(folders).open();
                ObjectStore objects = ObjectStore.open(store)) {
            sample.writeChanges(objects);

            // Closing would seal the segment.
            assertThat(compare(folders))
                    .isEqualTo(
                            EnumSet.complementOf(EnumSet.of(Met.PARITY_DECODING, Met.REMOVED_PACK, Met.SEALED_PIECE)));
        }
        assertThat(compare(folders)).contains(Met.LOG).doesNotContain(Met.BLOCK_IN_SEGMENT);
    }

    /** The first parity cell is a plain XOR, so only a second one tests the formula. */
    @ParameterizedTest(name = "{0}+{1}")
    @CsvSource({"2, 1", "3, 2"})
    void readsAnEncryptedStoreWithFoldersTakenAway(int k, int m) throws Exception {
        List<Path> folders = folders(k + m);
        Secret secret = Secret.keyFile(Files.writeString(directory.resolve("key"), " " + KEY + "\r\n", ISO_8859_1));
        try (Onefold store = builder(folders).erasure(k, m).encryption(secret).open();
                ObjectStore objects = ObjectStore.open(store)) {
            sample.writeData(objects);
            collect(store, objects);
            sample.writeChanges(objects);

            // A pack's id is random and decides where its parity lies, so each folder has its turn.
            Set<Met> met = EnumSet.noneOf(Met.class);
            List<Path> turn = new ArrayList<>(folders);
            for (int i = 0; i < folders.size(); i++) {
                met.addAll(compare(turn.subList(0, k)));
                Collections.rotate(turn, 1);
            }
            assertThat(met)
                    .contains(
                            Met.PARITY_DECODING,
                            Met.SEVERAL_STRIPES,
                            Met.SEALED_PIECE,
                            Met.BLOCK_IN_PACK,
                            Met.BLOCK_IN_SEGMENT,
                            Met.DELTA,
                            Met.TREE,
                            Met.LOG);
            sample.writeBulk(objects);
        }

        // A folder that misses a collection keeps fragments that only a notice explains.
        try (Onefold store = builder(folders.subList(0, k + m - 1))
                        .encryption(secret)
                        .open();
                ObjectStore objects = ObjectStore.open(store)) {
            sample.deleteBulk(objects);
            collect(store, objects);
        }
        assertThat(compare(folders)).contains(Met.REMOVED_PACK);
    }

    @Test
    void theReaderUsesOnlyTheJdkAndZstd() {
        JavaClasses compiled = ArchConfiguration.withThreadLocalScope(configuration -> {
            configuration.setResolveMissingDependenciesFromClassPath(false);
            return new ClassFileImporter().importUrl(Sample.class.getResource("."));
        });
        var reader = resideInAPackage(getClass().getPackageName())
                .and(not(belongToAnyOf(StoreReaderTest.class, Sample.class)))
                .and(not(simpleName("package-info")));
        var allowed = reader.or(resideInAnyPackage("java..", "javax.crypto..", "com.github.luben.zstd"));

        classes().that(reader).should().onlyDependOnClassesThat(allowed).check(compiled);
        assertThat(classes()
                        .that(belongToAnyOf(Sample.class))
                        .should()
                        .onlyDependOnClassesThat(allowed)
                        .evaluate(compiled)
                        .getFailureReport()
                        .getDetails())
                .anyMatch(violation -> violation.contains(ObjectStore.class.getName()));
    }

    private Set<Met> compare(List<Path> folders) throws IOException, GeneralSecurityException {
        StoreReader reader = new StoreReader(folders, KEY, sample.customerKey);
        assertThat(reader.contents).containsExactlyInAnyOrderEntriesOf(sample.contents);
        return reader.met;
    }

    private static void collect(Onefold store, ObjectStore objects) throws IOException {
        objects.merge();
        assertThat(store.maintenance().collect().removedBlocks()).isPositive();
    }

    private static OnefoldBuilder builder(List<Path> folders) {
        return Onefold.builder(folders).fingerprintDevices(List.of());
    }

    private List<Path> folders(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> directory.resolve("disk" + i))
                .toList();
    }
}
