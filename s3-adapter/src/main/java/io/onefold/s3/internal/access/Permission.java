package io.onefold.s3.internal.access;

import java.util.Locale;

/** What an ACL can grant. Each constant has the name that S3 gives it. */
enum Permission {
    READ,
    WRITE,
    READ_ACP,
    WRITE_ACP,
    FULL_CONTROL;

    String header() {
        return "x-amz-grant-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
