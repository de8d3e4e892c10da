package io.onefold.s3.internal.policy;

/** Why a policy is refused. */
final class Malformed extends Exception {
    private static final int MAX_QUOTED_CHARS = 120;

    private final String explanation;

    Malformed(String explanation) {
        super(explanation);
        this.explanation = explanation;
    }

    /** Puts a piece of the policy where {@code %s} stands. */
    static Malformed naming(String piece, String format) {
        boolean isLong = piece.codePointCount(0, piece.length()) > MAX_QUOTED_CHARS;
        String shown = isLong ? piece.substring(0, piece.offsetByCodePoints(0, MAX_QUOTED_CHARS)) + "..." : piece;
        return new Malformed(format.replace("%s", '"' + shown + '"'));
    }

    String explanation() {
        return explanation;
    }
}
