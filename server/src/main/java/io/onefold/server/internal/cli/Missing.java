package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.VersionSummary;
import java.io.IOException;
import java.util.List;

/** The failures for a location that names nothing. */
final class Missing {
    private Missing() {}

    /** If the key is a folder that lacks its slash, the message suggests {@code folderCommand}. */
    static OnefoldException object(Storage storage, Location location, String folderCommand) throws IOException {
        List<VersionSummary> versions =
                storage.versions(location.bucket(), location.key(), "").entries();
        if (!versions.isEmpty() && versions.getFirst().key().equals(location.key())) {
            return new OnefoldException(location + " has been deleted; 'onefold ls --versions " + location
                    + "' shows what the bucket keeps of it");
        }
        boolean isFolder = !storage.objects(location.bucket(), location.key() + "/", "")
                .entries()
                .isEmpty();
        return new OnefoldException("there is no object " + location
                + (isFolder ? ", but a folder of that name: use '" + folderCommand + "'" : hint(location)));
    }

    static OnefoldException prefix(Location location) {
        return new OnefoldException("there are no objects under " + location + hint(location));
    }

    private static String hint(Location location) {
        return "; 'onefold ls " + location.bucket() + "' shows what there is";
    }
}
