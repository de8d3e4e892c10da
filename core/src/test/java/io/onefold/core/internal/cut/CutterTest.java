package io.onefold.core.internal.cut;

import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.onefold.core.Archives;
import io.onefold.core.Samples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CutterTest {
    private static List<Archives.Span> blocks(byte[] stream, int shift) {
        return Cuts.checked(stream, 1).stream()
                .filter(cut -> !cut.literal())
                .map(cut -> new Archives.Span(cut.start() + shift, cut.end() + shift))
                .toList();
    }

    /** The blocks that the members would have as files of their own, from {@code first} on. */
    private static List<Archives.Span> blocksAlone(Archives.Archive archive, int first) {
        return archive.members().stream()
                .filter(member -> member.start() >= first)
                .flatMap(member ->
                        blocks(Arrays.copyOfRange(archive.bytes(), member.start(), member.end()), member.start())
                                .stream())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void membersAreCutAsTheyWouldBeAloneAndAllElseIsLiteral(Archives.Dialect dialect) {
        Archives.Archive archive = Archives.tar(
                dialect, 1_700_000_000, Archives.members(dialect.name().hashCode(), 60));
        List<Archives.Span> expected = new ArrayList<>(blocksAlone(archive, 0));
        expected.add(new Archives.Span(archive.bytes().length - 2 * Archives.BLOCK, archive.bytes().length));
        assertThat(blocks(archive.bytes(), 0)).hasSizeGreaterThan(25).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void aPartThatStartsAnywhereIsInStepFromTheNextHeader(Archives.Dialect dialect) {
        Archives.Archive archive = Archives.tar(dialect, 1_700_000_000, Archives.members(2, 40));
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < 20; round++) {
            int start = archive.members().get(random.nextInt(1, 30)).start() + random.nextInt(-600, 600);
            byte[] part = Arrays.copyOfRange(archive.bytes(), start, archive.bytes().length);
            assertThat(blocks(part, start))
                    .as("from %d", start)
                    .containsSequence(blocksAlone(archive, start + 3 * Archives.BLOCK));
        }
    }

    @Test
    void anArchiveInsideAnotherIsCutAtItsOwnMembers() {
        Archives.Archive inner = Archives.tar(Archives.Dialect.USTAR, 1, Archives.members(4, 30));
        Archives.Archive outer = Archives.tar(
                Archives.Dialect.PAX, 2, List.of(random(5, 70_001), Samples.join(text(6, 777), inner.bytes())));
        assertThat(blocks(outer.bytes(), -777 - outer.members().getLast().start()))
                .containsSequence(blocksAlone(inner, 0));
    }

    @ParameterizedTest
    @EnumSource
    void aHeaderIsFoundAtEveryAlignment(Archives.Dialect dialect) {
        Archives.Archive archive = Archives.tar(dialect, 0, List.of(random(1, 3000)));
        for (int junk = 1000; junk < 1040; junk++) {
            assertThat(blocks(Samples.join(text(2, junk), archive.bytes()), -junk))
                    .startsWith(new Archives.Span(-junk, 0), archive.members().getFirst());
        }
    }

    @Test
    void aHeaderWithAWrongChecksumIsContent() {
        byte[] bytes = Archives.tar(Archives.Dialect.USTAR, 1, List.of(random(1, 5000)))
                .bytes();
        bytes[3]++;
        bytes[Archives.BLOCK + 3]++;
        assertThat(blocks(bytes, 0)).containsExactly(new Archives.Span(0, bytes.length));
    }

    @Test
    void mutatedArchivesAreCoveredWhereverTheBuffersEnd() {
        for (int seed = 0; seed < 150; seed++) {
            Archives.Dialect dialect = List.of(Archives.Dialect.values()).get(seed % Archives.Dialect.values().length);
            byte[] stream = Archives.mutated(Archives.tar(dialect, seed, Archives.members(seed, 25)), seed);
            long bufferSeed = seed;
            assertThatCode(() -> Cuts.checked(stream, bufferSeed))
                    .as("seed %d", seed)
                    .doesNotThrowAnyException();
        }
    }
}
