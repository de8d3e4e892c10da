package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Blob;
import io.onefold.core.Chunking;
import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.core.StoreFullException;
import io.onefold.core.Stores;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Disks that fail, fill up and vanish under a running store. */
class FailingDiskTest {

    /** Null bytes delete. */
    private record Write(String name, ByteBuffer bytes) {
        Write(String name, byte[] bytes) {
            this(name, ByteBuffer.wrap(bytes));
        }
    }

    /** Small commits that fill and seal a segment, a pack, a near copy, an overwrite and a deletion. */
    private static final List<Write> WRITES = List.of(
            new Write("a", text(1, 300)),
            new Write("b", random(2, 9 * KIB)),
            new Write("c", text(3, 24 * KIB)),
            new Write("a", edited(text(3, 24 * KIB), 4, 3000)),
            new Write("d", random(5, 9 * KIB)),
            new Write("b", (ByteBuffer) null),
            new Write("e", random(2, 9 * KIB)));

    private static void apply(Onefold store, Write write) throws IOException {
        if (write.bytes() == null) {
            store.delete(write.name());
        } else {
            put(store, write.name(), write.bytes().array());
        }
    }

    private static Map<String, ByteBuffer> stateAfter(List<Write> writes) {
        Map<String, ByteBuffer> state = new HashMap<>();
        writes.forEach(write -> state.compute(write.name(), (name, old) -> write.bytes()));
        return state;
    }

    private static Map<String, ByteBuffer> stateOf(Onefold store) throws IOException {
        Map<String, ByteBuffer> state = new HashMap<>();
        for (String name : store.list("", "", 100)) {
            state.put(name, ByteBuffer.wrap(get(store, name)));
        }
        return state;
    }

    @ParameterizedTest(name = "{0} in a row")
    @ValueSource(ints = {1, 3})
    void aFailingDiskFailsOnlyTheWritesThatMeetIt(int failuresInARow) throws IOException {
        int failedWrites = 0;
        for (int firstFailure = 0; ; firstFailure += failuresInARow) {
            Machine machine = new Machine(1);
            AtomicInteger untilFailure = new AtomicInteger(firstFailure);
            List<Write> acknowledged = new ArrayList<>();
            try (Onefold store = open(machine, 1, 0)) {
                machine.beforeEachChange(step -> {
                    int left = step.kind() == Step.Kind.INDEX_WRITE ? 1 : untilFailure.getAndDecrement();
                    if (left <= 0 && left > -failuresInARow) {
                        throw new StoreFullException("full at " + step);
                    }
                });
                for (Write write : WRITES) {
                    try {
                        apply(store, write);
                        acknowledged.add(write);
                    } catch (StoreFullException e) {
                        failedWrites++;
                    }
                }
                assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(WRITES.size() - failuresInARow);
                assertThat(stateOf(store)).as("failure %d", firstFailure).isEqualTo(stateAfter(acknowledged));
                if (acknowledged.size() < WRITES.size()) {
                    untilFailure.set(-failuresInARow);
                    acknowledged.add(new Write("afterwards", text(3, 24 * KIB)));
                    apply(store, acknowledged.getLast());
                }
            }
            try (Onefold store = machine.afterPowerCut(new Random(firstFailure)).open()) {
                assertThat(stateOf(store)).as("failure %d", firstFailure).isEqualTo(stateAfter(acknowledged));
            }
            if (untilFailure.get() > 0) {
                break;
            }
        }
        assertThat(failedWrites).isGreaterThan(15);
    }

    @Test
    void aNearlyFullDiskRefusesDataButStillDeletes() throws IOException {
        Machine machine = new Machine(1);
        try (Onefold store = machine.open()) {
            put(store, "old", random(1, 2 * MIB));
            machine.device(0).leaveFree(10 * MIB);
            assertThatThrownBy(() -> put(store, "old", random(2, 2 * MIB))).isInstanceOf(StoreFullException.class);
            assertThatThrownBy(() -> put(store, "old", random(2, 2 * KIB))).isInstanceOf(StoreFullException.class);
            assertSame(get(store, "old"), random(1, 2 * MIB));
            assertThat(store.delete("old")).isTrue();
        }
    }

    @Test
    void aNearlyFullDiskRefusesBlobsMadeFromOthers() throws IOException {
        Machine machine = new Machine(1);
        try (Onefold store = machine.open();
                Session session = store.session()) {
            Blob blob = Stores.write(session, random(1, 200 * KIB));
            machine.device(0).leaveFree(10 * MIB);
            assertThatThrownBy(() -> session.slice(blob, 1, 100 * KIB)).isInstanceOf(StoreFullException.class);
            assertThatThrownBy(() -> session.concat(List.of(blob, blob))).isInstanceOf(StoreFullException.class);
        }
    }

    @Test
    void aSegmentThatCannotBeSealedIsStillRead() throws IOException {
        Machine machine = new Machine(1);
        Machine cut;
        try (Onefold store = machine.open()) {
            put(store, "name", text(1, 5000));
            cut = machine.afterPowerCut(new Random(0));
        }
        cut.device(0).leaveFree(0);
        try (Onefold store = cut.open()) {
            assertSame(get(store, "name"), text(1, 5000));
        }
        assertThat(cut.device(0).files("segments")).hasSize(1);
        cut.device(0).makeRoom();
        try (Onefold store = cut.open()) {
            assertSame(get(store, "name"), text(1, 5000));
        }
        assertThat(cut.device(0).files("segments")).isEmpty();
    }

    private static Onefold open(Machine machine, int data, int parity) throws IOException {
        return machine.open(new Wishes(true, Chunking.fixed(4 * KIB), new Erasure(data, parity), null), 128 * KIB);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void eitherMirrorOfTwoMayVanishUnderARunningStore(int lost) throws IOException {
        Machine machine = new Machine(2);
        try (Onefold store = open(machine, 1, 1)) {
            put(store, "name", random(1, 100 * KIB));
            machine.device(lost).unplug(new Random(0));
            assertSame(get(store, "name"), random(1, 100 * KIB));
            assertThatThrownBy(() -> put(store, "other", new byte[1])).hasMessageContaining("read-only");
        }
    }

    @Test
    void aMirrorThatDroppedOutForAMomentDoesNotStopReads() throws IOException {
        Machine machine = new Machine(2);
        try (Onefold store = open(machine, 1, 1)) {
            put(store, "name", random(1, 100 * KIB));
            machine.device(0).unplug(new Random(0));
            machine.device(0).plugIn();
            assertSame(get(store, "name"), random(1, 100 * KIB));
        }
    }

    @Test
    void aFolderThatVanishesInTheMiddleOfARemovalBringsNoRemnantsBack() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 2, 1)) {
            put(store, "name", random(1, 30 * KIB));
            store.maintenance().collect();
            store.delete("name");
        }
        try (Onefold store = open(machine, 2, 1)) {
            machine.beforeEachChange(step -> {
                if (step.kind() == Step.Kind.DELETE
                        && step.name().startsWith("packs/")
                        && step.device().equals(machine.device(2))) {
                    step.device().unplug(new Random(0));
                }
            });
            assertThatThrownBy(() -> store.maintenance().collect()).hasMessageContaining("a folder failed");
        }
        machine.beforeEachStep(Step.Hook.NONE);
        machine.device(2).plugIn();
        try (Onefold store = open(machine, 2, 1)) {
            assertThat(store.protection().isWritable()).isTrue();
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }

    @Test
    void aNoticeThatOnlyOneFolderOfThreeTookDeletesNothing() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 1, 2)) {
            put(store, "name", random(1, 30 * KIB));
            store.delete("name");
        }
        List<Map.Entry<String, Integer>> packs = machine.device(0).files("packs");
        try (Onefold store = open(machine, 1, 2)) {
            machine.beforeEachChange(step -> {
                if (step.name().startsWith("removed/") && !step.device().equals(machine.device(0))) {
                    step.device().unplug(new Random(0));
                }
            });
            assertThatThrownBy(() -> store.maintenance().collect()).hasMessageContaining("only 1 of its 3");
        }
        assertThat(machine.device(0).files("packs")).containsAll(packs);
    }

    @Test
    void aCopyOfAFolderFromBeforeADegradedCollectionCountsAsLost() throws IOException {
        Machine machine = new Machine(3);
        try (Onefold store = open(machine, 2, 1)) {
            put(store, "name", random(1, 30 * KIB));
        }
        Consumer<MemoryDevice> copy = machine.device(1).backUp(new Random(0));
        machine.device(2).unplug(new Random(0));
        try (Onefold store = open(machine, 2, 1)) {
            store.delete("name");
            assertThat(store.maintenance().collect().freedBytes()).isPositive();
        }
        machine.device(2).plugIn();
        open(machine, 2, 1).close();
        copy.accept(machine.device(1));
        try (Onefold store = open(machine, 2, 1)) {
            assertThat(store.protection().lostFolders()).isEqualTo(1);
            assertThat(store.protection().isWritable()).isTrue();
        }
    }

    @Test
    void theFolderThatTakesOverTheIndexMayFailToo() throws IOException {
        Machine machine = new Machine(6);
        try (Onefold store = open(machine, 4, 2)) {
            put(store, "name", random(1, 100 * KIB));
            machine.device(0).unplug(new Random(0));
            machine.beforeEachStep(step -> {
                if (step.kind() == Step.Kind.INDEX_READ && step.device().equals(machine.device(1))) {
                    step.device().unplug(new Random(0));
                }
            });
            assertSame(get(store, "name"), random(1, 100 * KIB));
            assertThat(store.protection().lostFolders()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fullDisksCanBeReadWhateverACrashLeftToDo(boolean degraded) throws IOException {
        Machine machine = new Machine(3);
        Random random = new Random(1);
        List<Machine> images = new CopyOnWriteArrayList<>();
        try (Onefold store = open(machine, 2, 1)) {
            put(store, "old", random(1, 30 * KIB));
            machine.beforeEachChange(step -> images.add(machine.afterKill(new Random(images.size()))));
            put(store, "new", random(2, 30 * KIB));
            store.maintenance().collect();
        }
        for (Machine image : images) {
            image.devices().forEach(device -> device.leaveFree(0));
            if (degraded) {
                image.device(2).unplug(random);
            }
            try (Onefold store = open(image, 2, 1)) {
                assertSame(get(store, "old"), random(1, 30 * KIB));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aDeletionThatAKillLeftUnsyncedCannotReviveAName(int folders) throws IOException {
        Machine machine = new Machine(folders);
        Random random = new Random(1);
        List<Machine> killed = new CopyOnWriteArrayList<>();
        try (Onefold store = open(machine, 1, folders / 2)) {
            put(store, "name", text(1, 300));
        }
        try (Onefold store = machine.open()) {
            store.delete("name");
        }
        try (Onefold store = machine.open()) {
            machine.beforeEachChange(step -> {
                if (step.kind() == Step.Kind.SYNC && step.name().startsWith("packs/")) {
                    killed.add(machine.afterKill(new Random(0)));
                }
            });
            store.maintenance().collect();
        }
        assertThat(killed).isNotEmpty();
        for (Machine image : killed) {
            try (Onefold store = image.open()) {
                store.maintenance().collect();
                store.maintenance().collect();
            }
            for (int cut = 0; cut < 10; cut++) {
                assertThat(image.afterPowerCut(random).devices())
                        .allMatch(device -> device.files("packs").isEmpty());
            }
        }
    }
}
