package io.onefold.server.internal.cluster.sim;

import io.onefold.core.sim.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The whole story of one cluster, decided by a seed: clients and mishaps side by side, and then an audit. */
final class Simulation {
    interface Story {
        void tell(Fleet fleet) throws IOException;
    }

    private Simulation() {}

    static Journal run(long seed) {
        World world = new World(seed);
        try {
            return run(world, Blueprint.any(world.random), Simulation::anyStory);
        } catch (AssertionError e) {
            throw new AssertionError(
                    "seed %d fails: %s%nRun it alone with -Donefold.sim.first=%d -Donefold.sim.seeds=1, and add -Donefold.sim.steps=true to see every write."
                            .formatted(seed, e.getMessage(), seed),
                    e.getCause());
        }
    }

    static Journal run(World world, Blueprint blueprint, Story story) {
        Fleet fleet = new Fleet(world, blueprint);
        try {
            world.run(() -> story.tell(fleet));
            return world.journal;
        } catch (AssertionError e) {
            throw new AssertionError(
                    String.join(
                            "\n",
                            e.getMessage(),
                            blueprint.toString(),
                            String.join("\n", world.journal.lines()),
                            fleet.describe()),
                    e.getCause());
        } finally {
            fleet.nodes.forEach(Node::release);
        }
    }

    private static void anyStory(Fleet fleet) throws IOException {
        World world = fleet.world;
        fleet.found(() -> world.oneIn(4) ? 2 : 1);
        List<Names> spaces = new ArrayList<>();
        if (world.oneIn(3)) {
            BucketObjects objects = new BucketObjects();
            fleet.insist("creating", objects::create);
            if (world.oneIn(3)) {
                fleet.insist("flood", objects::flood);
            }
            spaces.add(objects);
        }
        if (spaces.isEmpty() || world.oneIn(4)) {
            spaces.add(new Blobs());
        }
        Mishaps mishaps = new Mishaps(fleet);
        mishaps.runUntil(world.time.outside.spawn(
                "clients", () -> new Clients(fleet, spaces).run(world.random.nextInt(2, 4), 7)));
        Audit audit = new Audit(fleet, spaces);
        audit.requireHealing(mishaps);
        switch (world.random.nextInt(8)) {
            case 0 -> audit.requireEmptying();
            case 1 -> audit.requireRecovery();
            default -> audit.requireSurvivingLosses();
        }
    }
}
