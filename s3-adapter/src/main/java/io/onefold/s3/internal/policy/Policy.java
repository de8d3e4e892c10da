package io.onefold.s3.internal.policy;

import io.onefold.s3.internal.wire.S3Error;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A bucket's policy, of which every part is understood. It is immutable. */
public final class Policy {
    /** The longest policy, in UTF-8, less a byte order mark and the CR of each CRLF. */
    public static final int MAX_BYTES = 20 * 1024;

    private final List<Statement> statements;

    private Policy(List<Statement> statements) {
        this.statements = statements;
    }

    /** Reads the policy of {@code bucket}, or throws MalformedPolicy, which names what is wrong or unsupported. */
    public static Policy parse(String json, String bucket) throws S3Error {
        try {
            return new Policy(PolicyReader.read(json, bucket));
        } catch (Malformed e) {
            throw new S3Error("MalformedPolicy", 400, e.explanation());
        }
    }

    public Verdict decide(Attempt attempt) {
        Verdict verdict = Verdict.SILENT;
        for (Statement statement : statements) {
            if (statement.effect() != verdict && statement.appliesTo(attempt)) {
                verdict = statement.effect();
                if (verdict == Verdict.DENY) {
                    break;
                }
            }
        }
        return verdict;
    }

    /** Whether a statement might allow the attempt's action to its caller, on some key and with some tags or lock. */
    public boolean mightAllow(Attempt attempt) {
        return statements.stream().anyMatch(statement -> statement.mightAllow(attempt));
    }

    /** Whether a statement allows something to callers that it confines to no fixed users or narrow networks. */
    public boolean isPublic() {
        return statements.stream().anyMatch(Statement::isPublic);
    }

    /** The users that Principal and NotPrincipal name. */
    public Set<String> namedUsers() {
        return statements.stream()
                .flatMap(statement -> statement.principals().users().stream())
                .collect(Collectors.toUnmodifiableSet());
    }
}
