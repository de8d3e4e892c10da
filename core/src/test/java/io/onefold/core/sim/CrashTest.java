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

import io.onefold.core.Onefold;
import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts the power, and fails the disk, at each step of a run of writes. */
class CrashTest {

    /** Null bytes delete. */
    private record Write(String name, ByteBuffer bytes) {
        Write(String name, byte[] bytes) {
            this(name, ByteBuffer.wrap(bytes));
        }
    }

    /** Small commits that fill and seal a segment, a pack, a near copy, an overwrite and a deletion. */
    private static final List<Write> WRITES = List.of(
            new Write("a", text(1, 300)),
            new Write("b", random(2, 600 * KIB)),
            new Write("c", text(3, 1500 * KIB)),
            new Write("a", edited(text(3, 1500 * KIB), 4, 30_000)),
            new Write("d", random(5, 600 * KIB)),
            new Write("b", (ByteBuffer) null),
            new Write("e", random(2, 600 * KIB)));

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

    @Test
    void aPowerCutLosesNoAcknowledgedWriteAndTearsNone() throws IOException {
        Machine machine = new Machine(1);
        Random random = new Random(1);
        AtomicInteger acknowledged = new AtomicInteger();
        Map<Machine, Integer> images = new ConcurrentHashMap<>();
        machine.beforeEachChange(step -> {
            synchronized (machine) {
                int before = acknowledged.get();
                images.put(machine.afterPowerCut(random), before);
            }
        });
        try (Onefold store = machine.open()) {
            for (Write write : WRITES) {
                apply(store, write);
                acknowledged.incrementAndGet();
            }
        }
        assertThat(images).hasSizeGreaterThan(60);
        for (Map.Entry<Machine, Integer> image : images.entrySet()) {
            int done = image.getValue();
            try (Onefold store = image.getKey().open()) {
                assertThat(stateOf(store))
                        .isIn(
                                stateAfter(WRITES.subList(0, done)),
                                stateAfter(WRITES.subList(0, Math.min(done + 1, WRITES.size()))));
            }
        }
    }

    @ParameterizedTest(name = "{0} in a row")
    @ValueSource(ints = {1, 3})
    void aFailingDiskFailsOnlyTheWritesThatMeetIt(int failuresInARow) throws IOException {
        int failedWrites = 0;
        for (int firstFailure = 0; ; firstFailure += failuresInARow) {
            Machine machine = new Machine(1);
            AtomicInteger untilFailure = new AtomicInteger(firstFailure);
            List<Write> acknowledged = new ArrayList<>();
            try (Onefold store = machine.open()) {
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
                    acknowledged.add(new Write("afterwards", text(3, 1500 * KIB)));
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
}
