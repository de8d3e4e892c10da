package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodedStoreTest extends StoreTestBase {
    @BeforeEach
    void fill() throws IOException {
        useFolders("a", "b", "c");
        put(FIRST, "bucket/first", "--erasure", "2+1").succeeds();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "c"})
    void aLostFolderStaysBlankUntilARepairFillsIt(String name) throws IOException {
        String keys = generateKeys();
        Path lost = temp.resolve(name);
        Fixtures.wipe(lost);
        useFolders("c", "a", "b");
        hold();

        assertHolds("bucket/first", FIRST).exits(0, "warning", "1 of them lost");
        put(SECOND, "bucket/second").succeeds();
        onefold("gc").exits(0, "repairs are owed");
        assertThat(onefold("verify").exits(1, "").out())
                .contains(lost.toString())
                .doesNotContain("damaged: ");
        assertThat(onefold("stats").succeeds().out())
                .contains("2+1 over 3 folders", "would not survive", "repairs are owed");
        assertThat(lost).isEmptyDirectory();

        assertThat(onefold("repair").succeeds().out()).contains("the store is whole");
        assertThat(lost.resolve("credentials")).hasContent(keys);
        assertThat(Files.exists(lost.resolve("admin.json"))).isEqualTo(holder == Fixtures.Holder.SERVER);
        assertThat(protection().get("survivableFailures").asInt()).isEqualTo(1);
        onefold("verify").succeeds();

        release();
        Fixtures.wipe(temp.resolve("b"));
        assertHolds("bucket/first", FIRST);
        assertHolds("bucket/second", SECOND);
        assertThat(generateKeys()).isEqualTo(keys);
    }

    @Test
    void aFolderThatVanishesIsCountedAtOnceAndIsNotMadeAgain() throws IOException {
        hold();
        Files.move(folders.getFirst(), temp.resolve("unmounted"));

        assertThat(protection().get("lostFolders").asInt()).isEqualTo(1);
        assertThat(protection().get("survivableFailures").asInt()).isZero();
        assertHolds("bucket/first", FIRST);
        release();
        assertThat(folders.getFirst()).doesNotExist();
    }

    @Test
    void repairMendsAFlippedByte() throws IOException {
        Fixtures.flipMiddleByte(Fixtures.largestPack(folders.get(1)));
        hold();

        assertThat(onefold("verify", "--json").exits(1, "").json().get("affected"))
                .isEmpty();
        assertThat(onefold("repair", "--json")
                        .succeeds()
                        .json()
                        .get("repairedCount")
                        .asInt())
                .isEqualTo(1);
        onefold("verify").succeeds();
    }

    @Test
    void getWarnsOfDamageThatItReadAround() throws IOException {
        Map<Path, byte[]> sound = new HashMap<>();
        for (Path folder : folders) {
            sound.put(Fixtures.largestPack(folder), Files.readAllBytes(Fixtures.largestPack(folder)));
        }
        int warnings = 0;
        for (Path fragment : sound.keySet()) {
            Fixtures.flipMiddleByte(fragment);
            hold();
            warnings += assertHolds("bucket/first", FIRST).err().contains("reading met damage") ? 1 : 0;
            release();
            Files.write(fragment, sound.get(fragment));
        }

        assertThat(warnings).as("a read needs two of the three fragments").isEqualTo(2);
    }

    @Test
    void repairFailsWhileAFolderIsLeftOut() throws IOException {
        useFolders("a", "b");
        hold();

        assertThat(onefold("repair").exits(1, "").out()).contains("was not given");
    }

    @Test
    void theCodeCannotChange() throws IOException {
        hold();

        put(SECOND, "bucket/second", "--erasure=1+2").exits(1, "was made with 2+1");
        put(SECOND, "bucket/second", "--erasure=2+1").succeeds();
    }

    @Test
    void noFolderOfTheStoreIsASourceOrATarget() throws IOException {
        hold();

        onefold("get", "bucket/first", temp.resolve("c/file")).exits(2, "inside the store's own folder");
        assertThat(onefold("put", temp, "bucket/all/", "--json")
                        .succeeds()
                        .json()
                        .get("skipped")
                        .asInt())
                .isEqualTo(3);
    }

    private String generateKeys() throws IOException {
        try (Node node = Node.builder(folders)
                .listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT)
                .start()) {
            return Files.readString(node.credentialsFile().orElseThrow());
        }
    }
}
