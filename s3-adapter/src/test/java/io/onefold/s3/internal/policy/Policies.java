package io.onefold.s3.internal.policy;

import io.onefold.s3.internal.wire.S3Error;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Short ways to write policies for the bucket {@code b}. A backquote is a double quote, and @ starts an S3 ARN. */
final class Policies {

    private Policies() {}

    /** Each statement lists how it differs from one that allows everyone everything. */
    static String json(String... statements) {
        return Stream.of(statements)
                .map(Policies::statement)
                .collect(Collectors.joining(",\n", "{`Version`: `2012-10-17`,\n`Statement`: [", "]}\n"))
                .replace('`', '"')
                .replace("@", Resources.ARN);
    }

    static Policy parse(String... statements) throws S3Error {
        return Policy.parse(json(statements), "b");
    }

    static Attempt attempt(Action action, @Nullable String user, @Nullable String key, @Nullable String facts) {
        return new Attempt(action, user == null ? "" : user, "b", key == null ? "" : key, GivenFacts.of(facts));
    }

    private static String statement(String differences) {
        Map<String, String> usual = new LinkedHashMap<>();
        usual.put("Effect", "`Allow`");
        usual.put("Principal", "`*`");
        usual.put("Action", "`s3:*`");
        usual.put("Resource", "[`@b`, `@b/*`]");
        Stream<String> kept = usual.entrySet().stream()
                .filter(element -> !differences.contains(element.getKey() + "`:"))
                .map(element -> "`" + element.getKey() + "`: " + element.getValue());
        return Stream.concat(kept, Stream.of(differences).filter(text -> !text.isEmpty()))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
