package io.onefold.core.sim;

import io.onefold.core.Onefold;
import io.onefold.core.Stores;
import io.onefold.core.internal.folders.Wishes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Some disks in memory, with a store's index on them. A crash is an image of the machine, on which a store can be opened
 * while the original runs on, so one run can be crashed at each of its steps:
 *
 * <pre>{@code
 * Machine machine = new Machine(1);
 * try (Onefold store = machine.open()) {
 *     machine.beforeEachChange(step -> images.add(machine.afterPowerCut(random)));
 *     store.put(name, source);
 * }
 * }</pre>
 *
 * The machine's monitor guards all its disks, so an image shows them at one instant.
 */
public final class Machine {
    private final List<MemoryDevice> devices = new ArrayList<>();
    private final Consumer<Step> witness;
    private volatile Step.Hook hook = Step.Hook.NONE;
    private volatile boolean halted;

    public Machine(int disks) {
        this(disks, step -> {});
    }

    /** {@code witness} sees each step of this machine and of all its images. */
    Machine(int disks, Consumer<Step> witness) {
        this.witness = witness;
        for (int number = 0; number < disks; number++) {
            devices.add(new MemoryDevice(this, "/disk" + number, new Disk(), true));
        }
    }

    /** Opens or creates a plain store in one folder, or opens any that is not encrypted. */
    public Onefold open() throws IOException {
        return open(new Wishes(true, null, null, null), 16 << 20);
    }

    public Onefold open(Wishes wishes, long memoryBytes) throws IOException {
        return Stores.open(List.copyOf(devices), wishes, memoryBytes, MemoryDatabase.FACTORY);
    }

    public List<MemoryDevice> devices() {
        return List.copyOf(devices);
    }

    public MemoryDevice device(int number) {
        return devices.get(number);
    }

    /** Replaces the hook. It runs on any of the engine's threads, also on several at once. */
    public void beforeEachStep(Step.Hook next) {
        hook = next;
    }

    /** Like {@link #beforeEachStep}, without the reads. */
    public void beforeEachChange(Step.Hook next) {
        hook = step -> {
            if (step.isChange()) {
                next.before(step);
            }
        };
    }

    /** What was synced, and any part of what was not. */
    public Machine afterPowerCut(RandomGenerator random) {
        return image(Disk::afterPowerCut, random);
    }

    /** What {@code kill -9} leaves: all that was written, and what was not synced is still not. */
    public Machine afterKill(RandomGenerator random) {
        return image(Disk::afterKill, random);
    }

    private synchronized Machine image(BiFunction<Disk, RandomGenerator, Disk> crash, RandomGenerator random) {
        Machine image = new Machine(0, witness);
        devices.forEach(device -> image.devices.add(device.on(image, disk -> crash.apply(disk, random))));
        return image;
    }

    /** Fails every further step, so that a store which has crashed can be closed quickly. */
    public void halt() {
        halted = true;
    }

    boolean isHalted() {
        return halted;
    }

    void after(Step step) {
        if (!halted) {
            hook.after(step);
        }
    }

    void before(Step step) throws IOException {
        witness.accept(step);
        if (!halted) {
            hook.before(step);
        }
        if (halted) {
            throw new IOException("the machine is off");
        }
    }
}
