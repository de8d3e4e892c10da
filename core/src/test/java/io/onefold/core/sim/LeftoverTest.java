package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Chunking;
import io.onefold.core.Onefold;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What failed writes and removals leave in a folder must not weaken a store that has been repaired. */
class LeftoverTest {
    private static final byte[] DATA = random(1, 30 * KIB);

    private static Onefold open(Machine machine, int data, int parity) throws IOException {
        return machine.open(new Wishes(true, Chunking.fixed(4 * KIB), new Erasure(data, parity), null), 128 * KIB);
    }

    private static void failOnceOnAFragment(Machine machine, MemoryDevice device, Step.Kind kind, IOException failure) {
        AtomicBoolean failed = new AtomicBoolean();
        machine.beforeEachChange(step -> {
            if (step.device().equals(device)
                    && step.kind() == kind
                    && step.name().startsWith("incoming/")
                    && !failed.getAndSet(true)) {
                throw failure;
            }
        });
    }

    @ParameterizedTest(name = "repaired before the kill: {0}")
    @ValueSource(booleans = {false, true})
    void aFragmentWhoseSyncFailedIsNotTakenForDurable(boolean repaired) throws IOException {
        Machine machine = new Machine(4);
        Machine killed;
        try (Onefold store = open(machine, 2, 2)) {
            failOnceOnAFragment(machine, machine.device(3), Step.Kind.SYNC, new IOException("Input/output error"));
            put(store, "name", DATA);
            assertThat(store.protection().lostFolders()).isEqualTo(1);
            if (repaired) {
                store.maintenance().repair();
            }
            killed = machine.afterKill(new Random(0));
        }
        try (Onefold store = open(killed, 2, 2)) {
            store.maintenance().repair();
        }
        Machine cut = killed.afterPowerCut(new Random(0));
        cut.device(0).unplug(new Random(0));
        cut.device(1).unplug(new Random(0));
        try (Onefold store = open(cut, 2, 2)) {
            assertSame(get(store, "name"), DATA);
        }
    }

    @Test
    void aRepairRemovesAPackThatWasOnlyPartlyPublished() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 2, 1)) {
            failOnceOnAFragment(machine, machine.device(2), Step.Kind.RENAME, new StoreFullException("full"));
            assertThatThrownBy(() -> put(store, "name", DATA)).isInstanceOf(StoreFullException.class);
            assertThat(machine.device(0).files("packs")).hasSize(1);
            machine.device(2).replaceWithBlank();
            store.maintenance().repair();
        }
        machine.device(1).unplug(new Random(0));
        try (Onefold store = open(machine, 2, 1)) {
            assertThat(store.maintenance().verify().problems()).containsExactly("/disk1 is missing or empty");
        }
    }

    @Test
    void aRemnantThatIsTakenInDoesNotRestOnOneFolder() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 1, 2)) {
            put(store, "name", DATA);
        }
        Consumer<MemoryDevice> copy = machine.device(1).backUp(new Random(0));
        machine.device(0).unplug(new Random(0));
        try (Onefold store = open(machine, 1, 2)) {
            store.delete("name");
            store.maintenance().collect();
        }
        copy.accept(machine.device(1));
        open(machine, 1, 2).close();
        machine.device(1).files("packs").forEach(file -> machine.device(1).flipBit(file.getKey(), 2));
        machine.devices().forEach(MemoryDevice::deleteIndex);

        try (Onefold store = open(machine, 1, 2)) {
            put(store, "other", DATA);
            assertThat(store.list("", "", 10)).containsExactly("other");
        }
    }

    @Test
    void aDamagedRemnantIsNotTakenInWhenItsNoticeIsInDoubt() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 1, 2)) {
            put(store, "name", DATA);
        }
        MemoryDevice away = machine.device(2);
        away.flipBit(
                away.files("packs").stream()
                        .max(Map.Entry.comparingByValue())
                        .orElseThrow()
                        .getKey(),
                5 * KIB);
        away.unplug(new Random(0));
        try (Onefold store = open(machine, 1, 2)) {
            store.delete("name");
            assertThat(store.maintenance().collect().freedBytes()).isGreaterThan(DATA.length);
        }
        away.plugIn();
        machine.device(0).replaceWithBlank();
        try (Onefold store = open(machine, 1, 2)) {
            store.maintenance().repair();
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }
}
