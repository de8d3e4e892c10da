package io.onefold.s3.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a policy's text into statements. Whatever it does not understand, or could never apply, it refuses. */
final class PolicyReader {
    static final String CURRENT_VERSION = "2012-10-17";
    private static final String FIRST_VERSION = "2008-10-17";
    private static final Set<String> POLICY_ELEMENTS = Set.of("Version", "Id", "Statement");
    private static final Set<String> STATEMENT_ELEMENTS = Set.of(
            "Sid",
            "Effect",
            "Principal",
            "NotPrincipal",
            "Action",
            "NotAction",
            "Resource",
            "NotResource",
            "Condition");

    private final String bucket;
    private final boolean hasVariables;

    private PolicyReader(String bucket, boolean hasVariables) {
        this.bucket = bucket;
        this.hasVariables = hasVariables;
    }

    static List<Statement> read(String json, String bucket) throws Malformed {
        JsonNode policy = JsonParts.parse(json);
        JsonParts.requireOnly(policy, "The policy", POLICY_ELEMENTS);
        String version = optionalString(policy, "Version", FIRST_VERSION);
        if (!version.equals(CURRENT_VERSION) && !version.equals(FIRST_VERSION)) {
            throw Malformed.naming(
                    version, "Version must be " + CURRENT_VERSION + " or " + FIRST_VERSION + ", not %s.");
        }
        optionalString(policy, "Id", "");
        PolicyReader reader = new PolicyReader(bucket, version.equals(CURRENT_VERSION));
        List<Statement> statements = new ArrayList<>();
        for (JsonNode statement : JsonParts.items(policy.path("Statement"), "Statement")) {
            try {
                statements.add(reader.statement(statement));
            } catch (Malformed e) {
                throw new Malformed("Statement " + (statements.size() + 1) + ": " + e.explanation());
            }
        }
        return List.copyOf(statements);
    }

    private Statement statement(JsonNode node) throws Malformed {
        JsonParts.requireOnly(node, "It", STATEMENT_ELEMENTS);
        optionalString(node, "Sid", "");
        Verdict effect = effect(JsonParts.string(node.path("Effect"), "Effect"));

        Element who = Element.of(node, "Principal");
        if (who.negated() && effect == Verdict.ALLOW) {
            throw new Malformed("NotPrincipal needs the Effect Deny.");
        }
        Principals principals = Principals.read(who.value(), who.negated());

        Element where = Element.of(node, "Resource");
        Resources resources = Resources.read(where.strings(), where.negated(), bucket, hasVariables);
        Set<Action> actions = actions(Element.of(node, "Action"), resources);
        return new Statement(effect, principals, actions, resources, conditions(node.path("Condition"), actions));
    }

    private static Verdict effect(String effect) throws Malformed {
        return switch (effect) {
            case "Allow" -> Verdict.ALLOW;
            case "Deny" -> Verdict.DENY;
            default -> throw Malformed.naming(effect, "Effect must be Allow or Deny, not %s.");
        };
    }

    private Set<Action> actions(Element element, Resources resources) throws Malformed {
        EnumSet<Action> actions = EnumSet.noneOf(Action.class);
        for (String pattern : element.strings()) {
            Set<Action> matched = ActionNames.matching(pattern);
            if (!element.negated() && !matched.isEmpty() && matched.stream().noneMatch(resources::suit)) {
                boolean onObject = matched.iterator().next().isOnObject();
                String example = Resources.ARN + bucket + (onObject ? "/*" : "");
                throw Malformed.naming(
                        pattern, "The action %s does not apply to any resource in it. It needs one like " + example);
            }
            actions.addAll(matched);
        }
        return element.negated() ? EnumSet.complementOf(actions) : actions;
    }

    private List<Condition> conditions(JsonNode block, Set<Action> actions) throws Malformed {
        if (block.isMissingNode()) {
            return List.of();
        }
        List<Condition> conditions = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : JsonParts.members(block, "Condition")) {
            Operator operator = Operator.named(entry.getKey());
            if (JsonParts.members(entry.getValue(), entry.getKey()).isEmpty()) {
                throw new Malformed(entry.getKey() + " is empty.");
            }
            for (Map.Entry<String, JsonNode> test : entry.getValue().properties()) {
                ConditionKey key = ConditionKeys.named(test.getKey());
                if (!actions.isEmpty() && Collections.disjoint(actions, key.actions())) {
                    throw Malformed.naming(test.getKey(), "The condition key %s applies to none of its actions.");
                }
                List<String> values = JsonParts.scalars(test.getValue(), key.name());
                conditions.add(Condition.of(operator, key, values, hasVariables));
            }
        }
        return List.copyOf(conditions);
    }

    private static String optionalString(JsonNode parent, String name, String otherwise) throws Malformed {
        return parent.has(name) ? JsonParts.string(parent.path(name), name) : otherwise;
    }

    /** An element that a statement has either as NAME or as NotNAME. */
    private record Element(String name, JsonNode value, boolean negated) {

        static Element of(JsonNode statement, String name) throws Malformed {
            String opposite = "Not" + name;
            boolean negated = statement.has(opposite);
            if (statement.has(name) == negated) {
                throw new Malformed("It needs either " + name + " or " + opposite + (negated ? ", not both." : "."));
            }
            String present = negated ? opposite : name;
            return new Element(present, statement.path(present), negated);
        }

        List<String> strings() throws Malformed {
            return JsonParts.strings(value, name);
        }
    }
}
