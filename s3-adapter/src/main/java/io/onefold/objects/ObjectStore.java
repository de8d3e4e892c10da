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
     * and objects whose bucket is lost get one named {@code lost-N}. Lifecycle rules that may be out of date, or that
     * would act on a version that is back, are disabled. Run {@link Maintenance#repair} first, and collect afterwards,
     * but not meanwhile, to clear the damaged packs away.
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
    default BucketInfo createBucket(String bucket) throws IOException {
        return createBucket(bucket, Users.FIRST, BucketSettings.defaults());
    }

    /** Like {@link #createBucket(String)}, for this user and with these settings. */
    BucketInfo createBucket(String bucket, String owner, BucketSettings settings) throws IOException;

    /** A bucket's settings. The result is the same instance for as long as they are unchanged and in the cache. */
    BucketSettings settings(String bucket) throws IOException;

    /** What an access check needs. It costs less than {@link #headBucket}, whose counts a cluster gathers from many nodes. */
    BucketSetup setup(String bucket) throws IOException;

    /** Changes a bucket's settings, and returns the new ones. */
    BucketSettings configure(String bucket, Change<BucketSettings, BucketSettings> change) throws IOException;

    /**
     * This object store, where the bucket's name means this very bucket. If that is deleted, calls fail even when another
     * has taken the name, so a check of its owner stays true. Closing the result does nothing.
     */
    ObjectStore withSame(BucketIdentity bucket);

    /** Describes a bucket. */
    BucketInfo headBucket(String bucket) throws IOException;

    /** Lists buckets by name. The query's delimiter is ignored. */
    Page<BucketInfo> listBuckets(ListQuery query) throws IOException;

    /** Removes a bucket that holds no objects, versions or delete markers, and aborts its unfinished uploads. */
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
    default OpenObject get(String bucket, String key) throws IOException {
        return get(bucket, key, "");
    }

    /** Opens a version; an empty id stands for the current one. */
    OpenObject get(String bucket, String key, String versionId) throws IOException;

    /** Describes an object. */
    default ObjectInfo head(String bucket, String key) throws IOException {
        return head(bucket, key, "");
    }

    /** Describes a version; an empty id stands for the current one. */
    ObjectInfo head(String bucket, String key, String versionId) throws IOException;

    /**
     * Changes the settings of a version, and nothing else about it. A retention that is in force can only be extended.
     *
     * @param versionId empty for the current one
     */
    ObjectInfo configure(String bucket, String key, String versionId, Change<ObjectInfo, ObjectSettings> change)
            throws IOException;

    /** Like {@link #configure(String, String, String, Change)}, and may also weaken {@link RetentionMode#GOVERNANCE}. */
    ObjectInfo configureBypassingGovernance(
            String bucket, String key, String versionId, Change<ObjectInfo, ObjectSettings> change) throws IOException;

    /**
     * Lists versions and delete markers by key, and newest first within a key.
     *
     * @param afterVersionId if not empty, the page starts with those versions of the query's start-after key that are
     *     older than this one, which may have been deleted
     */
    Page<Version> listVersions(String bucket, ListQuery query, String afterVersionId) throws IOException;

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

    /** Deletes an object, which with versioning adds a delete marker, and returns whether it was there. */
    default boolean delete(String bucket, String key) throws IOException {
        return delete(bucket, Deletion.of(key)).found().isPresent();
    }

    /** Carries out a deletion, or throws its refusal. A missing object or version fails only a precondition. */
    default Deleted delete(String bucket, Deletion deletion) throws IOException {
        Deleted result = deleteEach(bucket, List.of(deletion)).getFirst();
        if (result.refusal().isPresent()) {
            throw result.refusal().get();
        }
        return result;
    }

    /**
     * Deletes up to {@link Limits#MAX_DELETE_KEYS} objects. Without versioning that is one write, all or none.
     *
     * @return how many of them were there
     */
    int deleteAll(String bucket, Collection<String> keys) throws IOException;

    /** Carries out up to {@link Limits#MAX_DELETE_KEYS} deletions, in order. One that is refused stops no other, but a key that cannot exist refuses them all. */
    List<Deleted> deleteEach(String bucket, List<Deletion> deletions) throws IOException;

    /** Starts a multipart upload. It uses all of the options but the precondition and the expectations. */
    UploadInfo createUpload(String bucket, String key, WriteOptions options) throws IOException;

    /**
     * Stores a part in place of any with that number, treating the body as {@link #put} does. Of the options it uses
     * the checksum algorithm, which must be the upload's if both have one, the expected digests and the customer's key.
     */
    PartInfo putPart(String bucket, String key, String uploadId, int number, InputStream body, WriteOptions options)
            throws IOException;

    /** Makes a part of {@code length} bytes of an opened object, from {@code offset} on, sharing their storage. */
    default PartInfo copyPart(
            OpenObject source, long offset, long length, String bucket, String key, String uploadId, int number)
            throws IOException {
        return copyPart(source, offset, length, bucket, key, uploadId, number, WriteOptions.defaults());
    }

    /** The same, with options, of which it uses the customer's key. Data that is or will be encrypted so is stored anew. */
    PartInfo copyPart(
            OpenObject source,
            long offset,
            long length,
            String bucket,
            String key,
            String uploadId,
            int number,
            WriteOptions options)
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
     * Applies every bucket's lifecycle rules once, beside other work. It passes over versions that are locked. A bucket
     * that fails stops no other, and its error is thrown at the end. Interrupting the thread ends it early.
     *
     * @return how many objects, versions, markers and uploads it deleted
     */
    default long expire() throws IOException {
        return expire(deletions -> {});
    }

    /** As {@link #expire()}, and tells {@code listener} of each batch of deletions once it is committed. */
    long expire(Consumer<List<Expired>> listener) throws IOException;

    /** Whether the store has a cloud tier, which a node gives it. Without one, a rule with a {@link Transition} is refused. */
    boolean hasTier() throws IOException;

    /**
     * Has a version whose data is in the cloud tier brought back in the background, and kept for so many days from now.
     *
     * @param versionId empty for the current one
     * @return the version as it was before
     * @throws ObjectStoreException if it has not moved, or is on its way back already
     */
    ObjectInfo restore(String bucket, String key, String versionId, int days) throws IOException;

    /** The users of the S3 server. */
    Users users();

    /** Whether the store encrypts everything that is in it. */
    boolean isEncrypted();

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
