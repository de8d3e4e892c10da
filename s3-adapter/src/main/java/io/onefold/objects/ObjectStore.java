package io.onefold.objects;

import io.onefold.core.Maintenance;
import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.objects.internal.Rules;
import io.onefold.objects.internal.Salvage;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Buckets of objects, with S3's rules. It is safe for many threads. Only Onefold implements it.
 *
 * <p>A write that has returned is on disk and is seen by every later read and listing; one that has not is whole or
 * absent. A request that S3 would refuse changes nothing and throws {@link ObjectStoreException} with S3's reason, such
 * as a missing bucket, key or upload, or input past one of the {@link Limits}. Keys are opaque text, compared by their
 * UTF-8 bytes.
 */
public interface ObjectStore extends AutoCloseable {

    /**
     * Opens the objects in {@code store}. Close the result before the store.
     *
     * @throws IllegalStateException if they are open already
     */
    static ObjectStore open(Onefold store) throws IOException {
        return new TableObjectStore(Table.open(store, TableSettings.DEFAULTS), InstantSource.system());
    }

    /**
     * Gives up, for good, what damaged blocks of the objects' metadata held, so that the objects can be opened, written and
     * collected again. It keeps every entry that can be read. A lost change can bring back an older version or a deleted key,
     * and objects whose bucket is lost get one named {@code lost-N}. Run {@link Maintenance#repair} first, and
     * collect afterwards, but not meanwhile, to clear the damaged packs away.
     *
     * @param report gets a sentence for each loss and each new bucket, just before the change is committed
     * @return false, with nothing changed, if the metadata is whole
     * @throws IOException with nothing changed, if a folder of the store is lost, or the metadata's root is
     * @throws IllegalStateException if the objects are open
     */
    static boolean forgetLost(Onefold store, Consumer<String> report) throws IOException {
        return Salvage.run(store, report);
    }

    /** Refuses a name that {@link #createBucket} would refuse, with no store at hand. */
    static void checkBucketName(String bucket) throws ObjectStoreException {
        Rules.checkBucketName(bucket);
    }

    /**
     * Makes an empty bucket. A name has 3 to 63 lower-case letters, digits, dots and hyphens, with a letter or digit
     * at each end and on each side of a dot, and does not look like an IP address.
     */
    BucketInfo createBucket(String bucket) throws IOException;

    /** Describes a bucket. */
    BucketInfo headBucket(String bucket) throws IOException;

    /** Lists buckets by name. The query's delimiter is ignored. */
    Page<BucketInfo> listBuckets(ListQuery query) throws IOException;

    /** Removes a bucket that holds no objects, and aborts its unfinished uploads. */
    void deleteBucket(String bucket) throws IOException;

    /** Like {@link #put(String, String, InputStream, WriteOptions)}, with no options. */
    default ObjectInfo put(String bucket, String key, InputStream body) throws IOException {
        return put(bucket, key, body, WriteOptions.defaults());
    }

    /**
     * Stores the rest of {@code body}, of any size, in place of whatever had that key. The body is read to its end
     * before anything is committed, and stays open; an exception from it passes through unchanged. A missing bucket, or a
     * precondition that is false already, is refused before the body is read.
     */
    ObjectInfo put(String bucket, String key, InputStream body, WriteOptions options) throws IOException;

    /** Opens an object as it is now; later writes and collections change neither its description nor its bytes. */
    OpenObject get(String bucket, String key) throws IOException;

    /** Describes an object. */
    ObjectInfo head(String bucket, String key) throws IOException;

    /** Lists one page of a bucket's objects. */
    Page<ObjectInfo> list(String bucket, ListQuery query) throws IOException;

    /**
     * Copies an object that {@link #get} opened, without storing its data again. The caller can first check the source's
     * {@linkplain OpenObject#info description}, which is of exactly the bytes that are copied.
     *
     * <p>The copy keeps the source's metadata and checksum algorithm unless the options give others. Its ETag is the
     * plain MD5 and its checksum covers the whole object; the source is read only if one of these is not known.
     */
    ObjectInfo copy(OpenObject source, String bucket, String key, WriteOptions options) throws IOException;

    /** Removes an object, and returns whether it was there. */
    default boolean delete(String bucket, String key) throws IOException {
        return delete(bucket, key, Precondition.none());
    }

    /** Like {@link #delete(String, String)}, if the precondition holds. A missing object is never a failure. */
    boolean delete(String bucket, String key, Precondition precondition) throws IOException;

    /**
     * Removes up to {@link Limits#MAX_DELETE_KEYS} objects in one write, all or none.
     *
     * @return how many of them were there
     */
    int deleteAll(String bucket, Collection<String> keys) throws IOException;

    /** Starts a multipart upload. Of the options it uses the metadata and the checksum's algorithm and type. */
    UploadInfo createUpload(String bucket, String key, WriteOptions options) throws IOException;

    /**
     * Stores a part in place of any with that number, treating the body as {@link #put} does. Of the options it uses
     * the checksum algorithm, which must be the upload's if both have one, and the expected digests.
     */
    PartInfo putPart(String bucket, String key, String uploadId, int number, InputStream body, WriteOptions options)
            throws IOException;

    /** Makes a part of {@code length} bytes of an opened object, from {@code offset} on, sharing their storage. */
    PartInfo copyPart(
            OpenObject source, long offset, long length, String bucket, String key, String uploadId, int number)
            throws IOException;

    /** Describes an unfinished upload. */
    UploadInfo headUpload(String bucket, String key, String uploadId) throws IOException;

    /** Lists up to {@code limit} parts whose numbers are greater than {@code afterNumber}. */
    Page<PartInfo> listParts(String bucket, String key, String uploadId, int afterNumber, int limit) throws IOException;

    /**
     * Lists unfinished uploads by key, and by age within a key.
     *
     * @param afterUploadId if not empty, the page starts with those uploads of the query's start-after key that follow
     *     this one
     */
    Page<UploadInfo> listUploads(String bucket, ListQuery query, String afterUploadId) throws IOException;

    /**
     * Joins the given parts, in ascending order, into an object and ends the upload, without reading or storing their
     * data. Repeating the call gives the same result for as long as that object is there.
     *
     * <p>Of the options it uses the precondition, the expected size, the checksum type, which must be the upload's, and
     * the expected checksum of the whole object.
     */
    ObjectInfo completeUpload(
            String bucket, String key, String uploadId, List<CompletedPart> parts, WriteOptions options)
            throws IOException;

    /** Ends an upload and drops its parts. */
    void abortUpload(String bucket, String key, String uploadId) throws IOException;

    /**
     * Lets go of the data of all that has been deleted, replaced or aborted so far, which otherwise takes up to five
     * minutes. Call it before a {@linkplain Maintenance#collect collection}. It works on a disk that is too full for data.
     */
    void merge() throws IOException;

    /**
     * Names the objects, and parts of unfinished uploads, that damage known to the store affects. It reads their metadata
     * and {@linkplain Session#check little else}, beside other work and in bounded memory, and goes on past any damage.
     * Interrupting its thread ends it with an {@link IOException}.
     *
     * @param bucket empty for all buckets
     * @param prefix what the keys start with; empty for all
     * @param found called on this thread; an exception from it ends the check
     * @return how many objects and parts were checked, the damaged ones included
     */
    long check(String bucket, String prefix, Consumer<Damage> found) throws IOException;

    /** Like {@link #check}, but reads all the data and checks its fingerprints. */
    long verify(String bucket, String prefix, Consumer<Damage> found) throws IOException;

    /** Finishes the writes that are being committed, and refuses later calls. The underlying store stays open. */
    @Override
    void close() throws IOException;
}
