package io.onefold.s3.internal.access;

import static io.onefold.s3.internal.policy.Action.DELETE_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.GET_BUCKET_POLICY;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_POLICY;

import io.onefold.objects.ObjectSettings;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.policy.Attempt;
import io.onefold.s3.internal.policy.Verdict;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides what a caller may do. All is denied unless ownership, the bucket's policy or an ACL allows it,
 * and a denial in the policy overrides them all. Each user is what Amazon calls an account.
 */
public final class Access {
    /** No policy can lock the bucket's owner out of these, and so out of the policy itself. */
    private static final Set<Action> OWNER_KEEPS =
            EnumSet.of(GET_BUCKET_POLICY, PUT_BUCKET_POLICY, DELETE_BUCKET_POLICY);

    private Access() {}

    /** Any user may make a bucket, and list its own. */
    public static boolean allowsOnService(String user) {
        return !user.isEmpty();
    }

    /** Whether nothing that the bucket itself grants could apply, so that a body need not be read to find out. */
    static boolean isStranger(BucketRules bucket, String user) {
        return !user.equals(bucket.owner())
                && bucket.policy().isEmpty()
                && !grants(bucket, bucket.acl(), user, Permission.WRITE);
    }

    static boolean allows(BucketRules bucket, Attempt attempt, Subject subject) {
        String user = attempt.user();
        boolean ownsBucket = user.equals(bucket.owner());
        if (ownsBucket && OWNER_KEEPS.contains(attempt.action())) {
            return true;
        }
        Verdict verdict = bucket.policy().map(policy -> policy.decide(attempt)).orElse(Verdict.SILENT);
        if (verdict == Verdict.DENY) {
            return false;
        }
        boolean bucketOwnerAllows = ownsBucket
                || (verdict == Verdict.ALLOW
                        && !(bucket.blocks().contains(PublicBlock.RESTRICT_BUCKET)
                                && bucket.policy().orElseThrow().isPublic()));
        ObjectSettings object = subject.existing();
        Permission onObject = permissionOnObject(attempt.action());
        if (onObject != null) {
            // The writer of a new object may set its ACL. What another user owns is not the bucket owner's to give.
            return object == null
                    ? onObject == Permission.WRITE_ACP || bucketOwnerAllows
                    : user.equals(bucket.ownerOf(object))
                            || (bucketOwnerAllows && bucket.ownerOf(object).equals(bucket.owner()))
                            || grants(bucket, bucket.aclOf(object), user, onObject);
        }
        Permission onBucket = permissionOnBucket(attempt.action(), object == null);
        return bucketOwnerAllows
                || (onBucket != null && grants(bucket, bucket.acl(), user, onBucket))
                || isOwnAffair(bucket, attempt, subject);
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
