package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Chunking;
import io.onefold.core.Onefold;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A single folder that is put back from a copy counts as lost or does no harm, whenever the copy was taken. */
class RestoredFolderTest {
    private static final byte[] KEPT = random(1, 9 * KIB);

    private static Onefold open(Machine machine) throws IOException {
        return machine.open(new Wishes(true, Chunking.fixed(4 * KIB), new Erasure(2, 1), null), 128 * KIB);
    }

    private static Machine withGarbage() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine)) {
            put(store, "kept", KEPT);
            put(store, "deleted", random(2, 30 * KIB));
        }
        try (Onefold store = open(machine)) {
            store.delete("deleted");
        }
        return machine;
    }

    private static void collect(Machine machine) throws IOException {
        try (Onefold store = open(machine)) {
            store.maintenance().collect();
        }
    }

    private static void assertUnharmedBy(Consumer<MemoryDevice> copy, int folder, Machine closed) throws IOException {
        Machine machine = closed.afterKill(new Random(0));
        copy.accept(machine.device(folder));
        try (Onefold store = open(machine)) {
            put(store, "new", new byte[1]);
            assertThat(store.list("", "", 10)).containsExactly("kept", "new");
            assertSame(get(store, "kept"), KEPT);
            assertThat(store.maintenance().verify().isReadable()).isTrue();
        }
    }

    @ParameterizedTest(name = "folder {0}")
    @ValueSource(ints = {0, 2})
    void aCopyFromAfterACollectionWasKilled(int folder) throws IOException {
        Machine machine = withGarbage();
        List<Machine> killed = new CopyOnWriteArrayList<>();
        machine.beforeEachChange(step -> killed.add(machine.afterKill(new Random(0))));
        collect(machine);
        assertThat(killed).isNotEmpty();
        Random random = new Random(1);
        for (Machine image : killed) {
            Consumer<MemoryDevice> copy = image.device(folder).backUp(random);
            // The copy may have a descriptor that the folder itself then loses.
            Machine later = image.afterPowerCut(random);
            collect(later);
            assertUnharmedBy(copy, folder, later);
        }
    }

    @ParameterizedTest(name = "folder {0}")
    @ValueSource(ints = {0, 2})
    void aSnapshotFromDuringACollection(int folder) throws IOException {
        Machine machine = withGarbage();
        List<Consumer<MemoryDevice>> copies = new CopyOnWriteArrayList<>();
        machine.beforeEachChange(step -> copies.add(machine.device(folder).backUp(new Random(copies.size()))));
        collect(machine);
        assertThat(copies).isNotEmpty();
        for (Consumer<MemoryDevice> copy : copies) {
            assertUnharmedBy(copy, folder, machine);
        }
    }
}
