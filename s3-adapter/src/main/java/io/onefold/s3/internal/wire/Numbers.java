package io.onefold.s3.internal.wire;

/** Whole numbers in headers and queries. */
public final class Numbers {

    private Numbers() {}

    /** The value of ASCII digits, or the largest long if it is more; -1 for any other text. */
    public static long parse(String text) {
        long value = text.isEmpty() ? -1 : 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value > (Long.MAX_VALUE - digit) / 10 ? Long.MAX_VALUE : value * 10 + digit;
        }
        return value;
    }

    /** The value of the argument {@code name}, which must be from {@code min} to {@code max}. */
    public static long argument(String name, String text, long min, long max) throws S3Error {
        long value = parse(text);
        if (value < min || value > max) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error(name + " must be a whole number from " + min + " to " + max + ".")
                    .detail("ArgumentName", name)
                    .detail("ArgumentValue", text);
        }
        return value;
    }
}
