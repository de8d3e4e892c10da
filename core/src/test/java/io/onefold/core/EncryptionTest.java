package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.scan.Scanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptionTest {
    private static final String KEY = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

    @TempDir
    Path directory;

    private Secret keyFile(String contents) throws IOException {
        return Secret.keyFile(Files.writeString(directory.resolve("key"), contents));
    }

    private Onefold openWith(Secret secret) throws IOException {
        return Onefold.builder(directory.resolve("store")).encryption(secret).open();
    }

    private static String everyByteIn(Path folder) throws IOException {
        StringBuilder all = new StringBuilder();
        for (Path file : files(folder)) {
            all.append(file.getFileName()).append(latin(Files.readAllBytes(file)));
        }
        return all.toString();
    }

    private static String latin(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    @ParameterizedTest(name = "encrypted: {0}")
    @ValueSource(booleans = {true, false})
    void noNameContentChecksumOrPlainFingerprintIsInTheFiles(boolean encrypted) throws IOException {
        byte[] small = random(1, 5000);
        byte[] large = random(2, 2 * MIB);
        PlainBlock block = PlainBlock.data(Bytes.of(small));
        Address address =
                new CpuFingerprints(Keyring.NONE).fingerprint(List.of(block)).getFirst();
        long feature = new Sketcher(Scanner.fastest(), Keyring.NONE)
                .sketch(BlockInfo.whole(address, block), block.body())
                .getFirst();
        List<String> secrets = List.of(
                "payroll",
                latin(Arrays.copyOf(small, 12)),
                latin(Arrays.copyOfRange(large, MIB, MIB + 12)),
                latin(address.toBytes()),
                latin(new ByteSink()
                        .varint(small.length)
                        .i32(block.body().crc32c())
                        .toArray()),
                latin(new ByteSink().fixed(feature, 6).toArray()));
        Path folder = directory.resolve("store");
        String whileOpen;
        try (Onefold store = encrypted ? openWith(keyFile(KEY)) : open(folder)) {
            put(store, "payroll/small", small);
            put(store, "payroll/large", large);
            whileOpen = everyByteIn(folder);
        }
        for (String files : List.of(whileOpen, everyByteIn(folder))) {
            assertThat(secrets.stream().map(files::contains)).containsOnly(!encrypted);
        }
    }

    @Test
    void itDeduplicatesListsCollectsAndRebuildsAsAnyStore() throws IOException {
        byte[] data = mixed(1, 4 * MIB);
        try (Onefold store = openWith(keyFile(KEY))) {
            put(store, "b/first", data);
            long first = store.stats().storedBytes();
            put(store, "b/second", edited(data, 1, 20_000));
            assertThat(store.stats().storedBytes()).isLessThan(first + 300 * KIB);
            for (String name : List.of("c", "b/é", "a", "b/z")) {
                put(store, name, text(1, 10));
            }
            store.delete("b/first");
            store.maintenance().collect();
        }
        deleteIndex(directory.resolve("store"));
        try (Onefold store = openWith(keyFile(KEY))) {
            assertThat(store.list("b/", "", 10)).containsExactly("b/second", "b/z", "b/é");
            assertThat(store.list("", "a", 2)).containsExactly("b/second", "b/z");
            assertSame(get(store, "b/second"), edited(data, 1, 20_000));
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertThat(store.protection().isEncrypted()).isTrue();
        }
    }

    @Test
    void aWrongMissingOrNeedlessSecretIsItsOwnError() throws IOException {
        openWith(keyFile(KEY)).close();
        assertThatThrownBy(() -> openWith(keyFile(KEY.replace('9', '8'))))
                .isInstanceOf(WrongKeyException.class)
                .hasMessageContaining("wrong key file");
        assertThatThrownBy(() -> openWith(Secret.passphrase(KEY)))
                .isInstanceOf(WrongKeyException.class)
                .hasMessageContaining("give its key file");
        assertThatThrownBy(() -> open(directory.resolve("store"))).isInstanceOf(WrongKeyException.class);
        assertThatThrownBy(() -> keyFile("hunter2\n")).hasMessageContaining("is no key file");
        open(directory.resolve("plain")).close();
        assertThatThrownBy(() -> Onefold.builder(directory.resolve("plain"))
                        .encryption(keyFile(KEY))
                        .open())
                .isInstanceOf(WrongKeyException.class)
                .hasMessageContaining("not encrypted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n", "%s\r\n", "\uFEFF%s\r\n\r\n", "  %s "})
    void aKeyFileOpensTheStoreHoweverAnEditorSavedIt(String form) throws IOException {
        openWith(keyFile(KEY)).close();
        try (Onefold store = openWith(keyFile(form.replace("%s", KEY)))) {
            assertThat(store.protection().isEncrypted()).isTrue();
        }
    }

    @Test
    void changingTheSecretRewritesNoData() throws IOException {
        try (Onefold store = openWith(keyFile(KEY))) {
            put(store, "name", text(1, 2 * MIB));
        }
        String packs = everyByteIn(directory.resolve("store/packs"));
        try (Onefold store = openWith(keyFile(KEY))) {
            store.maintenance().changeSecret(Secret.passphrase("caf\u00E9 noir"));
        }
        assertThatThrownBy(() -> openWith(keyFile(KEY))).isInstanceOf(WrongKeyException.class);
        try (Onefold store = openWith(Secret.passphrase("cafe\u0301 noir"))) {
            assertSame(get(store, "name"), text(1, 2 * MIB));
        }
        assertThat(everyByteIn(directory.resolve("store/packs")).equals(packs)).isTrue();
    }

    @Test
    void aSealedPieceOpensOnlyUnchangedUnderItsOwnLabelAndSalt() throws IOException {
        Keyring keys = Keyring.generate(new Random(1));
        Id file = Id.random(new Random(2));
        Bytes salt = keys.newSalt();
        Seal seal = keys.fileSeal(file, salt);
        Bytes closed = seal.close(Seal.label(1), Bytes.of(text(1, 100)));
        assertThat(salt.length()).isEqualTo(32);
        assertThat(seal.open(Seal.label(1), closed).toArray()).isEqualTo(text(1, 100));
        assertThat(seal.close(Seal.label(1), Bytes.of(text(1, 100))).toArray()).isNotEqualTo(closed.toArray());
        assertThatThrownBy(() -> seal.open(Seal.label(2), closed)).isInstanceOf(CorruptDataException.class);
        assertThatThrownBy(() -> keys.fileSeal(file, keys.newSalt()).open(Seal.label(1), closed))
                .isInstanceOf(CorruptDataException.class);
        for (int at = 0; at < closed.length(); at++) {
            byte[] changed = closed.toArray();
            changed[at] ^= 1;
            assertThatThrownBy(() -> seal.open(Seal.label(1), Bytes.of(changed)))
                    .isInstanceOf(CorruptDataException.class);
        }
    }
}
