package io.onefold.s3.internal.policy;

/**
 * Matches patterns in which {@code *} is any text and {@code ?} any one character. Patterns and texts are code points,
 * and the wildcards are negative, so that a pattern can hold a plain star too.
 */
final class Wildcards {
    static final int ANY_TEXT = -1;
    static final int ANY_CHARACTER = -2;
    /** Stands in a pattern for what no text has. */
    static final int NOTHING = -3;

    private Wildcards() {}

    static int symbol(int codePoint) {
        return switch (codePoint) {
            case '*' -> ANY_TEXT;
            case '?' -> ANY_CHARACTER;
            default -> codePoint;
        };
    }

    static boolean matches(String pattern, String text) {
        return matches(
                pattern.codePoints().map(Wildcards::symbol).toArray(),
                text.codePoints().toArray());
    }

    /** Takes at most the product of the two lengths in steps, since only the latest star is ever stretched. */
    static boolean matches(int[] pattern, int[] text) {
        int p = 0;
        int t = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (t < text.length) {
            if (p < pattern.length && pattern[p] == ANY_TEXT) {
                afterStar = ++p;
                starEnd = t;
            } else if (p < pattern.length && (pattern[p] == text[t] || pattern[p] == ANY_CHARACTER)) {
                p++;
                t++;
            } else if (afterStar >= 0) {
                p = afterStar;
                t = ++starEnd;
            } else {
                return false;
            }
        }
        while (p < pattern.length && pattern[p] == ANY_TEXT) {
            p++;
        }
        return p == pattern.length;
    }
}
