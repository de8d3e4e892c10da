package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import java.util.Optional;

/** A run of an object's bytes. */
record ByteRange(long offset, long length) {
    private static final String UNIT = "bytes=";

    /** What a Range header selects. As in S3, one that cannot be read, or that has several ranges, is ignored. */
    static Optional<ByteRange> ofRead(String header, long sizeBytes) throws S3Error {
        int dash = header.indexOf('-');
        if (!header.regionMatches(true, 0, UNIT, 0, UNIT.length()) || dash < 0) {
            return Optional.empty();
        }
        long first = Numbers.parse(header.substring(UNIT.length(), dash));
        long last = dash == header.length() - 1 ? Long.MAX_VALUE : Numbers.parse(header.substring(dash + 1));
        if (dash == UNIT.length() && dash < header.length() - 1 && last >= 0) {
            if (sizeBytes == 0 && last > 0) {
                return Optional.empty();
            }
            first = Math.max(0, sizeBytes - last);
            last = Long.MAX_VALUE;
        }
        if (first < 0 || last < first) {
            return Optional.empty();
        }
        if (first >= sizeBytes) {
            throw outside(header, sizeBytes).header("Content-Range", "bytes */" + sizeBytes);
        }
        return Optional.of(new ByteRange(first, Math.min(last, sizeBytes - 1) - first + 1));
    }

    /** What x-amz-copy-source-range selects. It must give both ends, inside the source. */
    static ByteRange ofCopy(String header, long sizeBytes) throws S3Error {
        int dash = header.indexOf('-');
        long first = header.startsWith(UNIT) && dash > 0 ? Numbers.parse(header.substring(UNIT.length(), dash)) : -1;
        long last = Numbers.parse(header.substring(dash + 1));
        if (first < 0 || last < first) {
            throw ErrorCode.INVALID_ARGUMENT.error("x-amz-copy-source-range must read bytes=FIRST-LAST.");
        }
        if (last >= sizeBytes) {
            throw outside(header, sizeBytes);
        }
        return new ByteRange(first, last - first + 1);
    }

    String contentRange(long sizeBytes) {
        return "bytes " + offset + "-" + (offset + length - 1) + "/" + sizeBytes;
    }

    private static S3Error outside(String header, long sizeBytes) {
        return ErrorCode.INVALID_RANGE
                .error("The requested range is not inside the object.")
                .detail("RangeRequested", header)
                .detail("ActualObjectSize", Long.toString(sizeBytes));
    }
}
