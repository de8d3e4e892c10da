package io.onefold.core.internal.folders;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store's folders, locked, and which of them are up. */
public final class Folders {
    private static final Logger LOG = LoggerFactory.getLogger(Folders.class);

    /** A change to one folder. */
    public interface Step {
        void on(Folder folder) throws IOException;
    }

    private final int count;
    private final Erasure erasure;
    private final Workers workers;
    private final RandomGenerator entropy;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicInteger failures = new AtomicInteger();
    private volatile List<Folder> up;
    private volatile List<Folder> readable;
    private volatile @Nullable StoreFullException fullAtStart;

    Folders(int count, Erasure erasure, List<Folder> present, Workers workers, RandomGenerator entropy) {
        this.count = count;
        this.erasure = erasure;
        this.workers = workers;
        this.entropy = entropy;
        up = present;
        readable = present;
    }

    public int count() {
        return count;
    }

    public Erasure erasure() {
        return erasure;
    }

    /** An id for a new file or folder. */
    public Id newId() {
        return Id.random(entropy);
    }

    public List<Folder> up() {
        return up;
    }

    /** The folders that are up, and those that failed a write and may still give what they have. */
    public List<Folder> readable() {
        return readable;
    }

    public int lost() {
        return count - up.size();
    }

    /** How often a folder has been set aside since the store was opened. */
    public int failures() {
        return failures.get();
    }

    /** The slot where a file's copy or fragment with that number goes when all folders are up. */
    public int slotOf(Id file, int number) {
        return (Math.floorMod(file.low(), count) + number) % count;
    }

    /** The folders that are up, in the order in which they take that file's copies or fragments. */
    public List<Folder> upFor(Id file) {
        return up.stream()
                .sorted(Comparator.comparingInt(folder -> Math.floorMod(folder.slot() - slotOf(file, 0), count)))
                .toList();
    }

    /** Two majorities share a folder, so a writer always learns that an earlier one has been there. */
    public boolean hasQuorum() {
        return isWritableWith(up.size());
    }

    public boolean isWritable() {
        return fullAtStart == null && hasQuorum();
    }

    /** What a start does before anything else may be written. */
    public interface Preparation {
        void run() throws IOException;
    }

    /** Prepares a store that can write. With no room for that, the store stays open for reading. */
    public void prepare(Preparation preparation) throws IOException {
        try {
            if (isWritable()) {
                preparation.run();
            }
        } catch (StoreFullException e) {
            stayReadOnly(e);
        }
    }

    /** Refuses all writes of this run, whose start found no room for what it had to do. */
    public void stayReadOnly(StoreFullException cause) {
        fullAtStart = cause;
    }

    private boolean isWritableWith(int folders) {
        return 2 * folders > count && count - folders <= erasure.parity();
    }

    public void requireWritable() throws OnefoldException {
        StoreFullException full = fullAtStart;
        if (full != null) {
            throw new StoreFullException(
                    "the store is read-only, because its disk was full when it was opened: free some space and open it again",
                    full);
        }
        if (!isWritable()) {
            throw new OnefoldException("the store is read-only, because only " + up.size() + " of its " + count
                    + " folders are there: bring the others back"
                    + (lost() <= erasure.parity() ? ", or replace them and run a repair" : ""));
        }
    }

    /** Whether any set of folders that can write is sure to include one of these. */
    public boolean wouldBeSeen(List<Folder> holders) {
        long live = holders.stream().filter(up::contains).count();
        return !isWritableWith(count - Math.toIntExact(live));
    }

    /** How a message should name a file that may be in any of the folders. */
    public String describe(String name) {
        return count == 1 ? readable.getFirst().device().describe(name) : name;
    }

    /** The room on the fullest folder. */
    public long freeBytes() {
        return up.stream()
                .mapToLong(folder -> folder.device().freeBytes())
                .min()
                .orElse(0);
    }

    /**
     * Takes a step on each of those folders that is up. One that fails it is set aside if the store can go on without it,
     * and otherwise the failure is thrown, once all have been tried.
     */
    public void onEach(List<Folder> folders, Step step) throws IOException {
        run(folders, step, false);
    }

    /** Like {@link #onEach}, but side by side, for steps that wait for the disks. */
    public void onAllAtOnce(List<Folder> folders, Step step) throws IOException {
        run(folders, step, true);
    }

    /** Closes files, also those on folders that were set aside, where a failure no longer matters. */
    public void closeAll(Map<Folder, ? extends Closeable> files) throws IOException {
        IOException failure = null;
        for (Map.Entry<Folder, ? extends Closeable> file : files.entrySet()) {
            try {
                file.getValue().close();
            } catch (IOException e) {
                failure = up.contains(file.getKey()) ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void run(List<Folder> folders, Step step, boolean atOnce) throws IOException {
        List<Task<Optional<IOException>>> tasks = new ArrayList<>();
        for (Folder folder : folders) {
            tasks.add(new Task<>(() -> attempt(folder, step)));
            if (atOnce && tasks.size() > 1) {
                workers.inBackground(tasks.getLast());
            }
        }
        Optional<IOException> failure = Optional.empty();
        for (Task<Optional<IOException>> task : tasks) {
            Optional<IOException> outcome = task.join();
            failure = failure.or(() -> outcome);
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private Optional<IOException> attempt(Folder folder, Step step) {
        try {
            if (up.contains(folder)) {
                step.on(folder);
            }
            return Optional.empty();
        } catch (IOException e) {
            boolean disksFault = !(e instanceof OnefoldException || Device.isOwnFault(e));
            return disksFault && setAside(folder, String.valueOf(e.getMessage())) ? Optional.empty() : Optional.of(e);
        }
    }

    /**
     * Stops writing to a folder, unless the store could then not write at all. One that has vanished goes even so, if the
     * others have all the data, since reads must not depend on it. Returns whether it is out of use.
     */
    public boolean setAside(Folder folder, String cause) {
        return setAside(folder, cause, folder::hasVanished);
    }

    /** {@code stopsReads} tells whether the folder is so broken that reads would fail if it stayed. */
    public boolean setAside(Folder folder, String cause, BooleanSupplier stopsReads) {
        lock.lock();
        try {
            if (up.contains(folder)
                    && (isWritableWith(up.size() - 1) || (lost() < erasure.parity() && stopsReads.getAsBoolean()))) {
                LOG.error(
                        "{} has failed ({}). The store goes on without it: mend or replace it, and run a repair.",
                        folder,
                        cause);
                remove(folder);
            }
            return !up.contains(folder);
        } finally {
            lock.unlock();
        }
    }

    void remove(Folder folder) {
        lock.lock();
        try {
            up = up.stream().filter(other -> !other.equals(folder)).toList();
            failures.incrementAndGet();
        } finally {
            lock.unlock();
        }
    }

    void add(Folder folder) {
        lock.lock();
        try {
            up = Stream.concat(up.stream(), Stream.of(folder)).toList();
            readable = Stream.concat(
                            readable.stream()
                                    .filter(other -> other.slot() != folder.slot()
                                            && !other.device().equals(folder.device())),
                            Stream.of(folder))
                    .toList();
        } finally {
            lock.unlock();
        }
    }
}
