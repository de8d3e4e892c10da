package io.onefold.s3.internal.policy;

/** The permissions that Onefold checks, under the names that Amazon gives them. */
public enum Action {
    LIST_BUCKET("ListBucket"),
    LIST_BUCKET_VERSIONS("ListBucketVersions"),
    LIST_BUCKET_MULTIPART_UPLOADS("ListBucketMultipartUploads"),
    GET_BUCKET_LOCATION("GetBucketLocation"),
    DELETE_BUCKET("DeleteBucket"),
    GET_BUCKET_VERSIONING("GetBucketVersioning"),
    PUT_BUCKET_VERSIONING("PutBucketVersioning"),
    GET_BUCKET_ACL("GetBucketAcl"),
    PUT_BUCKET_ACL("PutBucketAcl"),
    GET_BUCKET_POLICY("GetBucketPolicy"),
    PUT_BUCKET_POLICY("PutBucketPolicy"),
    DELETE_BUCKET_POLICY("DeleteBucketPolicy"),
    GET_BUCKET_POLICY_STATUS("GetBucketPolicyStatus"),
    GET_BUCKET_CORS("GetBucketCORS"),
    PUT_BUCKET_CORS("PutBucketCORS"),
    GET_BUCKET_TAGGING("GetBucketTagging"),
    PUT_BUCKET_TAGGING("PutBucketTagging"),
    GET_LIFECYCLE_CONFIGURATION("GetLifecycleConfiguration"),
    PUT_LIFECYCLE_CONFIGURATION("PutLifecycleConfiguration"),
    GET_ENCRYPTION_CONFIGURATION("GetEncryptionConfiguration"),
    PUT_ENCRYPTION_CONFIGURATION("PutEncryptionConfiguration"),
    GET_BUCKET_OBJECT_LOCK_CONFIGURATION("GetBucketObjectLockConfiguration"),
    PUT_BUCKET_OBJECT_LOCK_CONFIGURATION("PutBucketObjectLockConfiguration"),
    GET_BUCKET_OWNERSHIP_CONTROLS("GetBucketOwnershipControls"),
    PUT_BUCKET_OWNERSHIP_CONTROLS("PutBucketOwnershipControls"),
    GET_BUCKET_PUBLIC_ACCESS_BLOCK("GetBucketPublicAccessBlock"),
    PUT_BUCKET_PUBLIC_ACCESS_BLOCK("PutBucketPublicAccessBlock"),
    GET_BUCKET_REQUEST_PAYMENT("GetBucketRequestPayment"),

    // From here on, the actions on objects.
    GET_OBJECT("GetObject"),
    GET_OBJECT_VERSION("GetObjectVersion"),
    GET_OBJECT_ATTRIBUTES("GetObjectAttributes"),
    GET_OBJECT_VERSION_ATTRIBUTES("GetObjectVersionAttributes"),
    PUT_OBJECT("PutObject"),
    DELETE_OBJECT("DeleteObject"),
    DELETE_OBJECT_VERSION("DeleteObjectVersion"),
    GET_OBJECT_ACL("GetObjectAcl"),
    PUT_OBJECT_ACL("PutObjectAcl"),
    GET_OBJECT_VERSION_ACL("GetObjectVersionAcl"),
    PUT_OBJECT_VERSION_ACL("PutObjectVersionAcl"),
    GET_OBJECT_TAGGING("GetObjectTagging"),
    PUT_OBJECT_TAGGING("PutObjectTagging"),
    DELETE_OBJECT_TAGGING("DeleteObjectTagging"),
    GET_OBJECT_VERSION_TAGGING("GetObjectVersionTagging"),
    PUT_OBJECT_VERSION_TAGGING("PutObjectVersionTagging"),
    DELETE_OBJECT_VERSION_TAGGING("DeleteObjectVersionTagging"),
    RESTORE_OBJECT("RestoreObject"),
    GET_OBJECT_RETENTION("GetObjectRetention"),
    PUT_OBJECT_RETENTION("PutObjectRetention"),
    GET_OBJECT_LEGAL_HOLD("GetObjectLegalHold"),
    PUT_OBJECT_LEGAL_HOLD("PutObjectLegalHold"),
    BYPASS_GOVERNANCE_RETENTION("BypassGovernanceRetention"),
    ABORT_MULTIPART_UPLOAD("AbortMultipartUpload"),
    LIST_MULTIPART_UPLOAD_PARTS("ListMultipartUploadParts");

    private final String policyName;

    Action(String name) {
        policyName = "s3:" + name;
    }

    /** The name in a policy, such as {@code s3:GetObject}. */
    public String policyName() {
        return policyName;
    }

    /** Whether the resource is an object, and not the bucket. */
    public boolean isOnObject() {
        return compareTo(GET_OBJECT) >= 0;
    }
}
