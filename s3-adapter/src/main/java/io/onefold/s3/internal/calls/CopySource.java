package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import java.io.IOException;

/** The object that a copy reads. */
record CopySource(String bucket, String key) {
    static final String HEADER = "x-amz-copy-source";

    static CopySource of(S3Request request) throws S3Error {
        String header = request.headers().getOrDefault(HEADER, "");
        int question = header.indexOf('?');
        if (question >= 0 && !header.substring(question).equals("?versionId=" + Listings.NULL_VERSION)) {
            throw ErrorCode.NOT_IMPLEMENTED
                    .error("Onefold does not implement copying a version.")
                    .detail("Header", HEADER);
        }
        String path = UriCoding.decode(question < 0 ? header : header.substring(0, question));
        int start = path.startsWith("/") ? 1 : 0;
        int slash = path.indexOf('/', start);
        if (slash <= start || slash == path.length() - 1) {
            throw ErrorCode.INVALID_ARGUMENT.error(HEADER + " must read BUCKET/KEY, URL-encoded.");
        }
        return new CopySource(path.substring(start, slash), path.substring(slash + 1));
    }

    /** Opens the source, if the caller may read it and the request's conditions on it hold. */
    OpenObject open(ObjectStore store, Call call) throws IOException {
        Access.check(call.caller(), "GetObject", bucket, key);
        // A copy may have to read its source, to find an MD5 or a checksum.
        call.reserveMemory(Admission.STREAM_BYTES);
        OpenObject source = store.get(bucket, key);
        try {
            if (!Conditions.checkRead(call.request(), HEADER + "-", source.info())) {
                boolean byEtag = call.request().header(HEADER + "-if-none-match") != null;
                throw Conditions.failed(HEADER + (byEtag ? "-If-None-Match" : "-If-Modified-Since"));
            }
            return source;
        } catch (S3Error | RuntimeException e) {
            source.close();
            throw e;
        }
    }
}
