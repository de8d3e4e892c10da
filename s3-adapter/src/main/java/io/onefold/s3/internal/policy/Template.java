package io.onefold.s3.internal.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A resource or a condition's value, with policy variables. What a variable brings is never a wildcard. */
final class Template {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?:([*?$])|([^,}]*+)(?:, *+'([^']*+)' *+)?)}");
    private static final int[] NO_VALUE = {Wildcards.NOTHING};

    private final List<Function<Attempt, int[]>> pieces;

    private Template(List<Function<Attempt, int[]>> pieces) {
        this.pieces = pieces;
    }

    static Template parse(String text, boolean hasWildcards, boolean hasVariables) throws Malformed {
        List<Function<Attempt, int[]>> pieces = new ArrayList<>();
        int done = 0;
        for (int start = text.indexOf("${"); start >= 0; start = text.indexOf("${", done)) {
            // Amazon would take it for plain text, and a Deny written so would deny nothing.
            if (!hasVariables) {
                throw Malformed.naming(
                        text, "The variable in %s needs the Version " + PolicyReader.CURRENT_VERSION + ".");
            }
            Matcher variable = VARIABLE.matcher(text).region(start, text.length());
            if (!variable.lookingAt()) {
                throw Malformed.naming(text, "A variable in %s does not read ${KEY} or ${KEY, 'DEFAULT'}.");
            }
            pieces.add(constant(text.substring(done, start), hasWildcards));
            pieces.add(
                    variable.group(1) != null
                            ? constant(variable.group(1), false)
                            : variable(ConditionKeys.variable(variable.group(2).strip()), variable.group(3)));
            done = variable.end();
        }
        pieces.add(constant(text.substring(done), hasWildcards));
        return new Template(List.copyOf(pieces));
    }

    /** The pattern for {@link Wildcards}. If a variable has no value and no default, it matches nothing. */
    int[] fill(Attempt attempt) {
        return pieces.size() == 1
                ? pieces.getFirst().apply(attempt)
                : pieces.stream()
                        .flatMapToInt(piece -> Arrays.stream(piece.apply(attempt)))
                        .toArray();
    }

    private static Function<Attempt, int[]> constant(String text, boolean hasWildcards) {
        int[] symbols = text.codePoints()
                .map(c -> hasWildcards ? Wildcards.symbol(c) : c)
                .toArray();
        return attempt -> symbols;
    }

    private static Function<Attempt, int[]> variable(ConditionKey key, @Nullable String fallback) {
        int[] otherwise = fallback == null ? NO_VALUE : fallback.codePoints().toArray();
        return attempt -> {
            List<String> values = key.values(attempt);
            return values.size() == 1 ? values.getFirst().codePoints().toArray() : otherwise;
        };
    }
}
