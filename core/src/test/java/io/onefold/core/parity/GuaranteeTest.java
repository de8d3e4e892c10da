package io.onefold.core.parity;

import static io.onefold.core.parity.Images.BLOCK;
import static io.onefold.core.parity.Images.blocks;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a set survives, tried in every way on small ones, and what that costs. */
class GuaranteeTest {
    private interface Loss {
        void happen() throws IOException;
    }

    @TempDir
    Path temp;

    private Images images;

    @BeforeEach
    void prepare() throws IOException {
        images = new Images(temp);
    }

    /** Copies within a sub-file, between sub-files and between files, zeros, and a short last block. */
    private void addTangledFiles() throws IOException {
        images.add("a", blocks("abacdb.ef"));
        images.add("b", Samples.join(blocks("fgg.ahij"), Samples.random(1, 100)));
        images.add("c", blocks("jbk.l"));
    }

    @ParameterizedTest
    @CsvSource({"3, 2, 1, 1000000", "3, 2, 4, 1000000", "2, 3, 2, 1000000", "3, 2, 4, 250", "1, 1, 4, 0"})
    void anyMOfTheSubFilesAndParityFilesMayBeLost(int k, int m, int window, int cacheBytes) throws IOException {
        addTangledFiles();
        images.builder(k, m).window(window).cacheBytes(cacheBytes).create(images.paths());
        List<Loss> losses = new ArrayList<>();
        for (Path file : images.paths()) {
            IntStream.range(0, k).forEach(subFile -> losses.add(() -> Images.rotSubFile(file, subFile, k)));
        }
        IntStream.range(0, m).forEach(i -> losses.add(() -> Files.delete(images.set.resolve("onefold.parity." + i))));
        loseEach(losses, m);
    }

    @ParameterizedTest
    @CsvSource({"6, 3, 1", "4, 2, 2", "3, 3, 3"})
    void theLayoutAcrossFilesSurvivesWholeFiles(int k, int m, int wholeFiles) throws IOException {
        addTangledFiles();
        images.add("deep/er/d", Samples.random(2, 40 * BLOCK + 1));
        images.add("empty", new byte[0]);
        ParityStats stats = images.builder(k, m).surviveFiles(wholeFiles).create(images.paths());
        assertThat(stats.wholeFilesSurvived()).isGreaterThanOrEqualTo(wholeFiles);
        loseEach(
                images.paths().stream()
                        .<Loss>map(file -> () -> Files.delete(file))
                        .toList(),
                wholeFiles);
    }

    private void loseEach(List<Loss> losses, int atOnce) throws IOException {
        for (int chosen = 0; chosen < 1 << losses.size(); chosen++) {
            if (Integer.bitCount(chosen) == atOnce) {
                for (int i : BitSet.valueOf(new long[] {chosen}).stream().toArray()) {
                    losses.get(i).happen();
                }
                images.assertRepairs("losses " + Integer.toBinaryString(chosen));
            }
        }
    }

    @Test
    void oneSubFileTooManyIsNamedAndChangesNothing() throws IOException {
        Path file = images.add("a", blocks("abcdef"));
        Path other = images.add("b", blocks("ghijkl"));
        assertThat(images.builder(3, 1).window(1).create(images.paths()).wholeFilesSurvived())
                .isZero();
        Images.rotBlocks(file, 0, 1, 3);
        Images.rotBlocks(other, 5);
        Files.delete(images.set.resolve("onefold.map.0"));
        Set<String> before = images.snapshot();

        ParityReport report = ParitySet.in(images.set).repair();

        assertThat(report.isWhole()).isFalse();
        assertThat(report.findings()).noneMatch(ParityReport.Finding::repaired);
        assertThat(report.findings().getFirst().bad())
                .containsExactly(new ParityReport.Range(0, 2 * BLOCK), new ParityReport.Range(3 * BLOCK, BLOCK));
        assertThat(report.findings().getFirst().lost())
                .containsExactly(new ParityReport.Range(BLOCK, BLOCK), new ParityReport.Range(3 * BLOCK, BLOCK));
        assertThat(images.snapshot()).isEqualTo(before);

        ParitySet.in(images.set).repair(List.of(other), false);
        assertThat(other).hasBinaryContent(blocks("ghijkl"));
    }

    @Test
    void moreFilesThanStayOpenAreRebuiltAtOnce() throws IOException {
        for (int i = 0; i < 100; i++) {
            images.add("f" + i, Samples.random(i, 2 * BLOCK + i));
        }
        images.builder(1, 1).create(images.paths());
        for (Path file : images.paths()) {
            Files.delete(file);
        }

        images.assertRepairs("all are gone");
    }

    @Test
    void aFileThatIsLeftAloneStillUnlocksAStripe() throws IOException {
        Path first = images.add("a", blocks("ab"));
        Path second = images.add("b", blocks("cd"));
        Path third = images.add("c", blocks("ae"));
        Path fourth = images.add("d", blocks("fg"));
        images.builder(2, 1).window(1).cacheBytes(0).create(images.paths());
        Files.delete(first);
        Images.rotBlocks(second, 0);
        Images.rotBlocks(third, 0);
        Images.rotBlocks(fourth, 1);

        ParitySet.in(images.set).repair(List.of(first, second), false);

        assertThat(first).hasBinaryContent(blocks("ab"));
        assertThat(second).hasBinaryContent(blocks("cd"));
        images.assertRepairs("the rest");
    }

    @Test
    void aSurvivingCopyStandsInForALostSource() throws IOException {
        Path first = images.add("a", blocks("abcd"));
        images.add("b", blocks("cba"));
        images.builder(4, 1).create(images.paths());
        Files.delete(first);
        images.assertRepairs("three of four blocks have a copy");
    }

    @Test
    void aBlockThatWasCodedTwiceUnlocksAnEarlierStripe() throws IOException {
        Path first = images.add("a", blocks("ab"));
        Path second = images.add("b", blocks("ca"));
        images.builder(2, 1).window(1).cacheBytes(0).create(images.paths());
        Files.delete(first);
        Images.rotBlocks(second, 1);
        images.assertRepairs("the second file's stripe gives a, and then the first one's gives b");
    }

    @ParameterizedTest
    @CsvSource({"1, 8", "2, 6"})
    void exchangeGroupsSubFilesOfLikeSize(int window, int stripes) throws IOException {
        images.add("a", blocks("abcd" + "a..e"));
        images.add("b", blocks("fghi" + "jkab"));
        ParityStats stats = images.builder(2, 1).window(window).create(images.paths());
        assertThat(stats.parityBytes()).isEqualTo(54 + stripes * (BLOCK + 4));
        assertThat(stats.redundantBlocks()).isEqualTo(5);
    }

    @Test
    void theCacheForgetsTheFingerprintThatWasUsedLeastRecently() throws IOException {
        images.add("a", blocks("abacab"));
        assertThat(images.builder(1, 1)
                        .cacheBytes(2 * 104)
                        .create(images.paths())
                        .redundantBlocks())
                .isEqualTo(2);
    }

    @Test
    void aMapOfUniqueBlocksStaysUnderItsShare() throws IOException {
        images.add("a", Samples.random(1, 4 << 20));
        ParityStats stats = ParitySet.builder(images.set, 6, 3).create(images.paths());
        assertThat(stats.mapBytes())
                .isEqualTo(Files.size(images.set.resolve("onefold.map.3")))
                .isLessThan(stats.inputBytes() * 6 / 1000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void seededFilesComeBack(long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        int k = random.nextInt(1, 12);
        int m = random.nextInt(1, 4);
        for (int i = seed == 1 ? 80 : random.nextInt(1, 7); i > 0; i--) {
            images.add(
                    "f" + i,
                    Samples.mixed(random.nextInt(5), random.nextInt(1 << random.nextInt(1, seed == 1 ? 14 : 22))));
        }
        images.builder(k, m).window(random.nextInt(1, 6)).create(images.paths());
        int subFile = random.nextInt(k);
        for (int i = 0; i < m; i++) {
            Images.rotSubFile(images.paths().get(random.nextInt(images.paths().size())), (subFile + i) % k, k);
        }
        images.assertRepairs("seed " + seed);
    }
}
