package io.onefold.s3.internal.policy;

import static java.util.Map.entry;

import java.util.Map;

/** A condition's operator, taken apart: {@code ForAllValues:StringNotLikeIfExists} has every part. */
record Operator(Quantifier quantifier, Comparison comparison, boolean negated, boolean ifExists) {
    private static final String IF_EXISTS = "IfExists";
    private static final Map<String, Comparison> PLAIN = Map.ofEntries(
            entry("StringEquals", Comparison.STRING_EQUALS),
            entry("StringEqualsIgnoreCase", Comparison.STRING_EQUALS_IGNORING_CASE),
            entry("StringLike", Comparison.STRING_LIKE),
            // Amazon's ArnEquals takes wildcards too.
            entry("ArnEquals", Comparison.STRING_LIKE),
            entry("ArnLike", Comparison.STRING_LIKE),
            entry("NumericEquals", Comparison.NUMBER_EQUALS),
            entry("NumericLessThan", Comparison.NUMBER_BELOW),
            entry("NumericLessThanEquals", Comparison.NUMBER_AT_MOST),
            entry("NumericGreaterThan", Comparison.NUMBER_ABOVE),
            entry("NumericGreaterThanEquals", Comparison.NUMBER_AT_LEAST),
            entry("DateEquals", Comparison.DATE_EQUALS),
            entry("DateLessThan", Comparison.DATE_BEFORE),
            entry("DateLessThanEquals", Comparison.DATE_UNTIL),
            entry("DateGreaterThan", Comparison.DATE_AFTER),
            entry("DateGreaterThanEquals", Comparison.DATE_FROM),
            entry("Bool", Comparison.BOOLEAN),
            entry("IpAddress", Comparison.IN_NETWORK));
    private static final Map<String, Comparison> NEGATED = Map.of(
            "StringNotEquals", Comparison.STRING_EQUALS,
            "StringNotEqualsIgnoreCase", Comparison.STRING_EQUALS_IGNORING_CASE,
            "StringNotLike", Comparison.STRING_LIKE,
            "ArnNotEquals", Comparison.STRING_LIKE,
            "ArnNotLike", Comparison.STRING_LIKE,
            "NumericNotEquals", Comparison.NUMBER_EQUALS,
            "DateNotEquals", Comparison.DATE_EQUALS,
            "NotIpAddress", Comparison.IN_NETWORK);

    /** Which of a key's values must pass. */
    enum Quantifier {
        ANY,
        ALL,
        /** For Null, which compares whether the key is absent. */
        ABSENCE
    }

    static Operator named(String name) throws Malformed {
        if (name.equals("Null")) {
            return new Operator(Quantifier.ABSENCE, Comparison.BOOLEAN, false, false);
        }
        boolean ifExists = name.endsWith(IF_EXISTS);
        String prefix = name.substring(0, name.indexOf(':') + 1);
        String base = name.substring(prefix.length(), name.length() - (ifExists ? IF_EXISTS.length() : 0));
        boolean negated = NEGATED.containsKey(base);
        Comparison comparison = (negated ? NEGATED : PLAIN).get(base);
        Quantifier quantifier = switch (prefix) {
            case "ForAnyValue:" -> Quantifier.ANY;
            case "ForAllValues:" -> Quantifier.ALL;
            // "Not" denies that any value matches, so it holds for an absent key.
            case "" -> negated ? Quantifier.ALL : Quantifier.ANY;
            default -> null;
        };
        if (comparison == null || quantifier == null) {
            throw Malformed.naming(name, "The condition operator %s is not supported.");
        }
        return new Operator(quantifier, comparison, negated, ifExists);
    }
}
