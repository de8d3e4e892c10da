"""Which tests of ceph/s3-tests, at commit 8f0ae7b404a3, are counted, and under which area."""

import re

FILES = ["s3tests/functional/test_s3.py", "s3tests/functional/test_headers.py"]
COUNT = 635

EXCLUDED_NAME = "logging"
EXCLUDED_MARKERS = {
    "Amazon S3 itself fails them": "fails_on_aws",
    "IAM and STS": "test_of_sts webidentity_test abac_test iam_account iam_cross_account iam_role iam_tenant iam_user"
    " user_policy role_policy group_policy session_policy",
    "other services": "s3select s3website sns bucket_logging bucket_logging_cleanup fails_without_logging_rollover",
    "Ceph's tiers": "cloud_transition cloud_restore target_by_bucket",
    "they need days to pass in seconds": "lifecycle_expiration lifecycle_transition",
}

# These need a user who has no buckets, so they run before the others.
RUN_FIRST = "test_list_buckets_paginated"

# The first pattern that is found in a test's id gives its area.
AREAS = {
    "headers": r"test_headers\.py",
    "object lock": "object_lock",
    "encryption": r"sse_|encrypt|_enc[_\[]|noenc|_kms",
    "POST": "post_object",
    "CORS": "cors",
    "lifecycle settings": "lifecycle",
    "policy": "policy|public_block|block_public|ignore_public|tags_.*_public",
    "checksums": "checksum|cksum",
    "conditional": "if_?(none_?)?match|modifiedsince",
    "presigned": "presigned|x_amz_expires|authenticated_expired",
    "tagging": "_tag",
    "ACL": "acl|access_bucket|bucket_owner",
    "versioning": "version|delete_marker",
    "copy": "copy",
    "multipart": "multipart",
    "listing": "bucket_list|key_count",
    "basic": "",
}


def pytest_arguments() -> list[str]:
    markers = " ".join(EXCLUDED_MARKERS.values()).split()
    return [*FILES, "-m", f"not ({' or '.join(markers)})"]


def area_of(test: str) -> str:
    return next(area for area, pattern in AREAS.items() if re.search(pattern, test))
