package io.onefold.objects.internal;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.Optional;

/** How a caller names an upload. */
record UploadName(BucketName bucket, String key, String id) {

    UploadEntry requireIn(View view) throws IOException {
        return findIn(view).orElseThrow(UploadName::noSuchUpload);
    }

    Optional<UploadEntry> findIn(View view) throws IOException {
        Rules.checkKey(key);
        Entry entry = view.get(Names.uploads(bucket.requireIn(view).id()).key(key, id));
        return entry == null ? Optional.empty() : Optional.of(UploadEntry.decode(entry));
    }

    static ObjectStoreException noSuchUpload() {
        return new ObjectStoreException(
                Reason.NO_SUCH_UPLOAD, "that key has no upload with that id; it may have been completed or aborted");
    }
}
