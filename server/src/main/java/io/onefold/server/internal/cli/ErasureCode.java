package io.onefold.server.internal.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** A {@code K+M} argument. */
record ErasureCode(int data, int parity) {
    private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,9})\\s*\\+\\s*(\\d{1,9})\\s*");
    private static final int MAX_FRAGMENTS = 32;

    static ErasureCode parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new TypeConversionException("'" + text + "' is not K+M, such as 2+1 or 4+2");
        }
        ErasureCode code = new ErasureCode(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
        if (code.data < 1 || code.fragments() > MAX_FRAGMENTS) {
            throw new TypeConversionException("K must be at least 1, and K+M at most " + MAX_FRAGMENTS);
        }
        return code;
    }

    int fragments() {
        return data + parity;
    }

    @Override
    public String toString() {
        return data + "+" + parity;
    }
}
