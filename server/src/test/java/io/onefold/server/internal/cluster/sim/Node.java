package io.onefold.server.internal.cluster.sim;

import io.onefold.core.Onefold;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.MemoryDatabase;
import io.onefold.core.sim.MemoryDevice;
import io.onefold.core.sim.Step;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.internal.range.SharedTable;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.server.internal.cluster.collect.Scratch;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Replica;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.store.MemberEngine;
import io.onefold.server.internal.cluster.store.MemberSetup;
import io.onefold.server.internal.cluster.store.TableLink;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One machine, and the real engine and object table that run on it now and then. */
final class Node {
    private static final TableSettings TABLE = new TableSettings(4, 600_000, 20_000, 2, Duration.ofSeconds(20));
    private static final Duration LONGEST_REQUEST = Duration.ofMinutes(20);

    /** What runs. */
    record Server(MemberEngine engine, ObjectStore objects, Timeline.Life life) {
        Onefold store() {
            return engine.store();
        }

        Control control() {
            return engine.parts().control();
        }
    }

    interface Request<T> {
        T to(Server server) throws IOException;
    }

    final String address;
    final List<Id> disks = new ArrayList<>();
    Id id;

    /** Whether a mishap has it, so that no other stops or starts it. */
    boolean isTaken;

    boolean isDestroyed;

    private final Fleet fleet;
    private final World world;

    /** Its last disk takes what a collection spills. */
    private Machine machine;

    private Timeline.Life life;
    private Server server;
    private Step.Hook fault = Step.Hook.NONE;

    Node(Fleet fleet, String address, int diskCount) throws IOException {
        this.fleet = fleet;
        this.world = fleet.world;
        this.address = address;
        id = world.newId();
        machine = new Machine(diskCount + 1);
        while (disks.size() < diskCount) {
            Device device = disk(disks.size());
            try (Device.OutputFile descriptor = device.create(NodeDisk.DESCRIPTOR)) {
                descriptor.sync();
            }
            device.sync("");
            disks.add(world.newId());
        }
    }

    MemoryDevice disk(int number) {
        return machine.device(number);
    }

    boolean isOn() {
        return server != null;
    }

    /** The hook sees each step of its disks until it next stops. */
    void beforeEachStep(Step.Hook hook) {
        fault = hook;
    }

    /** Returns when it answers calls, which is before it has enrolled. */
    void start() throws IOException {
        world.event("start", this);
        Timeline.Life next = world.time.new Life(address);
        life = next;
        machine.beforeEachStep(step -> {
            world.journal.witness(step);
            if (World.NOTES_STEPS && step.isChange()) {
                world.note(step.toString());
            }
            next.sleep(Duration.ofNanos(world.weather.stall(step.kind().name())));
            fault.before(step);
        });
        Task.await(life.submit("main", () -> server = open()));
    }

    private Server open() throws IOException {
        Charter charter = fleet.charter;
        Replica replica = new Replica(charter.cluster(), charter.keys());
        List<NodeDisk> present = new ArrayList<>();
        for (int number = 0; number < disks.size(); number++) {
            if (disk(number).capacityBytes() > 0) {
                present.add(new NodeDisk(disks.get(number), disk(number), 1L << 40, charter.cluster(), world::newId));
            }
        }
        MemberEngine engine = new MemberEngine(new MemberSetup(
                new Control(charter, id, replica, fleet.log.attach(address, life, replica)),
                address,
                "",
                present,
                fleet.network.attach(address, life),
                life,
                world::newId,
                MemoryDatabase.FACTORY,
                new Scratch.Place(MemoryDatabase.FACTORY, disk(disks.size()), 4096),
                new MemoryPlan(fleet.blueprint.memoryBytes()),
                new Workers(life::newThread),
                new CpuFingerprints(charter.keys()),
                true,
                fleet.blueprint.grace(),
                fleet.maxGroups));
        InstantSource clock = () -> Instant.EPOCH.plusNanos(world.time.now());
        return new Server(engine, SharedTable.openObjects(engine.store(), new TableLink(engine), TABLE, clock), life);
    }

    /** Runs a request in its process. If that dies meanwhile, the request fails as a client would see it. */
    <T> T ask(String name, Request<T> request) throws IOException {
        Server asked = server;
        if (asked == null) {
            throw new StoreUnavailableException(address + " is off");
        }
        CompletableFuture<T> answer = asked.life.submit(name, () -> request.to(asked));
        if (!world.time.outside.await(CompletableFuture.anyOf(answer, asked.life.ended), LONGEST_REQUEST)) {
            throw new AssertionError(name + " never ends on " + address + ":" + asked.life.stacks());
        }
        if (!answer.isDone()) {
            throw new StoreUnavailableException(address + " died");
        }
        return Task.await(answer);
    }

    void freeze(Duration length) {
        world.event("freeze", this + " for " + length);
        life.freeze(length);
    }

    void kill() {
        world.event("kill", this);
        end(machine.afterKill(world.random));
    }

    void cutPower() {
        world.event("power cut", this);
        fleet.network.switchOff(address);
        end(machine.afterPowerCut(world.random));
    }

    private void end(Machine left) {
        machine = left;
        fault = Step.Hook.NONE;
        release();
    }

    /** Ends its process, and frees what that holds outside the heap. */
    void release() {
        if (server != null) {
            server.engine.parts().tools().codec().close();
            server = null;
            life.ended.complete(true);
        }
    }

    /** The size of its fragments. */
    long storedBytes() {
        return IntStream.range(0, disks.size())
                .mapToObj(this::disk)
                .flatMap(disk -> Stream.of("fragments", "journal").flatMap(name -> disk.files(name).stream()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    @Override
    public String toString() {
        return address;
    }
}
