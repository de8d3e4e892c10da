package io.onefold.s3.internal.auth;

import io.onefold.s3.internal.http.HttpServer;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The text that a signature covers, with one character for each byte. */
final class CanonicalRequest {

    private CanonicalRequest() {}

    static String of(S3Request request, String encodedPath, Claim claim) throws S3Error {
        StringBuilder text = new StringBuilder(512);
        text.append(request.method()).append('\n').append(encodedPath).append('\n');
        appendQuery(text, request.sentQuery());
        text.append('\n');
        List<String> signed = List.of(claim.signedHeaders().split(";", -1));
        requireSigned(request, signed);
        int longestText = text.length() + 4 * HttpServer.MAX_HEADER_BYTES;
        for (String name : signed) {
            appendCollapsed(text.append(name).append(':'), request.sentHeaders().getOrDefault(name, ""));
            text.append('\n');
            if (text.length() > longestText) {
                throw claim.malformed("The signed headers name a header more than once.");
            }
        }
        return text.append('\n')
                .append(claim.signedHeaders())
                .append('\n')
                .append(claim.payloadHash())
                .toString();
    }

    /** Whoever holds a presigned URL, or sees a request go by, must not be able to add to what it does. */
    private static void requireSigned(S3Request request, List<String> signed) throws S3Error {
        if (!signed.contains("host")) {
            throw unsigned("host");
        }
        for (String name : request.sentHeaders().keySet()) {
            // The payload's hash has a line of its own.
            if (name.startsWith("x-amz-") && !name.equals("x-amz-content-sha256") && !signed.contains(name)) {
                throw unsigned(name);
            }
        }
    }

    private static S3Error unsigned(String header) {
        return ErrorCode.ACCESS_DENIED
                .error("The request has a header that must be signed and is not.")
                .detail("HeadersNotSigned", header);
    }

    private static void appendQuery(StringBuilder text, Map<String, String> query) {
        Map<String, String> sorted = new TreeMap<>();
        query.forEach((name, value) -> sorted.put(UriCoding.encode(name), UriCoding.encode(value)));
        sorted.remove(Claim.SIGNATURE_PARAMETER);
        String separator = "";
        for (Map.Entry<String, String> parameter : sorted.entrySet()) {
            text.append(separator).append(parameter.getKey()).append('=').append(parameter.getValue());
            separator = "&";
        }
    }

    /** Appends a value, which HTTP has trimmed, with each run of blanks as one space. */
    private static void appendCollapsed(StringBuilder text, String value) {
        boolean afterBlank = false;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            boolean blank = c == ' ' || c == '\t';
            if (!blank || !afterBlank) {
                text.append(blank ? ' ' : c);
            }
            afterBlank = blank;
        }
    }
}
