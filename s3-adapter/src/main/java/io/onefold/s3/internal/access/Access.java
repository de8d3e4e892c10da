package io.onefold.s3.internal.access;

import static io.onefold.s3.internal.policy.Action.DELETE_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_POLICY;

import io.onefold.objects.ObjectSettings;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.policy.Attempt;
import io.onefold.s3.internal.policy.Policy;
import io.onefold.s3.internal.policy.Verdict;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides what a caller may do. All is denied unless ownership, the bucket's policy or an ACL allows it,
 * and a denial in the policy overrides them all. Each user is what Amazon calls an account.
 */
public final class Access {
    /** No policy can take these from the bucket's owner, or give them to another, who could then give itself the rest. */
    static final Set<Action> OWNERS_ALONE = EnumSet.of(GET_BUCKET_POLICY, PUT_BUCKET_POLICY, DELETE_BUCKET_POLICY);

    private Access() {}

    /** Any user may make a bucket, and list its own. */
    public static boolean allowsOnService(String user) {
        return !user.isEmpty();
    }

    /** Whether a write might be allowed on some key, so that it is worth reading the body that says on which. */
    static boolean mightAllowWrite(BucketRules bucket, Attempt attempt) {
        return attempt.user().equals(bucket.owner())
                || grants(bucket, bucket.acl(), attempt.user(), Permission.WRITE)
                || (bucket.policy().filter(policy -> policy.mightAllow(attempt)).isPresent() && !isRestricted(bucket));
    }

    static boolean allows(BucketRules bucket, Attempt attempt, Subject subject) {
        String user = attempt.user();
        boolean ownsBucket = user.equals(bucket.owner());
        if (OWNERS_ALONE.contains(attempt.action())) {
            return ownsBucket;
        }
        Verdict verdict = bucket.policy().map(policy -> policy.decide(attempt)).orElse(Verdict.SILENT);
        if (verdict == Verdict.DENY) {
            return false;
        }
        boolean bucketOwnerAllows = ownsBucket || (verdict == Verdict.ALLOW && !isRestricted(bucket));
        ObjectSettings object = subject.existing();
        Permission onObject = permissionOnObject(attempt.action());
        if (onObject != null) {
            // What another user owns is not the bucket owner's to give.
            return object == null
                    ? bucketOwnerAllows || (onObject == Permission.WRITE_ACP && choosesFirstAcl(bucket, user))
                    : user.equals(bucket.ownerOf(object))
                            || (bucketOwnerAllows && bucket.ownerOf(object).equals(bucket.owner()))
                            || grants(bucket, bucket.aclOf(object), user, onObject);
        }
        Permission onBucket = permissionOnBucket(attempt.action(), object == null);
        return bucketOwnerAllows
                || (onBucket != null && grants(bucket, bucket.acl(), user, onBucket))
                || isOwnAffair(bucket, attempt, subject);
    }

    /** Whether two versions of a key are the same in all that {@link #allows} looks at. */
    static boolean treatsAlike(BucketRules bucket, ObjectSettings one, ObjectSettings other) {
        return one.owner().equals(other.owner())
                && one.acl().equals(other.acl())
                && (bucket.policy().isEmpty() || one.tags().equals(other.tags()));
    }

    /** A writer does, since it will own the object. One who signs nothing will not, and needs the bucket's own grant. */
    private static boolean choosesFirstAcl(BucketRules bucket, String user) {
        return !user.isEmpty() || grants(bucket, bucket.acl(), user, Permission.WRITE);
    }

    /** Whether the public access block voids all that the policy allows. */
    private static boolean isRestricted(BucketRules bucket) {
        return bucket.blocks().contains(PublicBlock.RESTRICT_BUCKET)
                && bucket.policy().filter(Policy::isPublic).isPresent();
    }

    private static boolean isOwnAffair(BucketRules bucket, Attempt attempt, Subject subject) {
        UploadInfo upload = subject.upload();
        ObjectSettings object = subject.existing();
        return switch (attempt.action()) {
            case ABORT_MULTIPART_UPLOAD, LIST_MULTIPART_UPLOAD_PARTS ->
                upload != null
                        && !attempt.user().isEmpty()
                        && upload.initiator().equals(attempt.user());
            case GET_OBJECT_TAGGING, GET_OBJECT_VERSION_TAGGING ->
                object != null && bucket.ownerOf(object).equals(attempt.user());
            default -> false;
        };
    }

    private static boolean grants(BucketRules bucket, Acl acl, String user, Permission permission) {
        return bucket.ownership() != Ownership.ENFORCED
                && acl.permits(user, permission, bucket.blocks().contains(PublicBlock.IGNORE_ACLS));
    }

    private static @Nullable Permission permissionOnObject(Action action) {
        return switch (action) {
            case GET_OBJECT, GET_OBJECT_VERSION, GET_OBJECT_ATTRIBUTES, GET_OBJECT_VERSION_ATTRIBUTES ->
                Permission.READ;
            case GET_OBJECT_ACL, GET_OBJECT_VERSION_ACL -> Permission.READ_ACP;
            case PUT_OBJECT_ACL, PUT_OBJECT_VERSION_ACL -> Permission.WRITE_ACP;
            default -> null;
        };
    }

    private static @Nullable Permission permissionOnBucket(Action action, boolean isNewObject) {
        return switch (action) {
            case LIST_BUCKET, LIST_BUCKET_VERSIONS, LIST_BUCKET_MULTIPART_UPLOADS -> Permission.READ;
            case PUT_OBJECT, DELETE_OBJECT -> Permission.WRITE;
            case PUT_OBJECT_TAGGING -> isNewObject ? Permission.WRITE : null;
            case GET_BUCKET_ACL -> Permission.READ_ACP;
            case PUT_BUCKET_ACL -> Permission.WRITE_ACP;
            default -> null;
        };
    }
}
