package io.onefold.s3.internal.policy;

import io.onefold.s3.internal.policy.Operator.Quantifier;
import java.util.List;
import java.util.function.Predicate;

/**
 * One key under one operator.
 *
 * @param confinesCallers whether only fixed users or narrow networks can satisfy it
 * @param isOnRequest whether it comes out the same for all that one request attempts
 */
record Condition(
        Operator operator, ConditionKey key, Comparison.Listed listed, boolean confinesCallers, boolean isOnRequest) {

    static Condition of(Operator operator, ConditionKey key, List<String> values, boolean hasVariables)
            throws Malformed {
        List<String> normal = values.stream().map(key::normalize).toList();
        Comparison.Listed listed = operator.comparison().with(normal, hasVariables);
        boolean needsMatch = operator.quantifier() == Quantifier.ANY && !operator.negated() && !operator.ifExists();
        boolean confines = needsMatch && normal.stream().allMatch(value -> isFixed(operator.comparison(), key, value));
        boolean isOnRequest = key.actions().size() == Action.values().length
                && normal.stream().noneMatch(value -> value.contains("${"));
        return new Condition(operator, key, listed, confines, isOnRequest);
    }

    boolean holds(Attempt attempt) {
        List<String> values = key.values(attempt);
        if (values.isEmpty() && operator.ifExists()) {
            return true;
        }
        Predicate<String> passes = value -> listed.match(value, attempt) != operator.negated();
        return switch (operator.quantifier()) {
            case ANY -> values.stream().anyMatch(passes);
            case ALL -> values.stream().allMatch(passes);
            case ABSENCE -> passes.test(Boolean.toString(values.isEmpty()));
        };
    }

    private static boolean isFixed(Comparison comparison, ConditionKey key, String value) {
        return switch (comparison) {
            case IN_NETWORK ->
                key.name().equals(ConditionKeys.SOURCE_IP)
                        && Network.parse(value.strip())
                                .filter(Network::isNarrow)
                                .isPresent();
            case STRING_EQUALS, STRING_EQUALS_IGNORING_CASE, STRING_LIKE ->
                ConditionKeys.NAMING_THE_CALLER.contains(key.name())
                        && value.chars().allMatch(c -> c < 0x80 && "*?$".indexOf(c) < 0)
                        && !value.equalsIgnoreCase(ConditionKeys.ANONYMOUS);
            default -> false;
        };
    }
}
