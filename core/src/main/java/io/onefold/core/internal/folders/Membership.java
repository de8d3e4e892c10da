package io.onefold.core.internal.folders;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Chunking;
import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds a store's folders for this process, and keeps their descriptors in step. */
public final class Membership implements Closeable {
    public static final String DESCRIPTOR_FILE = Descriptor.FILE;

    /** The file that makes a folder a cluster node's. */
    public static final String NODE_FILE = "onefold.node";

    /** What a node that waits to found a cluster leaves in a folder. It holds no promise yet. */
    public static final String CANDIDATE_FILE = "onefold.candidate";

    private final List<Device> given;
    private final FolderLocks locks;
    private final Keyring keys;
    private final Folders folders;

    /** It is held while the disks work, and a monitor would be handed over at times that no simulation can choose. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile Descriptor descriptor;

    private Membership(List<Device> given, FolderLocks locks, Roster roster, Workers workers, RandomGenerator entropy)
            throws IOException {
        this.given = given;
        this.locks = locks;
        keys = roster.keys();
        descriptor = roster.descriptor();
        folders = new Folders(descriptor.members().size(), descriptor.erasure(), roster.present(), workers, entropy);
        Folders.Preparation inStep = () -> {
            if (!roster.current()) {
                publish(descriptor);
            }
            folders.onAllAtOnce(folders.up(), Folder::createDirectories);
        };
        if (roster.isNew()) {
            inStep.run();
        } else {
            folders.prepare(inStep);
        }
    }

    public static Membership open(List<Device> devices, Wishes wishes, Workers workers) throws IOException {
        return open(devices, wishes, workers, new SecureRandom());
    }

    public static Membership open(List<Device> devices, Wishes wishes, Workers workers, RandomGenerator entropy)
            throws IOException {
        for (Device device : devices) {
            if (isNodes(device)) {
                throw new ForeignFileException(
                        device.describe("") + " belongs to a node of a cluster, which nothing else may open:"
                                + " start the node with --peer-listen, and commands will work through it");
            }
        }
        return open(devices, new FolderLocks(Device::lock), wishes, workers, entropy);
    }

    /** Whether a folder with these entries counts as empty. */
    public static boolean isBlank(List<String> entries) {
        return Finding.HARMLESS.containsAll(entries);
    }

    private static boolean isNodes(Device device) {
        try {
            return device.size(NODE_FILE) >= 0;
        } catch (IOException absent) {
            return false;
        }
    }

    /** Opens a store for the node that is taking it into a cluster, and holds its folders already. */
    public static Membership openHeld(List<Device> devices, Wishes wishes, Workers workers) throws IOException {
        return open(devices, new FolderLocks(device -> () -> {}), wishes, workers, new SecureRandom());
    }

    private static Membership open(
            List<Device> devices, FolderLocks locks, Wishes wishes, Workers workers, RandomGenerator entropy)
            throws IOException {
        try {
            return new Membership(devices, locks, Roster.call(devices, wishes, locks, entropy), workers, entropy);
        } catch (IOException | RuntimeException e) {
            locks.close();
            throw e;
        }
    }

    public Id store() {
        return descriptor.store();
    }

    public Chunking chunking() {
        return descriptor.chunking();
    }

    public @Nullable WrappedKey wrappedKey() {
        return descriptor.key();
    }

    public Keyring keys() {
        return keys;
    }

    public Folders folders() {
        return folders;
    }

    /** The folder with the current index, if it is up. */
    public Optional<Folder> indexHome() {
        int slot = descriptor.members().indexOf(descriptor.indexHome());
        return folders.up().stream().filter(folder -> folder.slot() == slot).findAny();
    }

    /** Records that the index is now in {@code folder}, where there must be no older one. */
    public void moveIndexTo(Folder folder) throws IOException {
        lock.lock();
        try {
            Id member = descriptor.members().get(folder.slot());
            if (!member.equals(descriptor.indexHome())) {
                // A minority writes nothing. Its next start builds an index again.
                Descriptor next = descriptor.withIndexHome(member);
                if (folders.isWritable()) {
                    publish(next);
                }
                descriptor = next;
            }
        } finally {
            lock.unlock();
        }
    }

    public void changeSecret(Credential credential) throws IOException {
        lock.lock();
        try {
            if (!keys.encrypts()) {
                throw new OnefoldException("the store is not encrypted, and only a new store can be");
            }
            if (folders.lost() > 0) {
                throw new OnefoldException(
                        "a lost folder would still open with the old secret: bring it back or replace it first");
            }
            publish(descriptor.withKey(WrappedKey.wrap(keys, credential, store())));
            if (folders.lost() > 0) {
                throw new OnefoldException(
                        "the secret is changed, but a folder failed and still opens with the old one: run a repair");
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Makes every copy that has been taken of a single folder recognisably old. What is removed with all folders present
     * leaves no notice, so such a copy could bring it back.
     */
    public void outdateCopies() throws IOException {
        lock.lock();
        try {
            if (folders.count() > 1 && folders.lost() == 0) {
                // A copy may hold the next generation already, from an attempt that a crash cut short.
                publish(descriptor.nextGeneration());
                raiseFloor();
            }
        } finally {
            lock.unlock();
        }
    }

    /** The floor holds only if every folder has its draft, since one without would look like an old copy. */
    private void raiseFloor() throws IOException {
        Descriptor raised = descriptor.withRaisedFloor();
        draft(raised);
        if (folders.lost() > 0) {
            publish(descriptor.nextGeneration());
        } else {
            descriptor = raised;
            folders.onAllAtOnce(folders.up(), Membership::install);
        }
    }

    /** Looks at every folder again, and returns what is wrong with each that is not up. One that has vanished is set aside. */
    public List<String> inspect() throws IOException {
        lock.lock();
        try {
            List<String> complaints = new ArrayList<>();
            for (Device device : given) {
                Finding finding = Finding.in(device);
                Folder folder = upOn(device);
                if (folder != null && finding.slotIn(descriptor) != folder.slot()) {
                    folders.remove(folder);
                }
                if (upOn(device) == null) {
                    complaints.add(
                            finding.slotIn(descriptor) >= 0
                                    ? device.describe("") + " has been out of use"
                                    : finding.complaint());
                }
            }
            while (complaints.size() < folders.lost()) {
                complaints.add("one of the store's " + folders.count() + " folders was not given");
            }
            return complaints.subList(0, folders.lost());
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Folder upOn(Device device) {
        return folders.up().stream()
                .filter(folder -> folder.device().equals(device))
                .findAny()
                .orElse(null);
    }

    /**
     * Takes back the members that work again and, if told to {@code replace}, gives the other lost slots to blank folders.
     *
     * @param upToDate whether this process has seen every write, so that a member which returns can bring no news
     */
    public void admit(boolean replace, boolean upToDate) throws IOException {
        lock.lock();
        try {
            admitCandidates(replace, upToDate);
        } finally {
            lock.unlock();
        }
    }

    private void admitCandidates(boolean replace, boolean upToDate) throws IOException {
        Map<Integer, Folder> joining = new TreeMap<>();
        Deque<Device> spares = new ArrayDeque<>();
        for (Device device : given) {
            Finding finding = upOn(device) == null ? Finding.in(device) : null;
            if (finding != null && finding.slotIn(descriptor) >= 0) {
                if (!upToDate) {
                    throw new OnefoldException(
                            device.describe("") + " is back, and may hold newer data: open the store again");
                }
                joining.put(finding.slotIn(descriptor), new Folder(finding.slotIn(descriptor), device));
            } else if (finding != null && replace && finding.state() == Finding.State.BLANK) {
                spares.add(device);
            }
        }
        folders.up().forEach(folder -> joining.remove(folder.slot()));
        List<Id> members = new ArrayList<>(descriptor.members());
        // Past M lost folders nothing can be rebuilt, and replacing one would shut out data that may yet come back.
        if (folders.lost() - joining.size() <= folders.erasure().parity()) {
            for (int slot :
                    vacantSlots(joining.keySet()).stream().limit(spares.size()).toList()) {
                members.set(slot, folders.newId());
                joining.put(slot, new Folder(slot, spares.remove()));
            }
        }
        if (!joining.isEmpty()) {
            join(joining.values(), descriptor.withMembers(members));
        }
    }

    private List<Integer> vacantSlots(Set<Integer> filled) {
        return IntStream.range(0, folders.count())
                .boxed()
                .filter(slot ->
                        !filled.contains(slot) && folders.up().stream().noneMatch(folder -> folder.slot() == slot))
                .toList();
    }

    private void join(Collection<Folder> joining, Descriptor next) throws IOException {
        for (Folder folder : joining) {
            locks.release(folder.device());
            Finding finding = locks.lockAndLook(folder.device());
            if (finding.state() == Finding.State.UNUSABLE) {
                throw requireNonNull(finding.problem());
            }
            draft(folder, next);
        }
        publish(next);
        for (Folder folder : joining) {
            install(folder);
            folder.createDirectories();
            folders.add(folder);
        }
    }

    /** Every folder has its draft before any is renamed, so a crash cannot make a new store look as if it had lost some. */
    private void publish(Descriptor next) throws IOException {
        draft(next);
        descriptor = next;
        folders.onAllAtOnce(folders.up(), Membership::install);
    }

    private void draft(Descriptor next) throws IOException {
        folders.onAllAtOnce(folders.up(), folder -> draft(folder, next));
    }

    /** A draft may be a folder's only proof of the generation it has seen, so the next takes its place in one step. */
    private static void draft(Folder folder, Descriptor next) throws IOException {
        folder.write(Descriptor.SCRAP, next.encode(next.members().get(folder.slot())));
        folder.device().rename(Descriptor.SCRAP, Descriptor.DRAFT);
        folder.device().sync("");
    }

    private static void install(Folder folder) throws IOException {
        folder.device().rename(Descriptor.DRAFT, Descriptor.FILE);
        folder.device().sync("");
    }

    @Override
    public void close() throws IOException {
        lock.lock();
        try {
            locks.close();
        } finally {
            lock.unlock();
        }
    }
}
