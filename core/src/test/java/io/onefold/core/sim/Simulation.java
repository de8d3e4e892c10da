package io.onefold.core.sim;

import io.onefold.core.Onefold;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;

/** The whole story of one store, decided by a seed: a few lives with mishaps in and between them, and then a last audit. */
final class Simulation {
    static final boolean NOTES_STEPS = Boolean.getBoolean("onefold.sim.steps");

    private final World world;
    private final Mishaps mishaps;
    private final Audit audit;

    private Simulation(World world) {
        this.world = world;
        mishaps = new Mishaps(world.layout(), world.random(), world.journal());
        audit = new Audit(world);
    }

    static Journal run(long seed) {
        World world = World.of(seed, Layout::any);
        try {
            world.run(new Simulation(world)::run);
        } catch (AssertionError e) {
            throw new AssertionError(
                    "seed %d fails: %s%nRun it alone with -Donefold.sim.first=%d -Donefold.sim.seeds=1, and add -Donefold.sim.steps=true to see every write.%n%s%n%s"
                            .formatted(
                                    seed,
                                    e.getMessage(),
                                    seed,
                                    world.layout(),
                                    String.join("\n", world.journal().lines())),
                    e);
        }
        return world.journal();
    }

    private void run() throws IOException {
        Contents contents = new Contents(world.random(), world.layout().chunking());
        Life.Image state = new Life.Image(new Machine(world.layout().folders(), world.journal()::witness), new Model());
        boolean created = false;
        for (int left = world.random().nextInt(2, 5); left > 0; left--) {
            world.journal().note("---- start");
            Life life = new Life(world, state, mishaps, contents);
            state = life.run();
            created |= life.hasOpened();
            if (created) {
                mishaps.whileClosed(state.machine());
            }
        }
        lastAudit(state.machine(), state.model());
    }

    private void lastAudit(Machine machine, Model crashed) throws IOException {
        world.journal().note("---- last start");
        mishaps.mend(machine);
        Model model;
        try (Onefold store = world.open(machine)) {
            model = Audit.requireRecovered(store, crashed);
            audit.requireFullProtection(store);
            if (world.oneIn(2)) {
                store.maintenance().collect(Duration.ZERO);
            }
        }
        switch (world.random().nextInt(4)) {
            case 0 -> audit.opensWhenFull(machine.afterPowerCut(world.random()), model);
            case 1 -> audit.admitsDamage(machine.afterKill(world.random()), model);
            default -> {
                if (world.layout().parity() > 0) {
                    audit.survivesLosses(machine.afterPowerCut(world.random()), model, Set.of());
                } else {
                    audit.needsNoIndex(machine.afterPowerCut(world.random()), model);
                }
            }
        }
        world.journal().note("---- emptying");
        try (Onefold store = world.open(machine)) {
            audit.requireEmptied(store, machine);
        }
        audit.needsNoIndex(machine.afterPowerCut(world.random()), new Model());
    }
}
