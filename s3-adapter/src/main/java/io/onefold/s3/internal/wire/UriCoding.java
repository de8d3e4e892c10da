package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/** Percent-encoding as Signature Version 4 defines it, which the JDK's form encoding is not. */
public final class UriCoding {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private UriCoding() {}

    /** Decodes text that has one character for each byte. A plus sign stays what it is. */
    public static String decode(String raw) throws S3Error {
        byte[] bytes = raw.getBytes(ISO_8859_1);
        int length = 0;
        boolean plain = true;
        int next = 0;
        while (next < bytes.length) {
            byte b = bytes[next++];
            plain &= b != '%' && b >= 0;
            if (b == '%') {
                if (next + 2 > bytes.length
                        || !HexFormat.isHexDigit(raw.charAt(next))
                        || !HexFormat.isHexDigit(raw.charAt(next + 1))) {
                    throw ErrorCode.INVALID_URI.error("A percent sign must be followed by two hex digits.");
                }
                b = (byte) HexFormat.fromHexDigits(raw, next, next + 2);
                next += 2;
            }
            bytes[length++] = b;
        }
        return plain
                ? raw
                : Utf8.decode(Arrays.copyOf(bytes, length))
                        .orElseThrow(() -> ErrorCode.INVALID_URI.error("The URI is not UTF-8."));
    }

    /** What x-amz-copy-source names, without a version. The copy and its policy must read it alike. A plus sign is a space. */
    public static String decodeCopySource(String header) throws S3Error {
        int question = header.indexOf('?');
        return decode((question < 0 ? header : header.substring(0, question)).replace('+', ' '));
    }

    /** Encodes all but the unreserved characters. */
    public static String encode(String text) {
        return encode(text, false);
    }

    /** Encodes all but the unreserved characters and slashes. */
    public static String encodePath(String text) {
        return encode(text, true);
    }

    private static String encode(String text, boolean keepSlashes) {
        StringBuilder encoded = new StringBuilder(text.length() + 16);
        for (byte b : text.getBytes(UTF_8)) {
            if (isUnreserved(b) || (b == '/' && keepSlashes)) {
                encoded.append((char) b);
            } else {
                HEX.toHexDigits(encoded.append('%'), b);
            }
        }
        return encoded.toString();
    }

    private static boolean isUnreserved(byte b) {
        return (b >= 'a' && b <= 'z') || (b >= 'A' && b <= 'Z') || (b >= '0' && b <= '9') || "-_.~".indexOf(b) >= 0;
    }
}
