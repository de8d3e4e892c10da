package io.onefold.s3.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.Fuzzing;
import io.onefold.s3.internal.wire.S3Error;
import java.util.List;

/** A Jazzer target: any text is a policy that can decide, or MalformedPolicy. One that allows a stranger is public. */
public final class PolicyFuzzer {
    private static final String FACTS = "tls=TLSv1.3 signature=AWS auth=POST signed=2030-01-31T11:00:00Z version=v"
            + " until=2031-01-01T00:00:00Z mode=GOVERNANCE hold=ON has.a=1 set.a=2 set.b=3 q.prefix=home/ann/ q.max-keys=9"
            + " h.referer=https://a.example/ h.x-amz-acl=private h.x-amz-copy-source=/b/k%20?versionId=1 ip=2001:db8::1";

    private PolicyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String json = new String(input, UTF_8);
        Policy policy;
        try {
            policy = Policy.parse(json, "b");
        } catch (S3Error e) {
            Fuzzing.requireClientsFault(e);
            assertThat(e.code()).isEqualTo("MalformedPolicy");
            return;
        }
        boolean allowsAStranger = false;
        for (Action action : List.of(Action.GET_OBJECT, Action.PUT_OBJECT, Action.LIST_BUCKET)) {
            String key = action == Action.LIST_BUCKET ? "" : "home/ann/*?.txt";
            assertThat(policy.decide(Policies.attempt(action, "ann", key, FACTS)))
                    .isNotNull();
            allowsAStranger |= policy.decide(Policies.attempt(action, "", key, null)) == Verdict.ALLOW;
        }
        // Only a condition on the source address can let this stranger in without letting in all others.
        if (allowsAStranger && !json.contains("192.")) {
            assertThat(policy.isPublic()).isTrue();
        }
    }
}
