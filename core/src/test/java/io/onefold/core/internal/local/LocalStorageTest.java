package io.onefold.core.internal.local;

import io.onefold.core.Stores;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.storage.StorageContract;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.MemoryDatabase;
import io.onefold.core.sim.MemoryDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Holds the storage of one machine to the contract. */
class LocalStorageTest {

    abstract static class OnAMachine extends StorageContract {
        private static final MemoryPlan MEMORY = new MemoryPlan(256 << 10);

        private final Wishes wishes;
        private final PackTools tools = new PackTools(MEMORY);
        private Machine machine;

        OnAMachine(Erasure erasure, Credential credential) {
            wishes = new Wishes(true, null, erasure, credential);
            machine = new Machine(erasure.fragments());
        }

        @Override
        protected Storage open() throws IOException {
            Membership folders = Membership.open(List.copyOf(machine.devices()), wishes, tools.workers());
            return new LocalStorage(folders, MemoryDatabase.FACTORY, tools, MEMORY);
        }

        @Override
        protected void crash() {
            machine = machine.afterPowerCut(new Random(0));
            machine.devices().forEach(MemoryDevice::deleteIndex);
        }

        @AfterEach
        void releaseThreads() {
            tools.close();
        }
    }

    @Nested
    class Plain extends OnAMachine {
        Plain() {
            super(Erasure.NONE, null);
        }
    }

    @Nested
    class Coded extends OnAMachine {
        Coded() {
            super(new Erasure(4, 2), null);
        }
    }

    @Nested
    class Encrypted extends OnAMachine {
        Encrypted() {
            super(new Erasure(2, 1), new Credential(false, "a key that stands for 32 random bytes"));
        }
    }

    /** Real files and RocksDB. A copy of the files stands in for the crash. */
    @Nested
    class OnDisk extends StorageContract {
        private final MemoryPlan memory = new MemoryPlan(256 << 10);
        private final PackTools tools = new PackTools(memory);
        private final List<Membership> held = new ArrayList<>();

        @TempDir
        Path directory;

        private int crashes;

        private Path folder() {
            return directory.resolve("store" + crashes);
        }

        @Override
        protected Storage open() throws IOException {
            held.add(Membership.open(
                    List.of(new FolderDevice(folder())), new Wishes(true, null, null, null), tools.workers()));
            return new LocalStorage(held.getLast(), RocksDatabase.FACTORY, tools, memory);
        }

        @Override
        protected void crash() throws IOException {
            Path old = folder();
            crashes++;
            for (Path file : Stores.files(old)) {
                if (!file.startsWith(old.resolve("index"))) {
                    Path copy = folder().resolve(old.relativize(file));
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy);
                }
            }
        }

        @AfterEach
        void release() throws IOException {
            tools.close();
            for (Membership folders : held) {
                folders.close();
            }
        }
    }
}
