package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlWriter;

/** Decides what a caller may do. There is one account: its keys may do everything, and nobody else anything. */
final class Access {
    /** The account's id and display name. */
    private static final String OWNER = "onefold";

    private Access() {}

    /**
     * Returns only if the call is allowed.
     *
     * @param bucket empty for a call on the service
     * @param key empty for a call on the service or a bucket
     */
    static void check(Caller caller, String callName, String bucket, String key) throws S3Error {
        switch (caller) {
            case Caller.Signed signed -> {}
            case Caller.Anonymous anonymous ->
                throw ErrorCode.ACCESS_DENIED
                        .error("Access denied: " + callName + " needs a signed request.")
                        .detail("Resource", key.isEmpty() ? "/" + bucket : "/" + bucket + "/" + key);
        }
    }

    static void writeOwner(XmlWriter xml, String element) {
        xml.start(element).text("ID", OWNER).text("DisplayName", OWNER).end();
    }
}
