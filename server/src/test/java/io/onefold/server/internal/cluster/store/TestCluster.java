package io.onefold.server.internal.cluster.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Chunking;
import io.onefold.core.Onefold;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.MemoryDatabase;
import io.onefold.core.sim.MemoryDevice;
import io.onefold.server.internal.cluster.collect.Scratch;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Replica;
import io.onefold.server.internal.cluster.lead.Terrain;
import io.onefold.server.internal.cluster.origin.Founding;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.work.Clockwork;
import io.onefold.server.internal.cluster.work.RealClockwork;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Real engines on disks in memory, with a log and a network that stay within the process. */
final class TestCluster implements Closeable {
    private static final int GROUPS = 8;

    final Clockwork clock = new RealClockwork();
    final LoopbackNetwork network = new LoopbackNetwork(clock);
    private LoopbackLog log = new LoopbackLog();
    private final Random random = new Random(1);
    private final List<Box> boxes = new ArrayList<>();
    private final Charter charter;
    private final Duration grace;
    private final long memoryBytes;

    private final class Box {
        Id id = Id.random(random);
        final Id disk = Id.random(random);
        final String address = "node" + boxes.size() + ":1";

        /** The second disk takes what a collection spills. */
        Machine machine = new Machine(2);

        MemberEngine engine;
    }

    TestCluster(int nodes, Erasure code, boolean encrypted, Duration grace, long memoryBytes) throws IOException {
        this.grace = grace;
        this.memoryBytes = memoryBytes;
        charter = new Charter(
                Id.random(random),
                code,
                Chunking.contentDefined(),
                encrypted ? Keyring.generate(random) : Keyring.NONE);
        for (int i = 0; i < nodes; i++) {
            add();
        }
        assertThat(control().submit(new Terrain(control().layout()).firstMap(code, GROUPS)))
                .isTrue();
        Founding.run(engine(0));
    }

    int add() throws IOException {
        Box box = new Box();
        boxes.add(box);
        box.machine.device(1).lock().close();
        Device device = box.machine.device(0);
        device.lock().close();
        try (Device.OutputFile descriptor = device.create(NodeDisk.DESCRIPTOR)) {
            descriptor.sync();
        }
        start(boxes.size() - 1);
        return boxes.size() - 1;
    }

    void start(int node) throws IOException {
        Box box = boxes.get(node);
        Replica replica = new Replica(charter.cluster(), charter.keys());
        Control control = new Control(charter, box.id, replica, log.attach(box.address, replica));
        MemoryPlan memory = new MemoryPlan(memoryBytes);
        Supplier<Id> ids = () -> Id.random(random);
        box.engine = new MemberEngine(new MemberSetup(
                control,
                box.address,
                "",
                List.of(new NodeDisk(box.disk, device(node), 1L << 40, charter.cluster(), ids)),
                network.attach(box.address),
                clock,
                ids,
                MemoryDatabase.FACTORY,
                new Scratch.Place(MemoryDatabase.FACTORY, box.machine.device(1), 4096),
                memory,
                new Workers(),
                new CpuFingerprints(charter.keys()),
                true,
                grace,
                GROUPS));
        await("node " + node + " enrols", box.engine.presence()::isEnrolled);
    }

    /** Cuts its power. */
    void kill(int node) throws IOException {
        Box box = boxes.get(node);
        network.detach(box.address);
        log.detach(box.address);
        Machine dead = box.machine;
        box.machine = dead.afterPowerCut(random);
        dead.halt();
        try {
            box.engine.store().close();
        } catch (IOException expected) {
            // Its disks are off.
        }
        box.engine = null;
    }

    void loseRaftAndTheFirstNode() throws IOException {
        close();
        log = new LoopbackLog();
        for (int node = 1; node < boxes.size(); node++) {
            boxes.get(node).id = Id.random(random);
            device(node).deleteIndex();
            start(node);
        }
    }

    void killAndAwaitDown(int node) throws IOException {
        kill(node);
        await("node " + node + " is down", () -> !layout().isUp(id(node)));
    }

    Id id(int node) {
        return boxes.get(node).id;
    }

    String address(int node) {
        return boxes.get(node).address;
    }

    MemoryDevice device(int node) {
        return boxes.get(node).machine.device(0);
    }

    MemberEngine engine(int node) {
        return boxes.get(node).engine;
    }

    Onefold store(int node) {
        return engine(node).store();
    }

    Control control() {
        return boxes.stream()
                .filter(box -> box.engine != null)
                .findFirst()
                .orElseThrow()
                .engine
                .parts()
                .control();
    }

    Layout layout() {
        return control().layout();
    }

    /** The size of a node's fragments. */
    long bytesOn(int node) throws IOException {
        return engine(node).parts().disks().getFirst().storedBytes();
    }

    long bytes() throws IOException {
        long sum = 0;
        for (int node = 0; node < boxes.size(); node++) {
            sum += engine(node) == null ? 0 : bytesOn(node);
        }
        return sum;
    }

    void await(String what, Task.Work<Boolean> condition) throws IOException {
        long deadline = clock.after(Duration.ofMinutes(1));
        while (!condition.call()) {
            assertThat(clock.isPast(deadline)).as("waiting until " + what).isFalse();
            clock.sleep(Duration.ofMillis(5));
        }
    }

    void awaitHealed() throws IOException {
        await("all is whole", () -> !layout().owesRepairs(charter.erasure()));
    }

    void awaitBalanced() throws IOException {
        await(
                "all is at home",
                () -> layout().aim() == new Terrain(layout()).digest()
                        && layout().groups().stream()
                                .flatMap(group -> group.components().stream())
                                .allMatch(each -> each.site().equals(each.home())));
        awaitHealed();
    }

    @Override
    public void close() throws IOException {
        for (int node = 0; node < boxes.size(); node++) {
            if (engine(node) != null) {
                kill(node);
            }
        }
    }
}
