package io.onefold.objects;

import io.onefold.core.OnefoldException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request was refused, for one of S3's reasons, and changed nothing. */
public final class ObjectStoreException extends OnefoldException {

    /** Why a request was refused. Later releases may add constants. */
    public enum Reason {
        NO_SUCH_BUCKET("NoSuchBucket", 404),
        NO_SUCH_KEY("NoSuchKey", 404),
        NO_SUCH_UPLOAD("NoSuchUpload", 404),
        NO_SUCH_VERSION("NoSuchVersion", 404),
        /** The version that was named is a delete marker, which can only be deleted. */
        DELETE_MARKER("MethodNotAllowed", 405),
        /** A retention or a legal hold forbids it. */
        LOCKED("AccessDenied", 403),
        /** Versioning or Object Lock cannot change in that way. */
        INVALID_BUCKET_STATE("InvalidBucketState", 409),
        QUOTA_EXCEEDED("QuotaExceeded", 403),
        INVALID_TAG("InvalidTag", 400),
        NO_SUCH_USER("NoSuchEntity", 404),
        /** The user's name or the key's id is taken. */
        USER_ALREADY_EXISTS("EntityAlreadyExists", 409),
        /** The user owns buckets, or is the first. */
        USER_IN_USE("DeleteConflict", 409),
        BUCKET_ALREADY_EXISTS("BucketAlreadyOwnedByYou", 409),
        BUCKET_NOT_EMPTY("BucketNotEmpty", 409),
        INVALID_BUCKET_NAME("InvalidBucketName", 400),
        KEY_TOO_LONG("KeyTooLongError", 400),
        METADATA_TOO_LARGE("MetadataTooLarge", 400),
        /** An empty key, text with an unpaired surrogate, or a number outside its range. */
        INVALID_ARGUMENT("InvalidArgument", 400),
        /** Settings that contradict each other or the upload's. */
        INVALID_REQUEST("InvalidRequest", 400),
        INVALID_RANGE("InvalidRange", 416),
        INVALID_PART("InvalidPart", 400),
        INVALID_PART_ORDER("InvalidPartOrder", 400),
        ENTITY_TOO_SMALL("EntityTooSmall", 400),
        ENTITY_TOO_LARGE("EntityTooLarge", 400),
        INCOMPLETE_BODY("IncompleteBody", 400),
        BAD_DIGEST("BadDigest", 400),
        PRECONDITION_FAILED("PreconditionFailed", 412),
        /** A lifecycle rule names a class that the store does not have. */
        INVALID_STORAGE_CLASS("InvalidStorageClass", 400),
        /** The version is in the cloud tier and must not be, or the other way round. */
        INVALID_OBJECT_STATE("InvalidObjectState", 403),
        RESTORE_IN_PROGRESS("RestoreAlreadyInProgress", 409),
        /** The version's data is in the cloud tier, which does not answer. */
        TIER_UNAVAILABLE("ServiceUnavailable", 503),
        /** Too many of the store's folders are lost for it to take writes. */
        READ_ONLY("ServiceUnavailable", 503);

        private final String s3Code;
        private final int httpStatus;

        Reason(String s3Code, int httpStatus) {
            this.s3Code = s3Code;
            this.httpStatus = httpStatus;
        }

        /** The code in S3's error document. */
        public String s3Code() {
            return s3Code;
        }

        /** The status that S3 answers with. */
        public int httpStatus() {
            return httpStatus;
        }
    }

    private final Reason reason;
    private final transient @Nullable ObjectInfo deleteMarker;

    /** A refusal, with a message for the user. */
    public ObjectStoreException(Reason reason, String message) {
        this(reason, message, null);
    }

    /** A refusal that a delete marker is the cause of. */
    public ObjectStoreException(Reason reason, String message, @Nullable ObjectInfo deleteMarker) {
        super(message);
        this.reason = reason;
        this.deleteMarker = deleteMarker;
    }

    /** The delete marker that stands where an object was looked for. */
    public Optional<ObjectInfo> deleteMarker() {
        return Optional.ofNullable(deleteMarker);
    }

    /** Why the request was refused. The message may quote a bucket name or key as it was given. */
    public Reason reason() {
        return reason;
    }
}
