package io.onefold.s3.internal.policy;

import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Something that a condition can ask about.
 *
 * @param actions those that have the key. For others it is absent, so that adding {@code ?prefix=} to a download, where
 *     it means nothing, cannot satisfy a condition
 */
record ConditionKey(String name, Set<Action> actions, Function<Attempt, List<String>> source) {

    /** Empty if the key is absent. */
    List<String> values(Attempt attempt) {
        return actions.contains(attempt.action()) ? source.apply(attempt) : List.of();
    }

    /** Spells a policy's value as the request's will be spelt. */
    String normalize(String value) {
        return name.equals(ConditionKeys.COPY_SOURCE) ? RequestValues.withoutLeadingSlash(value) : value;
    }
}
