package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts the power, and fails the disk, at each step of a run of writes. */
class CrashTest {
    @TempDir
    Path directory;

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
        ForgetfulDevice device = new ForgetfulDevice(directory.resolve("live"));
        Random random = new Random(1);
        AtomicInteger acknowledged = new AtomicInteger();
        Map<Path, Integer> images = new ConcurrentHashMap<>();
        AtomicInteger cuts = new AtomicInteger();
        device.hook = (operation, name) -> {
            synchronized (device) {
                int before = acknowledged.get();
                images.put(
                        device.powerCut(directory.resolve(cuts.incrementAndGet() + "-before-" + operation), random),
                        before);
            }
        };
        try (Onefold store = open(device)) {
            for (Write write : WRITES) {
                apply(store, write);
                acknowledged.incrementAndGet();
                device.hook.before("next-write", "");
            }
        }
        device.hook.before("end", "");

        assertThat(images).hasSizeGreaterThan(60);
        for (Map.Entry<Path, Integer> image : images.entrySet()) {
            int done = image.getValue();
            try (Onefold store = open(new ForgetfulDevice(image.getKey()))) {
                assertThat(stateOf(store))
                        .as("%s", image)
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
            Path live = directory.resolve("live" + firstFailure);
            ForgetfulDevice device = new ForgetfulDevice(live);
            AtomicInteger untilFailure = new AtomicInteger(firstFailure);
            List<Write> acknowledged = new ArrayList<>();
            try (Onefold store = open(device)) {
                device.hook = (operation, name) -> {
                    int left = untilFailure.getAndDecrement();
                    if (left <= 0 && left > -failuresInARow) {
                        throw new StoreFullException("full at " + operation + " of " + name);
                    }
                };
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
            Path image = device.powerCut(directory.resolve("cut" + firstFailure), new Random(firstFailure));
            try (Onefold store = open(new ForgetfulDevice(image))) {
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
        ForgetfulDevice device = new ForgetfulDevice(directory);
        try (Onefold store = open(device)) {
            put(store, "old", random(1, 2 * MIB));
            device.freeBytes = 10 * MIB;
            assertThatThrownBy(() -> put(store, "old", random(2, 2 * MIB))).isInstanceOf(StoreFullException.class);
            assertThatThrownBy(() -> put(store, "old", random(2, 2 * KIB))).isInstanceOf(StoreFullException.class);
            assertSame(get(store, "old"), random(1, 2 * MIB));
            assertThat(store.delete("old")).isTrue();
        }
    }

    @Test
    void aSegmentThatCannotBeSealedIsStillRead() throws IOException {
        ForgetfulDevice device = new ForgetfulDevice(directory.resolve("live"));
        try (Onefold store = open(device)) {
            put(store, "name", text(1, 5000));
            device.powerCut(directory.resolve("cut"), new Random(0));
        }
        ForgetfulDevice full = new ForgetfulDevice(directory.resolve("cut"));
        full.hook = (operation, name) -> {
            if (operation.equals("create")) {
                throw new StoreFullException("full");
            }
        };
        try (Onefold store = open(full)) {
            assertSame(get(store, "name"), text(1, 5000));
        }
        try (Onefold store = open(directory.resolve("cut"))) {
            assertSame(get(store, "name"), text(1, 5000));
        }
        assertThat(directory.resolve("cut/segments")).isEmptyDirectory();
    }
}
