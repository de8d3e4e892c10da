package io.onefold.s3.internal.policy;

import java.util.ArrayList;
import java.util.List;

/** What a statement is about: patterns for BUCKET and for BUCKET/KEY. */
record Resources(List<Template> patterns, boolean negated, boolean mayNameBucket, boolean mayNameObjects) {
    static final String ARN = "arn:aws:s3:::";

    static Resources read(List<String> arns, boolean negated, String bucket, boolean hasVariables) throws Malformed {
        List<Template> patterns = new ArrayList<>();
        boolean mayNameBucket = false;
        boolean mayNameObjects = false;
        for (String arn : arns) {
            String path = arn.startsWith(ARN) ? arn.substring(ARN.length()) : arn.equals("*") ? arn : "";
            int slash = path.indexOf('/');
            if (!Wildcards.matches(slash < 0 ? path : path.substring(0, slash), bucket)) {
                throw Malformed.naming(arn, "The resource %s is not " + ARN + bucket + " or within it.");
            }
            patterns.add(Template.parse(path, true, hasVariables));
            mayNameBucket |= slash < 0;
            mayNameObjects |= slash >= 0 || path.contains("*");
        }
        return new Resources(List.copyOf(patterns), negated, mayNameBucket, mayNameObjects);
    }

    /** Whether any of them is of the kind that the action works on. */
    boolean suit(Action action) {
        return negated || (action.isOnObject() ? mayNameObjects : mayNameBucket);
    }

    boolean include(Attempt attempt) {
        String path = attempt.action().isOnObject() ? attempt.bucket() + "/" + attempt.key() : attempt.bucket();
        int[] text = path.codePoints().toArray();
        return patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern.fill(attempt), text)) != negated;
    }
}
