package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.DamageReport;
import io.onefold.core.Maintenance;
import io.onefold.core.Onefold;
import io.onefold.core.SessionExpiredException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** One run of a store, from its start to a crash or a close, with clients and maintenance at work side by side. */
final class Life implements Step.Hook {
    private static final int MAX_IMAGES = 3;

    /** A machine after a crash, and what it may hold. */
    record Image(Machine machine, Model model) {}

    private final World world;
    private final RandomGenerator random;
    private final Journal journal;
    private final Machine machine;
    private final Mishaps mishaps;
    private final Contents contents;
    private final Audit audit;
    private final List<Scheduler.Work> audits = new ArrayList<>();
    private final Queue<CompletableFuture<Boolean>> actors = new ArrayDeque<>();
    private Model model;
    private Image end;
    private final Predicate<Step> countsTowardsCrash;
    private int changesUntilCrash;
    private int stepsUntilMishap = -1;
    private int collectionsRunning;
    private int collectionsEnded;
    private int clientsRunning;
    private boolean opened;

    Life(World world, Image start, Mishaps mishaps, Contents contents) {
        this.world = world;
        this.random = world.random();
        this.journal = world.journal();
        this.machine = start.machine();
        this.model = start.model();
        this.mishaps = mishaps;
        this.contents = contents;
        audit = new Audit(world);
        int scale = world.layout().erasure().fragments();
        // Most changes are appends, and most of what can go wrong lies around the others.
        Step.Kind kind =
                Chance.among(random, List.of(Step.Kind.RENAME, Step.Kind.SYNC, Step.Kind.SYNC, Step.Kind.DELETE));
        boolean aimed = world.oneIn(3);
        countsTowardsCrash = step -> !aimed
                || (step.kind() == kind
                        && (kind == Step.Kind.RENAME || step.name().startsWith("packs/")));
        changesUntilCrash =
                world.oneIn(6) ? Chance.upTo(random, 30 * scale) : 1 + random.nextInt((aimed ? 20 : 500) * scale);
    }

    /** Returns what is left for the next life. */
    Image run() throws IOException {
        machine.beforeEachStep(this);
        try (Onefold store = world.open(machine)) {
            opened = true;
            contents.retry(model.unacknowledged());
            model = Audit.requireRecovered(store, model);
            boolean sawEverything = store.protection().isWritable();
            work(store);
            if (sawEverything && !machine.isHalted() && world.oneIn(2)) {
                repair(store);
            }
            if (world.oneIn(2)) {
                crash("when idle");
            }
        } catch (IOException e) {
            if (!machine.isHalted() && mishaps.surprises() == 0) {
                throw e;
            }
            journal.note("the store failed with " + e);
        } catch (AssertionError e) {
            // After the crash the store's answers reach nobody.
            if (!machine.isHalted()) {
                throw e;
            }
        }
        crash("after the close");
        for (Scheduler.Work later : audits) {
            later.run();
        }
        return end;
    }

    boolean hasOpened() {
        return opened;
    }

    private void work(Onefold store) {
        stepsUntilMishap = world.oneIn(2) ? random.nextInt(1500) : -1;

        clientsRunning = random.nextInt(1, 4);
        for (int number = 0; number < clientsRunning; number++) {
            Client client = new Client(this, world, store, model, contents);
            actors.add(world.scheduler().start("client " + number, () -> {
                for (int left = random.nextInt(3, 10); left > 0 && !machine.isHalted(); left--) {
                    client.step();
                }
                clientsRunning--;
            }));
        }
        actors.add(world.scheduler().start("collector", () -> whileClientsRun(2, () -> collect(store))));
        if (world.oneIn(3)) {
            actors.add(world.scheduler().start("checker", () -> whileClientsRun(2, () -> check(store))));
        }
        while (!actors.isEmpty()) {
            actors.remove().join();
        }
        stepsUntilMishap = -1;
        world.scheduler().awaitIdle();
        planDegradedAudit();
    }

    private void whileClientsRun(int times, Runnable chore) {
        for (int left = times; left > 0 && clientsRunning > 0 && !machine.isHalted(); left--) {
            world.scheduler().nap();
            chore.run();
        }
    }

    /** It has no patience, since to wait for a session is the same as to be scheduled after it. */
    void collect(Onefold store) {
        collectionsRunning++;
        writing("collect", "", () -> {
            if (store.maintenance().collect(Duration.ZERO).removedBlocks() > 0) {
                journal.count("collection that removed blocks");
            }
            if (store.stats().deltaSavedBytes() > 0) {
                journal.count("collection that kept deltas");
            }
        });
        collectionsRunning--;
        collectionsEnded++;
    }

    void raceACollection(Onefold store) {
        if (collectionsRunning == 0) {
            actors.add(world.scheduler().start("rival", () -> collect(store)));
        }
        world.scheduler().race();
    }

    private void check(Onefold store) {
        Maintenance maintenance = store.maintenance();
        String kind = Chance.among(random, List.of("verify", "scrub", mishaps.anyUnplugged() ? "scrub" : "repair"));
        writing(kind, "", () -> {
            DamageReport report = switch (kind) {
                case "verify" -> maintenance.verify();
                case "scrub" -> maintenance.scrub();
                default -> maintenance.repair();
            };
            if (!machine.isHalted()) {
                assertThat(report.isReadable()).as("%s", report.problems()).isTrue();
                assertThat(mishaps.mayHaveLeftDamage() ? List.of() : report.problems())
                        .isEmpty();
            }
        });
        mishaps.foldersMayHaveReturned();
    }

    private void repair(Onefold store) throws IOException {
        mishaps.mend(machine);
        journal.event("quiet repair", "");
        audit.requireFullProtection(store);
        if (!machine.isHalted()) {
            mishaps.repaired();
        }
    }

    /** With no more than M folders harmed, a read needs only an index. */
    void reading(String what, String name, Scheduler.Work work) {
        attempt(what, name, work, mishaps::mayHaveStoppedARebuild);
    }

    void writing(String what, String name, Scheduler.Work work) {
        attempt(what, name, work, () -> mishaps.surprises() > 0 || isReadOnly());
    }

    /** Writing needs a majority. */
    private boolean isReadOnly() {
        return 2 * mishaps.harmed().size() >= world.layout().folders();
    }

    private void attempt(String what, String name, Scheduler.Work work, BooleanSupplier excused) {
        int collectionsBefore = collectionsEnded;
        journal.note(what + " " + name + " ...");
        try {
            work.run();
            journal.event(what, name + " done");
        } catch (IOException e) {
            boolean expired =
                    e instanceof SessionExpiredException && collectionsEnded + collectionsRunning > collectionsBefore;
            if (!machine.isHalted() && !expired && !excused.getAsBoolean()) {
                throw new AssertionError(what + " " + name + " failed for no reason: " + e, e);
            }
            journal.event(expired ? "session expired" : "refused", what + " " + name + ": " + e);
        }
    }

    /** The present spell, if the store knows of every harmed folder and so owes a write one more failure. */
    int degradedSpell(Onefold store) {
        int lost = store.protection().lostFolders();
        return lost > 0 && lost == mishaps.harmed().size() ? mishaps.spell() : -1;
    }

    private void planDegradedAudit() {
        List<String> names = Model.NAMES.stream()
                .filter(name -> model.current(name).degradedSpell == mishaps.spell())
                .toList();
        if (!names.isEmpty() && !machine.isHalted()) {
            Image image = new Image(machine.afterPowerCut(random), model.afterCrash());
            Set<Integer> lost = mishaps.harmed();
            image.machine().devices().forEach(MemoryDevice::makeRoom);
            audits.add(() -> audit.survivesOneMoreFailure(image.machine(), image.model(), lost, names));
        }
    }

    @Override
    public void before(Step step) throws IOException {
        world.scheduler().tick();
        if (machine.isHalted()) {
            return;
        }
        if (step.isChange()) {
            if (Simulation.NOTES_STEPS) {
                journal.note(step.toString());
            }
            if (countsTowardsCrash.test(step) && --changesUntilCrash == 0) {
                crash("before " + step);
                return;
            }
            if (world.oneIn(step.kind() == Step.Kind.RENAME ? 4 : 60)) {
                maybeTakeImage();
            }
        }
        if (stepsUntilMishap >= 0 && stepsUntilMishap-- == 0) {
            mishaps.whileOpen(machine);
            stepsUntilMishap = world.oneIn(2) ? Chance.upTo(random, 2000) : -1;
        }
        mishaps.before(step);
    }

    @Override
    public void after(Step step) {
        world.scheduler().tick();
    }

    /** A power cut that the run does not notice, to be audited after it. */
    void maybeTakeImage() {
        if (opened && audits.size() < MAX_IMAGES && world.oneIn(8) && !machine.isHalted()) {
            int number = audits.size();
            journal.note("image " + number + " taken");
            Image image = new Image(machine.afterPowerCut(random), model.afterCrash());
            Set<Integer> harmed = mishaps.harmed();
            boolean hasIndex = harmed.isEmpty() && !mishaps.mayHaveLostTheIndex();
            audits.add(() -> {
                journal.note("image " + number);
                image.machine().devices().forEach(MemoryDevice::makeRoom);
                if (hasIndex && world.oneIn(4)) {
                    audit.opensWhenFull(image.machine(), image.model());
                } else if (world.layout().parity() > harmed.size() && world.oneIn(2)) {
                    audit.survivesLosses(image.machine(), image.model(), harmed);
                } else {
                    audit.survivesCrash(image.machine(), image.model(), harmed.isEmpty());
                }
            });
        }
    }

    private void crash(String when) {
        if (end == null) {
            boolean kill = random.nextBoolean();
            journal.event(kill ? "kill" : "power cut", when);
            end = new Image(kill ? machine.afterKill(random) : machine.afterPowerCut(random), model.afterCrash());
            machine.halt();
        }
    }
}
