package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Cuts the power, and kills the process, before each write and sync of an operation. */
class CrashTest {
    private static final byte[] LARGE = random(1, 40 * KIB);
    private static final byte[] SMALL = text(2, 6 * KIB);

    private final Model model = new Model();
    private World world;
    private Machine machine;
    private boolean wasWhole = true;

    static List<Layout> layouts() {
        return List.of(Layout.of(1, 0, 1, false), Layout.of(2, 1, 3, true));
    }

    private void on(Layout layout, Scheduler.Work story) {
        world = World.of(1, random -> layout);
        machine = new Machine(layout.folders());
        world.run(story);
    }

    private void put(Onefold store, String name, byte[] bytes) throws IOException {
        model.write(name, new Model.Version(bytes), () -> Stores.put(store, name, bytes));
    }

    private void delete(Onefold store, String name) throws IOException {
        model.write(name, new Model.Version(null), () -> store.delete(name));
    }

    /** Each crash must leave what the model allows, also without the index, and a repair must then make all well. */
    private void crashThroughout(int leastSteps, Scheduler.Work operation) throws IOException {
        world.scheduler().awaitIdle();
        Map<String, Life.Image> images = new LinkedHashMap<>();
        Consumer<Object> crash = when -> {
            images.put(
                    images.size() + ", a power cut before " + when,
                    new Life.Image(machine.afterPowerCut(world.random()), model.afterCrash()));
            images.put(
                    images.size() + ", a kill before " + when,
                    new Life.Image(machine.afterKill(world.random()), model.afterCrash()));
        };
        machine.beforeEachChange(crash::accept);
        operation.run();
        crash.accept("what comes next");
        machine.beforeEachStep(Step.Hook.NONE);

        assertThat(images).hasSizeGreaterThan(2 * leastSteps);
        Audit audit = new Audit(world);
        for (Map.Entry<String, Life.Image> image : images.entrySet()) {
            Machine crashed = image.getValue().machine();
            try (Onefold store = world.open(crashed)) {
                Model found = Audit.requireRecovered(store, image.getValue().model());
                if (wasWhole) {
                    assertThat(store.protection().owesRepairs())
                            .as("repairs owed")
                            .isFalse();
                }
                audit.needsNoIndex(crashed.afterPowerCut(world.random()), found);
                audit.requireFullProtection(store);
            } catch (IOException | AssertionError e) {
                throw new AssertionError("crash " + image.getKey() + ": " + e, e);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void theCreationOfAStore(Layout layout) {
        on(layout, () -> crashThroughout(5, () -> world.open(machine).close()));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void commits(Layout layout) {
        on(layout, () -> {
            try (Onefold store = world.open(machine)) {
                crashThroughout(15, () -> {
                    put(store, "a", text(3, 300));
                    put(store, "b", LARGE);
                    put(store, "a", edited(LARGE, 4, 3000));
                    delete(store, "b");
                });
            }
        });
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aSeal(Layout layout) {
        on(layout, () -> {
            Onefold store = world.open(machine);
            put(store, "a", SMALL);
            put(store, "b", text(3, 100));
            crashThroughout(10, store::close);
            assertThat(machine.devices())
                    .allMatch(device -> device.files("segments").isEmpty());
        });
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aCompaction(Layout layout) {
        on(layout, () -> {
            try (Onefold store = world.open(machine)) {
                put(store, "a", LARGE);
                put(
                        store,
                        "b",
                        join(
                                Arrays.copyOf(LARGE, 8 * KIB),
                                edited(Arrays.copyOfRange(LARGE, 8 * KIB, 16 * KIB), 4, 3000)));
                put(store, "c", SMALL);
            }
            try (Onefold store = world.open(machine)) {
                delete(store, "a");
            }
            try (Onefold store = world.open(machine)) {
                assertThat(store.stats().deltaSavedBytes()).isPositive();
                crashThroughout(30, () -> {
                    assertThat(store.maintenance().collect(Duration.ZERO).freedBytes())
                            .isGreaterThan(20 * KIB);
                    // This one drops the tombstone.
                    store.maintenance().collect(Duration.ZERO);
                });
                assertThat(store.stats().deltaSavedBytes()).isZero();
            }
        });
    }

    @Test
    void aRepairOntoABlankFolder() {
        on(Layout.of(2, 1, 3, false), () -> {
            try (Onefold store = world.open(machine)) {
                put(store, "a", LARGE);
            }
            machine.device(0).replaceWithBlank();
            wasWhole = false;
            try (Onefold store = world.open(machine)) {
                put(store, "b", SMALL);
                crashThroughout(
                        50,
                        () -> assertThat(store.maintenance().repair().repairedCount())
                                .isPositive());
            }
        });
    }

    @Test
    void aRepairOfOneFolderThatHadLostItsPacks() {
        on(Layout.of(1, 0, 1, false), () -> {
            try (Onefold store = world.open(machine)) {
                put(store, "a", LARGE);
            }
            wasWhole = false;
            for (Map.Entry<String, Integer> pack : machine.device(0).files("packs")) {
                machine.device(0).delete(pack.getKey());
                machine.device(0).sync(Disk.parentOf(pack.getKey()));
            }
            try (Onefold store = world.open(machine)) {
                put(store, "a", LARGE);
                crashThroughout(
                        15,
                        () -> assertThat(store.maintenance().repair().repairedCount())
                                .isPositive());
            }
        });
    }
}
