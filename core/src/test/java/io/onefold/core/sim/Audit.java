package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.core.DamageReport;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.Protection;
import io.onefold.core.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Checks of a store at rest. Those that harm it are given an image of its machine. */
final class Audit {
    private final World world;

    Audit(World world) {
        this.world = world;
    }

    static byte[] contentsOf(Onefold store, String name) throws IOException {
        try {
            return Stores.get(store, name);
        } catch (NoSuchBlobException e) {
            return null;
        }
    }

    /** Reads every name, and returns the one state that the store then stands for. */
    static Model requireRecovered(Onefold store, Model crashed) throws IOException {
        Model model = crashed.afterCrash();
        for (String name : Model.NAMES) {
            model.recovered(name, contentsOf(store, name), store.protection().isWritable());
        }
        assertThat(store.list("", "", 100))
                .isEqualTo(Model.NAMES.stream()
                        .filter(name -> model.current(name).bytes != null)
                        .toList());
        return model;
    }

    Model requireOpensAs(Machine machine, Model model) throws IOException {
        try (Onefold store = world.open(machine)) {
            return requireRecovered(store, model);
        }
    }

    /** After a crash the packs alone must tell the same as they did with the index. */
    void survivesCrash(Machine image, Model model, boolean unharmed) throws IOException {
        world.journal().event("audit of a crash", "");
        Model found;
        try (Onefold store = world.open(image)) {
            found = requireRecovered(store, model);
            if (unharmed) {
                Protection protection = store.protection();
                assertThat(protection.isWritable() && !protection.owesRepairs())
                        .as("%s", protection)
                        .isTrue();
                assertThat(protection.survivableFailures())
                        .isEqualTo(world.layout().parity());
            }
        }
        if (world.oneIn(2)) {
            needsNoIndex(image.afterPowerCut(world.random()), found);
        }
    }

    void needsNoIndex(Machine image, Model model) throws IOException {
        world.journal().event("audit without the index", "");
        image.devices().forEach(MemoryDevice::deleteIndex);
        requireOpensAs(image, model);
    }

    void opensWhenFull(Machine image, Model model) throws IOException {
        world.journal().event("audit on full disks", "");
        image.devices().forEach(device -> device.leaveFree(0));
        requireOpensAs(image, model);
    }

    /** As many folders may go as the store says, beside those that are harmed already. */
    void survivesLosses(Machine image, Model model, Set<Integer> harmed) throws IOException {
        lose(image, harmed, world.layout().parity());
        requireOpensAs(image, model);
    }

    /** What was written while these folders were known to be lost survives the loss of one more, even if that is past M. */
    void survivesOneMoreFailure(Machine image, Model model, Set<Integer> lost, List<String> names) throws IOException {
        world.journal().event("audit of degraded writes", names);
        lose(image, lost, lost.size() + 1);
        try (Onefold store = world.open(image)) {
            Model crashed = model.afterCrash();
            for (String name : names) {
                Model.requireAmong(
                        name, contentsOf(store, name), crashed.watch(name).get());
            }
        }
    }

    private void lose(Machine image, Set<Integer> first, int count) {
        SortedSet<Integer> lost = new TreeSet<>(first);
        while (lost.size() < count) {
            lost.add(world.random().nextInt(world.layout().folders()));
        }
        world.journal().event("audit without folders", lost);
        lost.forEach(number -> image.device(number).unplug(world.random()));
    }

    void requireFullProtection(Onefold store) throws IOException {
        DamageReport repair = store.maintenance().repair();
        assertThat(repair.isReadable()).as("%s", repair.problems()).isTrue();
        assertThat(store.maintenance().verify().problems())
                .as("after the repair of %s", repair.problems())
                .isEmpty();
        Protection protection = store.protection();
        assertThat(protection.survivableFailures())
                .as("%s", protection)
                .isEqualTo(world.layout().parity());
        assertThat(protection.owesRepairs()).as("%s", protection).isFalse();
    }

    /** Damage beyond what the code can mend gives errors and no wrong byte, is reported, and is healed by storing the data again. */
    void admitsDamage(Machine closed, Model model) throws IOException {
        List<String> packs =
                closed.device(0).files("packs").stream().map(Map.Entry::getKey).toList();
        if (packs.isEmpty()) {
            return;
        }
        String pack = Chance.among(world.random(), packs);
        int position = world.random().nextInt(Math.toIntExact(closed.device(0).size(pack)));
        world.journal().event("audit of damage", pack + " at " + position);
        for (MemoryDevice device : closed.devices()) {
            if (device.files("packs").stream().anyMatch(file -> file.getKey().equals(pack))) {
                device.flipBit(pack, position);
            }
        }
        try (Onefold store = world.open(closed)) {
            List<String> affected = store.maintenance().verify().affectedNames();
            for (String name : Model.NAMES) {
                if (affected.contains(name)) {
                    assertThatThrownBy(() -> Stores.get(store, name)).isInstanceOf(CorruptDataException.class);
                } else {
                    Model.requireAmong(
                            name, contentsOf(store, name), model.watch(name).get());
                }
            }
            for (String name : affected) {
                world.journal().event("healed by a write", name);
                Stores.put(store, name, model.current(name).bytes);
                Model.requireAmong(
                        name, contentsOf(store, name), model.watch(name).get());
            }
            store.maintenance().collect(Duration.ZERO);
            requireRecovered(store, model);
        }
    }

    /** A tombstone goes one collection after the records that it hides. */
    void requireEmptied(Onefold store, Machine machine) throws IOException {
        for (String name : Model.NAMES) {
            store.delete(name);
        }
        assertThat(store.maintenance().collect(Duration.ZERO).warnings()).isEmpty();
        assertThat(store.stats().blocks())
                .as("blocks after all is deleted and collected")
                .isZero();
        store.maintenance().collect(Duration.ZERO);
        for (MemoryDevice device : machine.devices()) {
            assertThat(device.files(""))
                    .as("%s", device)
                    .allMatch(file -> file.getKey().startsWith("onefold.store"));
        }
    }
}
