package io.onefold.s3.internal.policy;

import java.util.List;
import java.util.Set;

/** One statement of a policy. Its effect is ALLOW or DENY. */
record Statement(
        Verdict effect, Principals principals, Set<Action> actions, Resources resources, List<Condition> conditions) {

    boolean appliesTo(Attempt attempt) {
        return actions.contains(attempt.action())
                && principals.include(attempt.user())
                && resources.include(attempt)
                && conditions.stream().allMatch(condition -> condition.holds(attempt));
    }

    boolean mightAllow(Attempt attempt) {
        return effect == Verdict.ALLOW
                && actions.contains(attempt.action())
                && principals.include(attempt.user())
                && conditions.stream().filter(Condition::isOnRequest).allMatch(condition -> condition.holds(attempt));
    }

    boolean isPublic() {
        return effect == Verdict.ALLOW
                && principals.everyone()
                && conditions.stream().noneMatch(Condition::confinesCallers);
    }
}
