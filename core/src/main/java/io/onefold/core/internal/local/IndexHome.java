package io.onefold.core.internal.local;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.IndexRebuiltException;
import io.onefold.core.internal.index.IndexSite;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.index.OverlayDatabase;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the index in one of the store's folders, and starts it afresh in another when that one is lost. */
final class IndexHome implements IndexSite {
    private static final Logger LOG = LoggerFactory.getLogger(IndexHome.class);

    /** Fills a new index from the packs. */
    interface Refill {
        void run(LocalIndex index) throws IOException;
    }

    private final Membership membership;
    private final Folders folders;
    private final Database.Factory databases;
    private final long cacheBytes;
    private final Refill refill;

    IndexHome(Membership membership, Database.Factory databases, long cacheBytes, Refill refill) {
        this.membership = membership;
        this.folders = membership.folders();
        this.databases = databases;
        this.cacheBytes = cacheBytes;
        this.refill = refill;
    }

    @Override
    public Database open() throws IOException {
        Optional<Folder> home = membership.indexHome();
        if (home.isEmpty()) {
            return replace();
        }
        try {
            return databases.open(home.get().device(), cacheBytes);
        } catch (StoreFullException full) {
            folders.stayReadOnly(full);
            try {
                return new OverlayDatabase(databases.openForReading(home.get().device(), cacheBytes));
            } catch (IOException e) {
                full.addSuppressed(e);
                throw full;
            }
        } catch (IOException e) {
            if (Device.isOwnFault(e)) {
                throw e;
            }
            LOG.warn("Rebuilding the index from the packs: {}", e.getMessage());
            return replace();
        }
    }

    @Override
    public boolean canReplaceAfter(IOException failure, Database failed) {
        if (Device.isOwnFault(failure)
                || failure instanceof StoreFullException
                || failure instanceof IndexRebuiltException
                || failure instanceof FormatTooNewException
                || failure instanceof ForeignFileException) {
            return false;
        }
        return failure instanceof CorruptDataException
                || membership
                        .indexHome()
                        .map(home ->
                                folders.setAside(home, String.valueOf(failure.getMessage()), () -> !answers(failed)))
                        .orElse(true);
    }

    private static boolean answers(Database database) {
        try {
            database.scan(new byte[0], new byte[0], (key, value) -> false);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public Database replace() throws IOException {
        while (true) {
            Folder folder = membership
                    .indexHome()
                    .or(() -> folders.up().stream().findFirst())
                    .orElseThrow(() -> new OnefoldException("all the store's folders are lost"));
            try {
                databases.destroy(folder.device());
                membership.moveIndexTo(folder);
                return databases.open(folder.device(), cacheBytes);
            } catch (IOException e) {
                if (e instanceof StoreFullException
                        || Device.isOwnFault(e)
                        || !folders.setAside(folder, String.valueOf(e.getMessage()))) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void refill(LocalIndex index) throws IOException {
        refill.run(index);
    }
}
