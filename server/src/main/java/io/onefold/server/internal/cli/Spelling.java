package io.onefold.server.internal.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a mistyped word was meant to be. */
final class Spelling {
    private Spelling() {}

    static String nearest(String typed, Collection<String> known) {
        String plain = typed.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^(onefold)?-+", "");
        return known.stream()
                .sorted()
                .max(Comparator.comparingDouble(word -> likeness(plain, word)))
                .orElseThrow();
    }

    /** The share of their letters that two words have in common, in the same order. */
    private static double likeness(String one, String other) {
        int[] common = new int[other.length() + 1];
        for (int i = 0; i < one.length(); i++) {
            int[] above = common.clone();
            for (int j = 0; j < other.length(); j++) {
                common[j + 1] = one.charAt(i) == other.charAt(j) ? above[j] + 1 : Math.max(above[j + 1], common[j]);
            }
        }
        return 2.0 * common[other.length()] / (one.length() + other.length());
    }
}
