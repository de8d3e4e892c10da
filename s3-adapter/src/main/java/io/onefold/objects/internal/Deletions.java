package io.onefold.objects.internal;

import io.onefold.objects.Deleted;
import io.onefold.objects.Deletion;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The calls that delete objects and versions. */
record Deletions(Table table, InstantSource clock) {
    /** Without versioning all of a request fits in one write. With it, each deletion may move an entry of any size. */
    int all(BucketName bucket, List<String> keys) throws IOException {
        int found = 0;
        for (Deleted result : each(bucket, keys.stream().map(Deletion::of).toList())) {
            if (result.refusal().isPresent()) {
                throw result.refusal().get();
            }
            found += result.found().isPresent() ? 1 : 0;
        }
        return found;
    }

    List<Deleted> each(BucketName bucket, List<Deletion> deletions) throws IOException {
        if (deletions.size() > Limits.MAX_DELETE_KEYS) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "one request deletes at most " + Limits.MAX_DELETE_KEYS + " keys");
        }
        for (Deletion deletion : deletions) {
            Rules.checkKey(deletion.key());
        }
        List<Deleted> results = new ArrayList<>();
        do {
            List<Deletion> rest = deletions.subList(results.size(), deletions.size());
            results.addAll(table.write(transaction -> some(transaction, bucket, rest)));
        } while (results.size() < deletions.size());
        return results;
    }

    private List<Deleted> some(Transaction transaction, BucketName bucket, List<Deletion> deletions)
            throws IOException {
        BucketEdit edit = new BucketEdit(transaction, bucket, clock.instant());
        List<Deleted> results = new ArrayList<>();
        while (results.size() < deletions.size() && !transaction.isNearlyFull()) {
            try {
                results.add(edit.delete(deletions.get(results.size())));
            } catch (ObjectStoreException refusal) {
                results.add(new BucketEdit.Outcome(Optional.empty(), Optional.empty(), Optional.of(refusal)));
            }
        }
        edit.save();
        return results;
    }
}
