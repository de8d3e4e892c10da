package io.onefold.core.internal.fragment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.Removals;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The packs in a store's folders, as bytes. */
public final class PackShelf {
    private static final Logger LOG = LoggerFactory.getLogger(PackShelf.class);
    private static final int MAX_SUSPECTS = 64;
    private static final int REMEMBERED_SURVEYS = 4096;

    private record Directory(Folder folder, int firstByte) {}

    private final Folders folders;
    private final Id store;
    private final Removals removals;
    private final Workers workers;
    private final int cellBytes;
    private final Redundancy redundancy;
    private final Cache<Id, Survey> surveys = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(REMEMBERED_SURVEYS)
            .build();
    private final Set<Directory> syncedDirectories = ConcurrentHashMap.newKeySet();

    private final Set<Id> suspects = ConcurrentHashMap.newKeySet();

    private final Set<Id> strays = ConcurrentHashMap.newKeySet();

    /** Keeps a rebuilt fragment from appearing after its pack was removed. */
    private final ReentrantLock mending = new ReentrantLock();

    private final LongAdder damagedReads = new LongAdder();
    private volatile boolean mendsOnRead;

    public PackShelf(Folders folders, Id store, Removals removals, Workers workers, int cellBytes) {
        this.folders = folders;
        this.store = store;
        this.removals = removals;
        this.workers = workers;
        this.cellBytes = cellBytes;
        redundancy = new Redundancy(folders);
    }

    /** How a message should name a pack. */
    public String describe(Id pack) {
        return folders.describe(PackNames.published(pack));
    }

    /** What is wrong with a pack whose code is narrower than the store's, if all folders are up so that it need not be. */
    public Optional<String> narrowCode(Shape pack) {
        return folders.lost() == 0 && !pack.code().equals(folders.erasure())
                ? Optional.of(describe(pack.pack()) + " was written with only " + pack.code())
                : Optional.empty();
    }

    public Redundancy redundancy() {
        return redundancy;
    }

    /** Starts a pack on the folders that are up, with a narrower code if they are too few for the store's. */
    public PackDraft create(boolean metadata) throws IOException {
        while (true) {
            folders.requireWritable();

            Shape shape = new Shape(
                    folders.newId(),
                    metadata,
                    folders.erasure().over(folders.up().size()),
                    cellBytes,
                    0);
            PackDraft draft = new PackDraft(this, folders, store, shape);
            if (draft.isSafe()) {
                return draft;
            }
            draft.discard();
        }
    }

    void published(Shape shape, int fragments) {
        redundancy.note(fragments, shape.code().data());
    }

    /** Notes packs that a failure may have left on disk and out of the index, where the next start would put them. */
    public void noteStrays(List<Id> packs) {
        strays.addAll(packs);
    }

    public List<Id> strays() {
        return List.copyOf(strays);
    }

    /** Notes that these are now either indexed or removed. */
    public void settleStrays(List<Id> packs) {
        packs.forEach(strays::remove);
    }

    /** Whether the next start is sure to find no pack or segment that this run does not know of. */
    public boolean isTidy() throws IOException {
        return strays.isEmpty() && folders.lost() == 0 && removals.isSettled();
    }

    void ensureDirectory(Folder folder, int firstByte) throws IOException {
        if (!syncedDirectories.contains(new Directory(folder, firstByte))) {
            folder.device().createDirectory(PackNames.directory(firstByte));
            folder.device().sync(Folder.PACKS);
            syncedDirectories.add(new Directory(folder, firstByte));
        }
    }

    /** Forgets what it knows of the folders, since some have been swapped. */
    public void foldersChanged() {
        syncedDirectories.clear();
        surveys.invalidateAll();
    }

    /** The pack, or null if no folder has any of it. */
    public @Nullable CodedPack open(Id pack) throws IOException {
        Map<Integer, Folder> expected = new TreeMap<>();
        for (Folder folder : folders.up()) {
            expected.put(Math.floorMod(folder.slot() - folders.slotOf(pack, 0), folders.count()), folder);
        }
        try {
            Folder first = expected.values().iterator().next();
            return new CodedPack(
                    this,
                    Shape.read(first.device(), PackNames.published(pack), store, pack)
                            .shape(),
                    expected);
        } catch (IOException | NoSuchElementException e) {
            Survey survey = surveyAfresh(pack);
            return survey.foundNothing() ? null : new CodedPack(this, survey.requireShape(pack), survey.holders());
        }
    }

    Survey survey(Id pack) throws IOException {
        Survey known = surveys.getIfPresent(pack);
        return known != null ? known : surveyAfresh(pack);
    }

    Survey surveyAfresh(Id pack) throws IOException {
        Survey survey = Survey.of(folders, store, pack);
        surveys.put(pack, survey);
        return survey;
    }

    void forgetSurvey(Id pack) {
        surveys.invalidate(pack);
    }

    /** How many more folders this pack could lose; negative if it has lost too many. */
    public int margin(Id pack) throws IOException {
        return survey(pack).margin(folders);
    }

    /** Whether a write may rely on this pack: it would survive one more failure, if the store's code is meant to. */
    public boolean protects(Id pack) throws IOException {
        return folders.erasure().parity() == 0 || redundancy.survivableFailures() > 0 || margin(pack) > 0;
    }

    /** Whether a read that had to decode has the pack mended in the background. */
    public void mendOnRead(boolean enabled) {
        mendsOnRead = enabled;
    }

    public long damagedReads() {
        return damagedReads.sum();
    }

    void suspect(Id pack) throws IOException {
        Survey survey = survey(pack);
        boolean onlyLostFolders = survey.faults().isEmpty()
                && folders.lost() > 0
                && survey.holders().values().containsAll(folders.up());
        if (!onlyLostFolders) {
            damagedReads.increment();
        }
        if (mendsOnRead
                && folders.isWritable()
                && !onlyLostFolders
                && suspects.size() < MAX_SUSPECTS
                && suspects.add(pack)) {
            workers.inBackground(() -> mendSuspect(pack));
        }
    }

    private void mendSuspect(Id pack) {
        try {
            PackHealth health = check(pack, true);
            health.noteIn(redundancy);
            health.faults().forEach(fault -> LOG.warn("{}{}", fault, health.mended() ? "; it was rebuilt" : ""));
        } catch (IOException e) {
            LOG.warn(
                    "{} has lost some redundancy, and could not be mended: {}",
                    PackNames.published(pack),
                    e.getMessage());
        } finally {
            suspects.remove(pack);
        }
    }

    /** Reads every cell of every fragment. */
    public PackHealth check(Id pack, boolean mend) throws IOException {
        mending.lock();
        try {
            return new Mender(this, folders, store, pack).run(mend);
        } finally {
            mending.unlock();
        }
    }

    public void remove(List<Id> packs) throws IOException {
        mending.lock();
        try {
            removals.removePacks(packs);
        } finally {
            surveys.invalidateAll(packs);
            mending.unlock();
        }
    }

    /** The packs whose ids start with that byte, and on how many of the folders that are up each has a file. */
    public Map<Id, Integer> list(int firstByte) throws IOException {
        Map<Id, Integer> packs = new HashMap<>();
        folders.onEach(folders.up(), folder -> {
            for (String name : folder.device().list(PackNames.directory(firstByte))) {
                Id pack = Id.inFileName(name, PackNames.SUFFIX);
                if (pack != null && pack.firstByte() == firstByte) {
                    packs.merge(pack, 1, Integer::sum);
                }
            }
        });
        return packs;
    }

    /** Syncs the packs' names that start with that byte, since a killed process may have renamed one and not synced that. */
    public void syncNames(int firstByte) throws IOException {
        folders.onAllAtOnce(folders.up(), folder -> {
            // It creates nothing, since the disk may be full.
            if (!folder.device().list(PackNames.directory(firstByte)).isEmpty()) {
                ensureDirectory(folder, firstByte);
                folder.device().sync(PackNames.directory(firstByte));
            }
        });
    }

    public void recoverIncoming() throws IOException {
        new IncomingRecovery(this, folders, store, removals).run();
    }
}
