package io.onefold.objects.internal;

import io.onefold.core.BlobInput;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.entry.Errand;
import java.io.IOException;

/** The object store's way to the cloud tier, which another module builds. */
public interface TierLink {
    TierLink NONE = new TierLink() {
        @Override
        public boolean exists() {
            return false;
        }

        @Override
        public BlobInput read(Errand version, long offset, long length) throws ObjectStoreException {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_OBJECT_STATE,
                    "the data of '" + version.key()
                            + "' is in the cloud tier: read it through a node or the command line");
        }
    };

    boolean exists() throws IOException;

    /** A range of the version's blob. */
    BlobInput read(Errand version, long offset, long length) throws IOException;
}
