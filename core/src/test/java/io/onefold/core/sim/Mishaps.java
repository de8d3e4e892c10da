package io.onefold.core.sim;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Harms a machine as far as its store promises to survive: up to M folders between two repairs, any index, and full disks. */
final class Mishaps {
    private final Layout layout;
    private final RandomGenerator random;
    private final Journal journal;
    private final SortedSet<Integer> harmed = new TreeSet<>();
    private final SortedSet<Integer> unplugged = new TreeSet<>();
    private final Map<Integer, Consumer<MemoryDevice>> backups = new HashMap<>();
    private final SortedSet<Integer> restored = new TreeSet<>();
    private final Set<String> flippedMetadata = new HashSet<>();
    private boolean lostIndex;
    private boolean refusedWrites;
    private MemoryDevice failing;
    private Set<Step.Kind> failingKinds;
    private boolean failsAsFull;
    private int failuresLeft;
    private int spell;
    private int surprises;

    Mishaps(Layout layout, RandomGenerator random, Journal journal) {
        this.layout = layout;
        this.random = random;
        this.journal = journal;
    }

    /** The folders that may lack something. */
    Set<Integer> harmed() {
        return Set.copyOf(harmed);
    }

    boolean anyUnplugged() {
        return !unplugged.isEmpty();
    }

    /** A number that changes whenever a folder is harmed or comes back. */
    int spell() {
        return spell;
    }

    /** A store that takes a folder back is no longer degraded, and owes its writes M failures and not one more. */
    void foldersMayHaveReturned() {
        if (!unplugged.containsAll(harmed)) {
            spell++;
        }
    }

    /** How many mishaps have come upon the store since it was opened. */
    int surprises() {
        return surprises;
    }

    boolean mayHaveLostTheIndex() {
        return lostIndex;
    }

    /** Whether an index may have been lost while the disk for its successor took no writes. */
    boolean mayHaveStoppedARebuild() {
        return lostIndex && refusedWrites;
    }

    void whileClosed(Machine machine) {
        endPassingFaults(machine);
        foldersMayHaveReturned();
        backUp(machine);
        for (int left = random.nextInt(3); left > 0; left--) {
            if (Chance.oneIn(random, 5)) {
                journal.event("index deleted", "");
                machine.devices().forEach(MemoryDevice::deleteIndex);
            } else {
                harm(machine, true);
            }
        }
        surprises = 0;
        lostIndex = false;
        refusedWrites = false;
    }

    private void backUp(Machine machine) {
        int number = random.nextInt(layout.folders());
        if (layout.parity() > 0 && !harmed.contains(number)) {
            journal.note("copy taken of " + machine.device(number));
            backups.put(number, machine.device(number).backUp(random));
        }
    }

    void whileOpen(Machine machine) {
        backUp(machine);
        switch (random.nextInt(7)) {
            case 0 -> fill(Chance.among(random, machine.devices()));
            case 1, 2 -> fail(machine);
            case 3 -> machine.devices().forEach(MemoryDevice::makeRoom);
            default -> harm(machine, false);
        }
    }

    private void harm(Machine machine, boolean closed) {
        lostIndex = true;
        if (Chance.oneIn(random, 6)) {
            surprise("index damaged", "");
            machine.devices().forEach(MemoryDevice::damageIndex);
        } else if (layout.parity() > 0) {
            int victim = victim();
            MemoryDevice device = machine.device(victim);
            Consumer<MemoryDevice> backup = backups.remove(victim);
            if (unplugged.contains(victim)) {
                bringBack(machine, victim);
            } else if (closed && backup != null) {
                surprise("folder restored from a copy", device);
                backup.accept(device);
                restored.add(victim);
            } else if (Chance.oneIn(random, 3)) {
                flipBits(device, closed);
            } else if (Chance.oneIn(random, 4)) {
                surprise("folder wiped", device);
                device.replaceWithBlank();
            } else {
                surprise("folder unplugged", device);
                device.unplug(random);
                unplugged.add(victim);
            }
        } else if (closed) {
            flipBitsInMetadata(machine.device(random.nextInt(layout.folders())));
        }
    }

    /** Without parity only metadata has a second image, so each of its files is harmed once at most. */
    private void flipBitsInMetadata(MemoryDevice device) {
        for (Map.Entry<String, Integer> file : device.files("packs")) {
            if (device.isMetadataPack(file.getKey()) && flippedMetadata.add(device.describe(file.getKey()))) {
                int position = random.nextInt(2) * file.getValue() / 2 + Chance.upTo(random, file.getValue() / 2) - 1;
                journal.event("bit flipped in doubled metadata", device.describe(file.getKey()) + " at " + position);
                device.flipBit(file.getKey(), position);
            }
        }
    }

    /** Whether a check may find something. */
    boolean mayHaveLeftDamage() {
        return !harmed.isEmpty() || !flippedMetadata.isEmpty();
    }

    private int victim() {
        int victim = harmed.size() < layout.parity()
                ? random.nextInt(layout.folders())
                : Chance.among(random, List.copyOf(harmed));
        harmed.add(victim);
        spell++;
        return victim;
    }

    private void surprise(String event, Object detail) {
        surprises++;
        journal.event(event, detail);
    }

    private void bringBack(Machine machine, int number) {
        unplugged.remove(number);
        spell++;
        if (random.nextBoolean()) {
            surprise("folder back stale", machine.device(number));
            machine.device(number).plugIn();
        } else {
            surprise("folder replaced", machine.device(number));
            machine.device(number).replaceWithBlank();
        }
    }

    /** Nothing may fail for it. Only a damaged descriptor costs the store a folder, so that waits for a start. */
    private void flipBits(MemoryDevice device, boolean descriptorToo) {
        for (Map.Entry<String, Integer> file : device.files("")) {
            boolean isDescriptor = file.getKey().indexOf('/') < 0;
            if (file.getValue() > 0
                    && (isDescriptor ? descriptorToo && Chance.oneIn(random, 4) : random.nextBoolean())) {
                int position = random.nextBoolean()
                        ? random.nextInt(file.getValue())
                        : Chance.upTo(random, file.getValue()) - 1;
                journal.event("bit flipped", device.describe(file.getKey()) + " at " + position);
                device.flipBit(file.getKey(), position);
            }
        }
    }

    private void fill(MemoryDevice device) {
        surprise("disk filled", device);
        refusedWrites = true;
        device.leaveFree(Chance.upTo(random, 100_000) - 1L);
    }

    private void fail(Machine machine) {
        failsAsFull = Chance.oneIn(random, 3);
        failing = machine.device(layout.parity() > 0 ? victim() : random.nextInt(layout.folders()));
        failingKinds = random.nextBoolean()
                ? EnumSet.allOf(Step.Kind.class)
                : EnumSet.of(Chance.among(
                        random,
                        List.of(
                                Step.Kind.SYNC,
                                Step.Kind.RENAME,
                                Step.Kind.DELETE,
                                Step.Kind.INDEX_WRITE,
                                Step.Kind.INDEX_FLUSH,
                                Step.Kind.INDEX_FLUSH)));
        failuresLeft = Chance.upTo(random, 8);
        refusedWrites = true;
        lostIndex |= layout.parity() > 0;
        surprise("disk failing", failing + " " + failuresLeft + " times");
    }

    /** Fails the step if its disk is failing. */
    void before(Step step) throws IOException {
        if (step.device().equals(failing)
                && step.isChange()
                && failingKinds.contains(step.kind())
                && !Chance.oneIn(random, 3)
                && failuresLeft-- > 0) {
            journal.event("failed " + step.kind(), step.device().describe(step.name()));
            throw failsAsFull
                    ? new StoreFullException(step + ": No space left on device")
                    : new IOException(step + ": Input/output error");
        }
    }

    private void endPassingFaults(Machine machine) {
        failing = null;
        machine.devices().forEach(MemoryDevice::makeRoom);
    }

    /** Does what an operator does before a repair. */
    void mend(Machine machine) {
        endPassingFaults(machine);
        List.copyOf(unplugged).forEach(number -> bringBack(machine, number));
        restored.forEach(number -> machine.device(number).replaceWithBlank());
        restored.clear();
        // It could be another store's, so a repair asks for it to be emptied.
        machine.devices().stream().filter(MemoryDevice::hasRuinedDescriptor).forEach(MemoryDevice::replaceWithBlank);
    }

    void repaired() {
        harmed.clear();
        flippedMetadata.clear();
        spell++;
    }
}
