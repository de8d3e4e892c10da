package io.onefold.tiering.internal.life;

import static java.util.Objects.requireNonNull;

import io.onefold.core.BlobInput;
import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.TierLink;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudException;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.ManifestFile;
import io.onefold.tiering.internal.format.Terms;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.read.TierInput;
import io.onefold.tiering.internal.read.TierReader;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Site;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store's link to its tier, if it has one. It connects at the first use, and is safe for many threads. */
public final class StoreTier implements TierLink, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreTier.class);

    private final Engine store;
    private final TableObjectStore objects;
    private final Function<CloudAddress, Opening> connector;
    private final ReentrantLock lock = new ReentrantLock();
    private final ReentrantLock moving = new ReentrantLock();
    private final Map<CloudAddress, Opening> openings = new ConcurrentHashMap<>();
    private volatile @Nullable Connection connection;
    private volatile boolean isKnownToExist;

    private record Connection(Attachment attachment, OpenTier tier, Site site, TierReader reader) {}

    private StoreTier(Onefold store, ObjectStore objects, Function<CloudAddress, Opening> connector) {
        this.store = (Engine) store;
        this.objects = (TableObjectStore) objects;
        this.connector = connector;
    }

    /** From now on the objects can read what has moved. */
    public static StoreTier link(Onefold store, ObjectStore objects, Function<CloudAddress, Opening> connector) {
        StoreTier link = new StoreTier(store, objects, connector);
        link.objects.link(link);
        return link;
    }

    /**
     * Makes this the store's tier, and creates it if need be. Nothing is asked of the bucket if it is that already and no
     * prices are given, so a server starts while the cloud is away.
     */
    public void attach(CloudAddress address, String site, TariffChoice tariffs) throws IOException {
        while (!tryToAttach(address, site, tariffs)) {
            LOG.debug("Another node changed the store's tier meanwhile");
        }
    }

    private boolean tryToAttach(CloudAddress address, String site, TariffChoice tariffs) throws IOException {
        Attachment old = Attachment.of(store).orElse(null);
        if (old != null
                && old.address().equals(address)
                && old.site().equals(site)
                && tariffs.prices() == null
                && tariffs.classes() == null) {
            return !old.isInQuestion() || old.confirmed().replaces(old, store);
        }
        Opening opening = connector.apply(address);
        try (Cloud cloud = opening.cloud()) {
            Id found = ManifestFile.terms(cloud).map(Terms::tier).orElse(null);
            if (old == null
                    || (old.address().equals(address)
                            && old.site().equals(site)
                            && old.tier().equals(found))) {
                Id tier = Site.of(site, store, objects)
                        .join(opening, tariffs)
                        .vault()
                        .tier();
                return old == null
                        ? save(new Attachment(address, site, tier, 0), null)
                        : !old.isInQuestion() || save(old.confirmed(), old);
            }
            Attachment leaving = old.inQuestion();
            if (!leaving.replaces(old, store)) {
                return false;
            }
            try {
                requireNothingLeftBehind(
                        old, opening, old.tier().equals(found) && old.site().equals(site));
                Id tier = Site.of(site, store, objects)
                        .join(opening, tariffs)
                        .vault()
                        .tier();
                return save(new Attachment(address, site, tier, old.nextTurn()), leaving);
            } catch (IOException | RuntimeException e) {
                if (save(old.confirmed(), leaving)) {
                    throw e;
                }
                return false;
            }
        } finally {
            connection = null;
        }
    }

    private boolean save(Attachment attachment, @Nullable Attachment expected) throws IOException {
        boolean isSaved = attachment.replaces(expected, store);
        if (isSaved) {
            isKnownToExist = true;
        }
        return isSaved;
    }

    private void requireNothingLeftBehind(Attachment old, Opening next, boolean isCopy) throws IOException {
        if (isCopy) {
            requireUpToDate(next.unlockWith(store.identity()), old);
        } else if (hasAnyReference()) {
            throw new OnefoldException("this store has moved data to the tier at "
                    + old.address().url() + " as site " + old.site()
                    + ", so it cannot take another tier or name; a copy of that same tier would do");
        }
    }

    /** Refuses a copy that lacks what has moved since it was made, unless the original is out of reach and it is all there is. */
    private void requireUpToDate(OpenTier copy, Attachment old) throws IOException {
        copy.files().refresh();
        Opening original = connector.apply(old.address());
        try (Cloud cloud = original.cloud()) {
            new Selection(old.site(), "", "", true).forEach(original.unlockWith(store.identity()), file -> {
                if (!file.name().reference().isEmpty()
                        && copy.files().find(file.name()).isEmpty()) {
                    throw new OnefoldException(
                            copy.cloud().describe("") + " lacks " + file.name().path() + ", which has moved to "
                                    + cloud.describe("") + ": copy that tier again");
                }
            });
        } catch (CloudException | NoSuchStoreException | CorruptDataException | WrongKeyException e) {
            LOG.warn(
                    "The copy of the tier could not be compared with the original, and may lack versions: {}",
                    e.getMessage());
        }
    }

    private boolean hasAnyReference() throws IOException {
        AtomicBoolean found = new AtomicBoolean(!objects.moves().tombstones().isEmpty());
        Mover.forEachBucket(
                objects,
                versions -> versions.forEach(
                        "",
                        page -> found.compareAndSet(
                                false,
                                page.stream().anyMatch(version -> version.info().tiered() != null))));
        return found.get();
    }

    @Override
    public boolean exists() throws IOException {
        if (!isKnownToExist && Attachment.of(store).isPresent()) {
            isKnownToExist = true;
        }
        return isKnownToExist;
    }

    @Override
    public BlobInput read(Errand version, long offset, long length) throws IOException {
        try {
            return readFromLatest(version, offset, length);
        } catch (CloudException | NoSuchStoreException | MissingObjectException e) {
            ObjectStoreException refusal = new ObjectStoreException(
                    ObjectStoreException.Reason.TIER_UNAVAILABLE,
                    "the data of '" + version.key() + "' is in the cloud tier, which cannot be read now");
            LOG.warn("{}", e.getMessage());
            refusal.initCause(e);
            throw refusal;
        }
    }

    /** Another node may have given the store a copy of its tier. Only a failure is a reason to look. */
    private BlobInput readFromLatest(Errand version, long offset, long length) throws IOException {
        Connection known = connection;
        Connection first = known != null ? known : connect();
        try {
            return read(first, version, offset, length);
        } catch (OnefoldException e) {
            Connection now = connect();
            if (now.attachment.equals(first.attachment)) {
                throw e;
            }
            return read(now, version, offset, length);
        }
    }

    private static BlobInput read(Connection now, Errand version, long offset, long length) throws IOException {
        TierFile file = find(now, version);
        TierInput input = now.reader.read(file, requireNonNull(file.version().data()), offset, length);
        // Before the answer has begun, while a failure can still be told.
        input.awaitFirstBytes();
        return input;
    }

    private static TierFile find(Connection now, Errand version) throws IOException {
        FileName name = now.site.nameOf(version);
        Optional<TierFile> known = now.tier.files().find(name);
        if (known.isPresent()) {
            return known.get();
        }
        now.tier.files().refresh();
        return now.tier
                .files()
                .findMoved(name)
                .orElseThrow(() -> new CorruptDataException(name.path() + " is no longer in the cloud tier"));
    }

    /** Asks the cloud. The tier must {@linkplain #exists exist}. */
    public TierBill bill() throws IOException {
        Connection now = connect();
        return TierBill.of(now.tier, now.attachment);
    }

    /** Whether a restore waits, or has run out. It reads nothing until some other call has found that there is a tier. */
    public boolean hasDueRestores() throws IOException {
        return isKnownToExist && !objects.moves().dueReminders().isEmpty();
    }

    /** Brings back what RestoreObject has asked for, and lets go of what has been back for long enough. */
    public void settleRestores() throws IOException {
        if (!exists()) {
            return;
        }
        Mover.settleRestores(objects.moves(), errand -> {
            Connection now = connect();
            TierFile file = find(now, errand);
            return now.reader.read(file, requireNonNull(file.version().data()));
        });
    }

    /** Applies the transitions that are due, and sends the tombstones. One pass runs at a time. */
    public Mover.Report move(Push.Manner manner) throws IOException {
        if (!exists()) {
            return Mover.Report.NOTHING;
        }
        try {
            moving.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("waiting for the pass under way was interrupted");
        }
        try {
            Connection now = connect();
            // This also gives the tier the store's key as it is wrapped now.
            now.tier.admit(store.identity(), TariffChoice.NONE);
            return new Mover(now.tier, now.attachment, now.site, manner).run();
        } finally {
            moving.unlock();
        }
    }

    private Connection connect() throws IOException {
        lock.lock();
        try {
            Attachment attachment = Attachment.of(store)
                    .orElseThrow(() -> new CorruptDataException("the store does not say which tier is its own"));
            Connection now = connection;
            if (now == null || !now.attachment.equals(attachment)) {
                now = open(attachment);
                connection = now;
                isKnownToExist = true;
            }
            return now;
        } finally {
            lock.unlock();
        }
    }

    private Connection open(Attachment attachment) throws IOException {
        Opening opening = openings.computeIfAbsent(attachment.address(), connector);
        OpenTier tier = opening.unlockWith(store.identity());
        if (!tier.vault().tier().equals(attachment.tier())) {
            throw new ForeignFileException(
                    attachment.address().url() + " holds another tier than the one that this store has moved data to");
        }
        return new Connection(
                attachment, tier, new Site(attachment.site(), store, objects), new TierReader(tier, store.blocks()));
    }

    @Override
    public void close() {
        openings.values().forEach(opening -> opening.cloud().close());
    }
}
