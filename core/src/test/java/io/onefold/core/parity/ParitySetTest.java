package io.onefold.core.parity;

import static io.onefold.core.parity.Images.BLOCK;
import static io.onefold.core.parity.Images.blocks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.Samples;
import io.onefold.core.parity.ParityReport.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits, damage to a set's own files, and mistakes. */
class ParitySetTest {
    @TempDir
    Path temp;

    private Images images;
    private Path first;
    private Path second;

    @BeforeEach
    void prepare() throws IOException {
        images = new Images(temp);
        first = images.add("first", blocks("abc..def"));
        second = images.add("sub/zweite ü\n", Samples.join(blocks("ab"), Samples.random(1, 400 * BLOCK), blocks("..")));
    }

    private ParitySet create() throws IOException {
        images.builder(4, 2).create(images.paths());
        return ParitySet.in(images.set);
    }

    @Test
    void creatingAndCheckingLeaveTheFilesAlone() throws IOException {
        Set<String> before = images.snapshot();
        assertThat(create().verify().isWhole()).isTrue();
        assertThat(images.snapshot()).containsAll(before).hasSize(before.size() + 5);
    }

    @Test
    void anEditedFileIsRolledBackOnlyOnRequest() throws IOException {
        Files.setPosixFilePermissions(first, PosixFilePermissions.fromString("r-xr-----"));
        FileTime time = Files.getLastModifiedTime(first);
        ParitySet set = create();
        Files.write(first, blocks("Xbc..defY"));
        Images.rotBlocks(second, 0);

        ParityReport report = set.repair();

        assertThat(report.findings())
                .extracting(ParityReport.Finding::state, ParityReport.Finding::repaired)
                .containsExactly(Tuple.tuple(State.EDITED, false), Tuple.tuple(State.DAMAGED, true));
        assertThat(report.isWhole()).isFalse();
        assertThat(first).hasBinaryContent(blocks("Xbc..defY"));
        assertThat(second).hasBinaryContent(images.originals.get(second));

        assertThat(set.repair(List.of(), true).isWhole()).isTrue();
        images.assertIntact();
        assertThat(Files.getLastModifiedTime(first)).isEqualTo(time);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(first)))
                .isEqualTo("r-xr-----");
    }

    @Test
    void aTouchedFileIsReportedAndStillWhole() throws IOException {
        ParitySet set = create();
        Files.setLastModifiedTime(first, FileTime.fromMillis(0));
        ParityReport report = set.verify();
        assertThat(report.findings())
                .singleElement()
                .matches(found -> found.state() == State.EDITED && !found.differs());
        assertThat(report.isWhole()).isTrue();
    }

    @Test
    void aMapIsReadFromThePagesThatSurviveInAnyCopy() throws IOException {
        ParitySet set = create();
        byte[] map = Files.readAllBytes(images.set.resolve("onefold.map.0"));
        Images.rot(images.set.resolve("onefold.map.0"), 0, 5000);
        Images.rot(images.set.resolve("onefold.map.1"), 9000, 9001);
        Files.write(images.set.resolve("onefold.map.2"), Arrays.copyOf(map, 6000));
        Images.rot(images.set.resolve("onefold.parity.0"), 3, 4);
        Images.rot(images.set.resolve("onefold.parity.1"), 700, 701);
        Images.rotBlocks(second, 7);
        assertThat(set.verify().findings()).hasSize(6);
        images.assertRepairs("every file of the set is damaged");
        assertThat(images.set.resolve("onefold.map.2")).hasBinaryContent(map);
    }

    @Test
    void aPageThatIsDamagedInEveryMapIsAnError() throws IOException {
        ParitySet set = create();
        for (int copy = 0; copy < 3; copy++) {
            Images.rot(images.set.resolve("onefold.map." + copy), 5000, 5001);
        }
        assertThatThrownBy(set::repair).isInstanceOf(CorruptDataException.class).hasMessageContaining("at byte 4096");
    }

    @ParameterizedTest
    @ValueSource(strings = {"onefold.map.0", "onefold.parity.1"})
    void aFileOfAnotherSetIsNotOverwritten(String name) throws IOException {
        ParitySet set = create();
        ParitySet.builder(temp.resolve("other"), 4, 2).create(List.of(first));
        Files.copy(temp.resolve("other").resolve(name), images.set.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(set::repair).isInstanceOf(ForeignFileException.class);
    }

    @Test
    void aSetMovesWithItsFilesOrIsToldWhereTheyAre() throws IOException {
        create();
        Path moved = Files.createDirectory(temp.resolve("moved"));
        ParitySet set = ParitySet.in(Files.move(images.set, moved.resolve("parity")));
        assertThat(set.verify().findings())
                .extracting(ParityReport.Finding::state)
                .containsExactly(State.MISSING, State.MISSING);
        assertThat(set.withFilesIn(images.home).verify().findings()).isEmpty();
        Files.move(images.home, moved.resolve("images"));
        assertThat(set.verify().findings()).isEmpty();
    }

    @Test
    void aFileThatChangesWhileItIsCodedLeavesNoSet() throws IOException {
        AtomicLong seen = new AtomicLong();
        ParityBuilder builder = images.builder(4, 2).progress(bytes -> {
            if (seen.incrementAndGet() == 20) {
                assertThatCode(() -> Images.rotBlocks(first, 2)).doesNotThrowAnyException();
            }
        });
        assertThatThrownBy(() -> builder.create(images.paths()))
                .hasMessageContaining("first changed while it was being read");
        assertThat(images.set).isEmptyDirectory();
    }

    @Test
    void aFileThatIsEditedDuringItsRepairIsNotReplaced() throws IOException {
        ParitySet set = create();
        Images.rotBlocks(first, 2);
        AtomicLong seen = new AtomicLong();
        ParitySet racing = set.withProgress(bytes -> {
            if (seen.incrementAndGet() == 20) {
                assertThatCode(() -> Files.write(first, blocks("Z"), StandardOpenOption.APPEND))
                        .doesNotThrowAnyException();
            }
        });
        assertThatThrownBy(racing::repair).hasMessageContaining("first changed while it was being read");
        assertThat(first).hasSize(9 * BLOCK);
    }

    @Test
    void anEditToOneFileDuringARepairLeavesAllAlone() throws IOException {
        ParitySet set = create();
        Images.rotBlocks(first, 2);
        Images.rotBlocks(second, 9);
        byte[] damaged = Files.readAllBytes(first);
        AtomicLong seen = new AtomicLong();
        ParitySet racing = set.withProgress(bytes -> {
            if (seen.incrementAndGet() == 20) {
                assertThatCode(() -> Files.write(second, blocks("Z"), StandardOpenOption.APPEND))
                        .doesNotThrowAnyException();
            }
        });

        assertThatThrownBy(racing::repair).hasMessageContaining("changed while it was being read");
        assertThat(first).hasBinaryContent(damaged);
    }

    @Test
    void rollingBackALinkLeavesTheFileBehindItAlone() throws IOException {
        images.builder(1, 1).create(images.paths());
        Path other = Files.writeString(temp.resolve("other"), "not in the set");
        for (Path behind : List.of(second, other)) {
            Files.delete(first);
            Files.createSymbolicLink(first, behind);

            assertThat(ParitySet.in(images.set).repair(List.of(first), true).isWhole())
                    .isTrue();

            images.assertIntact();
            assertThat(other).hasContent("not in the set");
        }
    }

    @Test
    void aFileThatHasMovedBehindALinkIsRepairedThere() throws IOException {
        ParitySet set = create();
        Path moved = Files.move(first, temp.resolve("moved"));
        Files.createSymbolicLink(first, moved);
        Images.rotBlocks(moved, 2);

        assertThat(set.repair(List.of(first), false).isWhole()).isTrue();

        assertThat(first).isSymbolicLink();
        images.assertIntact();
    }

    @ParameterizedTest
    @ValueSource(strings = {"disk", ""})
    void twoFilesThatALinkHasMadeOneAreNotWrittenOverEachOther(String linked) throws IOException {
        Path one = images.add("one/disk", blocks("gh"));
        Path two = images.add("two/disk", blocks("ij"));
        Files.setLastModifiedTime(one, Files.getLastModifiedTime(two));
        images.builder(1, 1).create(images.paths());
        Path link = one.resolveSibling(linked);
        Files.move(link, temp.resolve("gone"));
        Files.createSymbolicLink(link, two.resolveSibling(linked));

        assertThatThrownBy(ParitySet.in(images.set)::repair).hasMessageContaining("are now one file");
        assertThat(two).hasBinaryContent(blocks("ij"));
    }

    @Test
    void anEditedFileIsNotDecodedInTheTempFolderForNothing() throws IOException {
        images.builder(1, 1).create(images.paths());
        Images.rotBlocks(first, 2);
        Files.writeString(second, "edited");
        Path scratch = temp.resolve("scratch");

        String usual = System.setProperty("java.io.tmpdir", scratch.toString());
        try {
            ParitySet.in(images.set).repair();
        } finally {
            System.setProperty("java.io.tmpdir", usual);
        }

        assertThat(first).hasBinaryContent(images.originals.get(first));
        assertThat(scratch).doesNotExist();
    }

    @Test
    void mistakesAreRefused() throws IOException {
        assertThatThrownBy(() -> images.builder(2, 1).create(List.of(images.home)))
                .hasMessageContaining("is a folder");
        assertThatThrownBy(() -> images.builder(2, 1).create(List.of(temp.resolve("typo"))))
                .isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> ParitySet.in(images.set).verify()).hasMessageContaining("there is no parity set");
        assertThatThrownBy(() -> ParitySet.in(first).verify()).hasMessageContaining("name the folder of a parity set");
        assertThatThrownBy(() -> images.builder(2, 0)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> images.builder(2, 1).surviveFiles(2)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> images.builder(2, 1).surviveFiles(1).window(2))
                .isInstanceOf(IllegalArgumentException.class);
        Path link = Files.createSymbolicLink(temp.resolve("link"), first);
        assertThat(images.builder(2, 1).create(List.of(first, link)).files()).isEqualTo(1);
        assertThatThrownBy(this::create).hasMessageContaining("has a parity set already");
        assertThatThrownBy(() -> ParitySet.in(images.set).repair(List.of(second), false))
                .hasMessageContaining("is not one of the files");
    }
}
