package io.onefold.s3.internal.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** The ways to compare a request's value with those that a condition lists. */
enum Comparison {
    STRING_EQUALS,
    STRING_EQUALS_IGNORING_CASE,
    STRING_LIKE,
    NUMBER_EQUALS,
    NUMBER_BELOW,
    NUMBER_AT_MOST,
    NUMBER_ABOVE,
    NUMBER_AT_LEAST,
    DATE_EQUALS,
    DATE_BEFORE,
    DATE_UNTIL,
    DATE_AFTER,
    DATE_FROM,
    BOOLEAN,
    IN_NETWORK;

    /** Whether a value matches any of those listed. One of another type, such as a word for a number, matches none. */
    interface Listed {
        boolean match(String value, Attempt attempt);
    }

    Listed with(List<String> values, boolean hasVariables) throws Malformed {
        return switch (this) {
            case STRING_EQUALS -> texts(values, false, hasVariables, c -> c);
            case STRING_EQUALS_IGNORING_CASE -> texts(values, false, hasVariables, Comparison::foldCase);
            case STRING_LIKE -> texts(values, true, hasVariables, c -> c);
            case NUMBER_EQUALS -> numbers(values, order -> order == 0);
            case NUMBER_BELOW -> numbers(values, order -> order < 0);
            case NUMBER_AT_MOST -> numbers(values, order -> order <= 0);
            case NUMBER_ABOVE -> numbers(values, order -> order > 0);
            case NUMBER_AT_LEAST -> numbers(values, order -> order >= 0);
            case DATE_EQUALS -> dates(values, order -> order == 0);
            case DATE_BEFORE -> dates(values, order -> order < 0);
            case DATE_UNTIL -> dates(values, order -> order <= 0);
            case DATE_AFTER -> dates(values, order -> order > 0);
            case DATE_FROM -> dates(values, order -> order >= 0);
            case BOOLEAN -> typed(values, "true or false", Scalars::bool, Boolean::equals);
            case IN_NETWORK -> typed(values, "an IP address or a CIDR block", Network::parse, Network::liesIn);
        };
    }

    private static Listed texts(List<String> values, boolean hasWildcards, boolean hasVariables, IntUnaryOperator fold)
            throws Malformed {
        List<Template> templates = new ArrayList<>();
        for (String value : values) {
            templates.add(Template.parse(value, hasWildcards, hasVariables));
        }
        return (value, attempt) -> {
            int[] text = value.codePoints().map(fold).toArray();
            return templates.stream()
                    .map(template ->
                            Arrays.stream(template.fill(attempt)).map(fold).toArray())
                    .anyMatch(pattern -> Wildcards.matches(pattern, text));
        };
    }

    private static int foldCase(int symbol) {
        return symbol < 0 ? symbol : Character.toLowerCase(Character.toUpperCase(symbol));
    }

    private static Listed numbers(List<String> values, IntPredicate order) throws Malformed {
        return typed(values, "a number", Scalars::number, (value, limit) -> order.test(value.compareTo(limit)));
    }

    private static Listed dates(List<String> values, IntPredicate order) throws Malformed {
        String kind = "a time like 2030-01-31T12:00:00Z, or seconds since 1970";
        return typed(values, kind, Scalars::time, (value, limit) -> order.test(value.compareTo(limit)));
    }

    private static <T> Listed typed(
            List<String> values, String kind, Function<String, Optional<T>> parser, BiPredicate<T, T> test)
            throws Malformed {
        List<T> listed = new ArrayList<>();
        for (String value : values) {
            listed.add(parser.apply(value.strip())
                    .orElseThrow(() -> Malformed.naming(value, "The condition value %s is not " + kind + ".")));
        }
        return (value, attempt) -> parser.apply(value)
                .filter(parsed -> listed.stream().anyMatch(each -> test.test(parsed, each)))
                .isPresent();
    }
}
