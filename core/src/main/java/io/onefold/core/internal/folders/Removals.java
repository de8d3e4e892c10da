package io.onefold.core.internal.folders;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Deletes packs and segments from all folders. With several, a crash or a lost folder leaves remnants, which look like a
 * file that has lost too many copies; so a notice of the removal is written first, and stays until every folder has obeyed.
 */
public final class Removals {
    private static final String SUFFIX = ".list";
    private static final String FORGOTTEN_SUFFIX = ".forgotten";

    private final Membership membership;
    private final Folders folders;
    private final Id store;
    private final Function<Id, List<String>> fileNames;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Id> announced = ConcurrentHashMap.newKeySet();
    private final Set<Id> notices = new HashSet<>();

    /** Announced on so few folders that a run may have missed that, and have come to need them again. */
    private final Set<Id> doubtful = ConcurrentHashMap.newKeySet();

    private final Set<Id> forgotten = ConcurrentHashMap.newKeySet();
    private volatile boolean hasSyncedEarlierRuns;

    /** {@code fileNames} gives every name that a pack or a segment with that id could have. */
    public Removals(Membership membership, Function<Id, List<String>> fileNames) throws IOException {
        this.membership = membership;
        folders = membership.folders();
        store = membership.store();
        this.fileNames = fileNames;
        Map<Id, List<Folder>> witnesses = new HashMap<>();
        folders.onEach(folders.up(), folder -> {
            for (String name : folder.device().list(Folder.REMOVED)) {
                Id pack = Id.inFileName(name, FORGOTTEN_SUFFIX);
                if (pack != null) {
                    forgotten.add(pack);
                }
                Id notice = Id.inFileName(name, SUFFIX);
                if (notice != null) {
                    notices.add(notice);
                    for (Id file : read(folder.device(), notice)) {
                        witnesses
                                .computeIfAbsent(file, unused -> new ArrayList<>())
                                .add(folder);
                    }
                }
            }
        });
        witnesses.forEach((file, found) -> {
            announced.add(file);
            if (!folders.wouldBeSeen(found.stream().distinct().toList())) {
                doubtful.add(file);
            }
        });
    }

    private List<Id> read(Device device, Id notice) throws IOException {
        List<Id> files = new ArrayList<>();
        String name = nameOf(notice);
        Bytes file = device.read(name, 0, Math.toIntExact(device.size(name)));
        try {
            FileHeader.decode(file, device.describe(name)).requireIdentity(store, notice, device.describe(name));
            ByteSource source = ByteSource.checked(file, name);
            source.bytes(FileHeader.BYTES);
            while (source.remaining() > 0) {
                files.add(source.id());
            }
        } catch (CorruptDataException expected) {
            // Nothing is deleted until every copy of the notice is synced, so a torn one says nothing.
        }
        return files;
    }

    private static String nameOf(Id notice) {
        return Folder.REMOVED + "/" + notice + SUFFIX;
    }

    /** Whether remnants of this file are to be expected. */
    public boolean wasAnnounced(Id file) {
        return announced.contains(file);
    }

    /** Those that may be needed after all. */
    public List<Id> inDoubt() {
        return doubtful.stream().sorted().toList();
    }

    public List<Id> condemned() {
        return announced.stream().filter(this::isCondemned).toList();
    }

    /** Whether it is certain that nothing needs this file, however much of it is left. */
    public boolean isCondemned(Id file) {
        return announced.contains(file) && !doubtful.contains(file);
    }

    /** Notes for good that the store does without a lost pack's roots. Put back later, they could revive a name that was deleted. */
    public void forget(Id pack) throws IOException {
        folders.onAllAtOnce(folders.up(), folder -> {
            folder.write(
                    Folder.REMOVED + "/" + pack + FORGOTTEN_SUFFIX,
                    new FileHeader(FileHeader.Type.REMOVALS, store, pack).encode());
            folder.device().sync(Folder.REMOVED);
        });
        forgotten.add(pack);
    }

    public boolean isForgotten(Id pack) {
        return forgotten.contains(pack);
    }

    /** Whether nothing that was removed can come back. */
    public boolean isSettled() throws IOException {
        // A killed process may have deleted files and not synced that, so that a power cut would bring them back.
        if (!hasSyncedEarlierRuns) {
            hasSyncedEarlierRuns = syncDeletions();
        }
        return hasSyncedEarlierRuns && announced.isEmpty();
    }

    /** Returns whether every folder took part. */
    private boolean syncDeletions() throws IOException {
        List<Folder> before = folders.up();
        int failures = folders.failures();
        folders.onAllAtOnce(before, Folder::syncDeletions);
        return before.size() == folders.count() && failures == folders.failures();
    }

    /** A segment that an old copy of a folder brings back is only sealed once more. */
    public void removeSegment(Id segment) throws IOException {
        remove(List.of(segment), false);
    }

    public void removePacks(Collection<Id> packs) throws IOException {
        remove(packs, !packs.isEmpty());
    }

    private void remove(Collection<Id> files, boolean outdatesCopies) throws IOException {
        lock.lock();
        try {
            announced.addAll(files);
            Id notice = folders.count() > 1 && !files.isEmpty() ? announce(files) : null;
            if (notice != null) {
                // A later run doubts a notice that too few folders took, so nothing may go on the strength of one.
                folders.requireWritable();
            }
            if (delete(files) && (!outdatesCopies || outdateCopies())) {
                files.forEach(announced::remove);
                withdraw(notice == null ? List.of() : List.of(notice));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether it is done. Until then a notice must stay, for an old copy of a folder may have what it names. */
    private boolean outdateCopies() throws IOException {
        membership.outdateCopies();
        return folders.lost() == 0;
    }

    /**
     * Finishes the earlier removals if every folder is up, and otherwise makes sure that each that is up knows of them.
     *
     * @param inUse the files that must stay: a notice that a crash left on a few folders may have been missed since
     */
    public void settle(FileTest inUse) throws IOException {
        lock.lock();
        try {
            List<Id> obsolete = List.copyOf(notices);
            for (Id file : List.copyOf(announced)) {
                if (inUse.test(file)) {
                    announced.remove(file);
                }
            }
            doubtful.clear();
            if (folders.count() > 1 && !announced.isEmpty()) {
                folders.onAllAtOnce(folders.up(), Removals::syncNotices);
            }
            // A file that is not there may have been deleted by an attempt that did not get to sync.
            if (folders.lost() == 0
                    && delete(announced)
                    && (announced.isEmpty() || (syncDeletions() && outdateCopies()))) {
                announced.clear();
            } else if (!announced.isEmpty()) {
                announce(announced);
            }
            withdraw(obsolete);
            if (folders.count() > 1) {
                // Writes may now rely on a file that a notice named, whether this run withdrew it or a killed one did.
                folders.onAllAtOnce(folders.up(), folder -> folder.device().sync(Folder.REMOVED));
            }
        } finally {
            lock.unlock();
        }
    }

    /** A killed process may have left them only in the page cache. */
    private static void syncNotices(Folder folder) throws IOException {
        for (String name : folder.device().list(Folder.REMOVED)) {
            folder.device().sync(Folder.REMOVED + "/" + name);
        }
        folder.device().sync(Folder.REMOVED);
    }

    /** A question about a pack or a segment. */
    public interface FileTest {
        boolean test(Id file) throws IOException;
    }

    private Id announce(Collection<Id> files) throws IOException {
        Id notice = folders.newId();
        ByteSink sink = new ByteSink().bytes(new FileHeader(FileHeader.Type.REMOVALS, store, notice).encode());
        files.forEach(sink::id);
        Bytes contents = sink.checksum().view();
        notices.add(notice);
        folders.onAllAtOnce(folders.up(), folder -> {
            folder.write(nameOf(notice), contents);
            folder.device().sync(Folder.REMOVED);
        });
        return notice;
    }

    /** Returns whether every folder took part. */
    private boolean delete(Collection<Id> files) throws IOException {
        List<Folder> before = folders.up();
        int failures = folders.failures();
        folders.onAllAtOnce(before, folder -> {
            deleteFrom(folder, files);
            if (folders.count() > 1 && !files.isEmpty()) {
                // A folder that has vanished has none of the files, and one that dropped out for a moment has them
                // again.
                do {
                    folder.device().size(Descriptor.FILE);
                } while (deleteFrom(folder, files));
                folder.device().size(Descriptor.FILE);
            }
        });
        return before.size() == folders.count() && failures == folders.failures();
    }

    /** Returns whether any of them was there. */
    private boolean deleteFrom(Folder folder, Collection<Id> files) throws IOException {
        Set<String> directories = new TreeSet<>();
        for (Id file : files) {
            for (String name : fileNames.apply(file)) {
                if (folder.device().delete(name)) {
                    directories.add(name.substring(0, name.lastIndexOf('/')));
                }
            }
        }
        for (String directory : directories) {
            folder.device().sync(directory);
        }
        return !directories.isEmpty();
    }

    private void withdraw(List<Id> obsolete) throws IOException {
        for (Id notice : obsolete) {
            folders.onEach(folders.up(), folder -> folder.device().delete(nameOf(notice)));
            notices.remove(notice);
        }
    }
}
