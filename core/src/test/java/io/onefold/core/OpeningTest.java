package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest {
    @TempDir
    Path directory;

    @Test
    void aSecondOpenerIsToldWhoHoldsTheStore() throws IOException {
        try (Onefold first = open(directory)) {
            assertThatThrownBy(() -> open(directory.resolve(".")))
                    .isInstanceOf(StoreLockedException.class)
                    .hasMessageContaining(Long.toString(ProcessHandle.current().pid()));
            put(first, "still", new byte[1]);
        }
        open(directory).close();
    }

    @Test
    void aStoreIsMadeOnlyInAnEmptyFolderAndOnlyIfAllowed() throws IOException {
        Path missing = directory.resolve("a/b");
        assertThatThrownBy(() -> Onefold.builder(missing).createIfMissing(false).open())
                .isInstanceOf(NoSuchStoreException.class);
        assertThat(directory).isEmptyDirectory();

        Path photo = Files.writeString(directory.resolve("photo.jpg"), "mine");
        assertThatThrownBy(() -> open(directory))
                .isInstanceOf(NoSuchStoreException.class)
                .hasMessageContaining("other files");
        assertThatThrownBy(() -> open(photo))
                .isInstanceOf(NoSuchStoreException.class)
                .hasMessageContaining("is a file");
        assertThat(files(directory)).containsExactly(photo);

        Files.createDirectories(missing.resolve("lost+found"));
        open(missing).close();
    }

    @Test
    void theChunkingIsRemembered() throws IOException {
        Onefold.builder(directory).chunking(Chunking.fixed(4 * KIB)).open().close();
        assertThatThrownBy(() -> Onefold.builder(directory)
                        .chunking(Chunking.contentDefined())
                        .open())
                .hasMessageContaining("fixed blocks of 4096");
        try (Onefold store = open(directory)) {
            byte[] page = random(1, 4 * KIB);
            put(store, "pages", join(page, random(2, 4 * KIB), page, page));
            assertThat(store.stats().uniqueBytes()).isBetween(8L * KIB, 9L * KIB);
        }
    }

    @Test
    void theLargestFixedBlocksWorkInTheLeastMemory() throws IOException {
        try (Onefold store = Onefold.builder(directory)
                .chunking(Chunking.fixed(MIB))
                .memoryBytes(8 * MIB)
                .open()) {
            put(store, "image", mixed(1, 9 * MIB + 5));
            assertSame(get(store, "image"), mixed(1, 9 * MIB + 5));
        }
    }

    @Test
    void damagedTooNewAndForeignAreThreeErrors() throws IOException {
        Path store = directory.resolve("store");
        open(store).close();
        Path descriptor = store.resolve("onefold.store");
        byte[] original = Files.readAllBytes(descriptor);
        for (int position : new int[] {70, original.length / 2 + 70}) {
            flipBit(descriptor, position);
            open(store).close();
            assertThat(descriptor).hasBinaryContent(original);
        }
        for (int position = 0; position < 200; position++) {
            flipBit(descriptor, position);
            flipBit(descriptor, original.length / 2 + position);
            assertThatThrownBy(() -> open(store)).isInstanceOf(CorruptDataException.class);
            Files.write(descriptor, original);
        }
        for (int versionOrFeature : new int[] {9, 17}) {
            byte[] newer = original.clone();
            newer[versionOrFeature] = 64;
            ByteBuffer.wrap(newer).putInt(50, new Bytes(newer, 0, 50).crc32c());
            ByteBuffer.wrap(newer).putInt(4092, new Bytes(newer, 0, 4092).crc32c());
            Files.write(descriptor, newer);
            assertThatThrownBy(() -> open(store)).isInstanceOf(FormatTooNewException.class);
        }
        Files.write(descriptor, original);

        Path other = directory.resolve("other");
        try (Onefold another = open(other)) {
            put(another, "name", new byte[1]);
        }
        Path pack = files(other.resolve("packs")).getFirst();
        Path stray = store.resolve(other.relativize(pack));
        Files.createDirectories(stray.getParent());
        Files.copy(pack, stray);
        assertThatThrownBy(() -> open(store))
                .isInstanceOf(ForeignFileException.class)
                .hasMessageContaining(stray.toString());
        Files.delete(stray);
        open(store).close();
    }

    @Test
    void packsWithoutTheirDescriptorAreNeverTakenForANewStore() throws IOException {
        open(directory).close();
        Files.delete(directory.resolve("onefold.store"));
        assertThatThrownBy(() -> open(directory)).isInstanceOf(CorruptDataException.class);
    }

    @Test
    void anOldCopyOfTheIndexCatchesUp() throws IOException {
        Path store = directory.resolve("store");
        try (Onefold first = open(store)) {
            put(first, "kept", text(1, 2 * MIB));
            put(first, "deleted", text(2, KIB));
        }
        Files.move(store.resolve("index"), directory.resolve("old"));
        try (Onefold second = open(store)) {
            put(second, "kept", text(3, 2 * MIB));
            second.delete("deleted");
        }
        deleteIndex(store);
        Files.move(directory.resolve("old"), store.resolve("index"));
        try (Onefold third = open(store)) {
            assertThat(third.list("", "", 10)).containsExactly("kept");
            assertSame(get(third, "kept"), text(3, 2 * MIB));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", "MANIFEST", "CURRENT"})
    void aDamagedIndexIsRebuilt(String kindOfFile) throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "name", text(1, 2 * MIB));
        }
        for (Path file : files(directory.resolve("index"))) {
            if (file.getFileName().toString().contains(kindOfFile)) {
                Files.write(file, random(2, (int) Files.size(file)));
            }
        }
        try (Onefold store = open(directory)) {
            assertSame(get(store, "name"), text(1, 2 * MIB));
        }
    }
}
