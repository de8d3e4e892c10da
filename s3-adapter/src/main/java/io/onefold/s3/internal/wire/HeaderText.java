package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/**
 * Converts between a header's bytes, held as one character each, and the text that is stored. Clients send UTF-8 or
 * Latin-1 and expect the same bytes back. So UTF-8 is decoded, and in any other value each byte past ASCII is stored as
 * a private-use character that stands for it.
 */
public final class HeaderText {
    private static final char BYTE_ESCAPES = '\uF700';

    private HeaderText() {}

    public static String toText(String raw) {
        if (isPrintableAscii(raw)) {
            return raw;
        }
        return Utf8.decode(raw.getBytes(ISO_8859_1))
                .filter(text -> text.chars().noneMatch(HeaderText::isEscape))
                .orElseGet(() -> escape(raw));
    }

    /** Text that a header cannot carry, such as a line break stored through the Java API, is given as in RFC 2047. */
    public static String toRaw(String text) {
        boolean padded = text.trim().length() != text.length();
        if (!padded && isPrintableAscii(text)) {
            return text;
        }
        if (padded || text.chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7F)) {
            return "=?UTF-8?B?" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "?=";
        }
        StringBuilder raw = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (isEscape(c)) {
                raw.append((char) (c - BYTE_ESCAPES));
            } else {
                raw.append(new String(Character.toString(c).getBytes(UTF_8), ISO_8859_1));
            }
        });
        return raw.toString();
    }

    private static String escape(String raw) {
        StringBuilder text = new StringBuilder();
        raw.chars().forEach(c -> text.append((char) (c < 0x80 ? c : BYTE_ESCAPES + c)));
        return text.toString();
    }

    private static boolean isEscape(int c) {
        return c >= BYTE_ESCAPES + 0x80 && c <= BYTE_ESCAPES + 0xFF;
    }

    private static boolean isPrintableAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}
