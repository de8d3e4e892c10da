package io.onefold.s3.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whom a statement is about. {@code everyone} includes anonymous callers. */
record Principals(boolean everyone, Set<String> users, boolean negated) {
    private static final String NAME = "([a-z0-9._-]{1,64})";
    private static final List<Pattern> SPELLINGS = List.of(
            Pattern.compile(NAME),
            Pattern.compile("arn:aws:iam::" + NAME + ":root"),
            Pattern.compile("arn:aws:iam:::user/" + NAME));

    static Principals read(JsonNode node, boolean negated) throws Malformed {
        if ("*".equals(node.textValue())) {
            return new Principals(true, Set.of(), negated);
        }
        if (!node.isObject() || node.isEmpty()) {
            throw new Malformed("A principal must read \"*\" or {\"AWS\": USERS}.");
        }
        boolean everyone = false;
        Set<String> users = new HashSet<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            String type = entry.getKey();
            if (!type.equals("AWS") && !type.equals("CanonicalUser")) {
                throw Malformed.naming(type, "The principal type %s is not supported: use AWS or CanonicalUser.");
            }
            for (String principal : JsonParts.strings(entry.getValue(), type)) {
                if (principal.equals("*")) {
                    everyone = true;
                } else {
                    users.add(user(principal));
                }
            }
        }
        return new Principals(everyone, Set.copyOf(users), negated);
    }

    /** The ARNs that stand for a user. */
    static List<String> arns(String user) {
        return List.of("arn:aws:iam::" + user + ":root", "arn:aws:iam:::user/" + user);
    }

    boolean include(String user) {
        return (everyone || users.contains(user)) != negated;
    }

    private static String user(String principal) throws Malformed {
        for (Pattern spelling : SPELLINGS) {
            Matcher matcher = spelling.matcher(principal);
            if (matcher.matches()) {
                return matcher.group(1);
            }
        }
        throw Malformed.naming(
                principal, "The principal %s is not a user's NAME, arn:aws:iam::NAME:root or arn:aws:iam:::user/NAME.");
    }
}
