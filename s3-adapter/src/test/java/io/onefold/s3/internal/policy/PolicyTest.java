package io.onefold.s3.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.wire.S3Error;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PolicyTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `Principal`: {`AWS`: `*`}                               | GET_OBJECT  |     | k | ALLOW
            `Principal`: {`AWS`: `ann`}                             | GET_OBJECT  | ann | k | ALLOW
            `Principal`: {`AWS`: `ann`}                             | GET_OBJECT  | bob | k | SILENT
            `Principal`: {`AWS`: `anonymous`}                       | GET_OBJECT  |     | k | SILENT
            `Principal`: {`AWS`: [`bob`, `arn:aws:iam::ann:root`]}  | GET_OBJECT  | ann | k | ALLOW
            `Principal`: {`AWS`: `arn:aws:iam:::user/ann`}          | GET_OBJECT  | ann | k | ALLOW
            `Principal`: {`AWS`: `bob`, `CanonicalUser`: `ann`}     | GET_OBJECT  | ann | k | ALLOW
            `Effect`: `Deny`, `NotPrincipal`: {`AWS`: `ann`}        | GET_OBJECT  | ann | k | SILENT
            `Effect`: `Deny`, `NotPrincipal`: {`AWS`: `ann`}        | GET_OBJECT  | bob | k | DENY
            `Effect`: `Deny`, `NotPrincipal`: {`AWS`: `ann`}        | GET_OBJECT  |     | k | DENY
            `Action`: `*`                                           | DELETE_BUCKET | |   | ALLOW
            `Action`: `S3:getobject`                                | GET_OBJECT  | | k | ALLOW
            `Action`: `s3:GetObject`                                | GET_OBJECT_VERSION | | k | SILENT
            `Action`: `s3:*Object*`                                 | GET_OBJECT_VERSION | | k | ALLOW
            `Action`: [`s3:GetObjectTorrent`, `s3:PutBucketWebsite`] | GET_OBJECT  | | k | SILENT
            `NotAction`: `s3:Delete*`                               | DELETE_OBJECT | | k | SILENT
            `NotAction`: `s3:Delete*`                               | PUT_OBJECT  | | k | ALLOW
            `Resource`: `@b`                                        | LIST_BUCKET | |   | ALLOW
            `Resource`: `@b`                                        | GET_OBJECT  | | k | SILENT
            `Resource`: `@b/*`                                      | LIST_BUCKET | |   | SILENT
            `Resource`: `@*`                                        | GET_OBJECT  | | k | ALLOW
            `Resource`: `*`                                         | LIST_BUCKET | |   | ALLOW
            `Resource`: `@b/pub/*`                                  | GET_OBJECT  | | pub/a/b | ALLOW
            `Resource`: `@b/pub/*`                                  | GET_OBJECT  | | Pub/a | SILENT
            `Resource`: `@b/a.c`                                    | GET_OBJECT  | | abc | SILENT
            `Resource`: `@b/a:b`                                    | GET_OBJECT  | | a:b | ALLOW
            `Resource`: `@b/k`                                      | GET_OBJECT  | | * | SILENT
            `Resource`: `@b/${aws:username}/*`                      | GET_OBJECT  | ann | ann/k | ALLOW
            `Resource`: `@b/${aws:username}/*`                      | GET_OBJECT  | ann | bob/k | SILENT
            `Resource`: `@b/${aws:username}/*`                      | GET_OBJECT  |     | /k | SILENT
            `Resource`: `@b/${aws:username, 'guest'}/*`             | GET_OBJECT  |     | guest/k | ALLOW
            `NotResource`: `@b/secret/*`                            | GET_OBJECT  | | secret/k | SILENT
            `NotResource`: `@b/secret/*`                            | GET_OBJECT  | | k | ALLOW
            `Effect`: `Deny`, `NotResource`: `@b/${aws:username}/*` | GET_OBJECT  | | /k | DENY
            `Condition`: {}                                         | GET_OBJECT  | | k | ALLOW
            `Condition`: {`Null`: {`aws:Referer`: true, `aws:userid`: true}} | GET_OBJECT | | k | SILENT
            `Condition`: {`Null`: {`aws:Referer`: true}, `Bool`: {`aws:SecureTransport`: true}} | GET_OBJECT | | k | SILENT
            """)
    void decides(String statement, Action action, @Nullable String user, @Nullable String key, Verdict verdict)
            throws S3Error {
        assertThat(Policies.parse(statement).decide(Policies.attempt(action, user, key, null)))
                .isEqualTo(verdict);
    }

    @Test
    void aDenyWinsWhereverItStands() throws S3Error {
        String deny = "`Effect`: `Deny`, `Resource`: `@b/secret`";
        for (Policy policy : new Policy[] {Policies.parse("", deny, ""), Policies.parse(deny, "")}) {
            assertThat(policy.decide(Policies.attempt(Action.GET_OBJECT, "ann", "secret", null)))
                    .isEqualTo(Verdict.DENY);
            assertThat(policy.decide(Policies.attempt(Action.GET_OBJECT, "ann", "other", null)))
                    .isEqualTo(Verdict.ALLOW);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyActionIsNamedByItselfAlone(Action named) throws S3Error {
        String resource = named.isOnObject() ? "@b/k" : "@b";
        Policy policy = Policies.parse("`Action`: `%s`, `Resource`: `%s`".formatted(named.policyName(), resource));

        assertThat(named.policyName())
                .isEqualToIgnoringCase("s3:" + named.name().replace("_", ""));
        assertThat(named.isOnObject()).isEqualTo(!named.name().matches(".*(BUCKET|CONFIGURATION).*"));
        assertThat(Action.values())
                .filteredOn(action -> policy.decide(Policies.attempt(action, null, "k", null)) == Verdict.ALLOW)
                .containsExactly(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `Sid`: `for everyone` | true
            `Principal`: {`AWS`: [`ann`, `*`]} | true
            `Principal`: {`AWS`: `ann`} | false
            `Effect`: `Deny` | false
            `Condition`: {`IpAddress`: {`aws:SourceIp`: [`10.0.0.0/8`, `2001:db8::/32`]}} | false
            `Condition`: {`IpAddress`: {`aws:SourceIp`: [`10.0.0.0/8`, `0.0.0.0/1`]}} | true
            `Condition`: {`IpAddress`: {`aws:SourceIp`: `2000::/16`}} | true
            `Condition`: {`IpAddress`: {`aws:SourceIp`: `::ffff:0.0.0.0/96`}} | true
            `Condition`: {`IpAddress`: {`aws:Referer`: `10.0.0.0/8`}} | true
            `Condition`: {`NotIpAddress`: {`aws:SourceIp`: `10.0.0.0/8`}} | true
            `Condition`: {`StringEquals`: {`aws:userid`: `ann`}} | false
            `Condition`: {`ArnLike`: {`aws:PrincipalArn`: `arn:aws:iam::ann:root`}} | false
            `Condition`: {`StringEquals`: {`aws:userid`: `anonymous`}} | true
            `Condition`: {`StringEquals`: {`aws:userid`: `${aws:userid}`}} | true
            `Condition`: {`StringLike`: {`aws:userid`: `a*`}} | true
            `Condition`: {`StringEqualsIfExists`: {`aws:username`: `ann`}} | true
            `Condition`: {`ForAllValues:StringEquals`: {`aws:username`: `ann`}} | true
            `Condition`: {`ForAnyValue:StringNotEquals`: {`aws:username`: `ann`}} | true
            `Condition`: {`StringEquals`: {`aws:Referer`: `http://example.com/`}} | true
            """)
    void knowsWhatIsPublic(String statement, boolean isPublic) throws S3Error {
        assertThat(Policies.parse("`Principal`: {`AWS`: `bob`}", statement).isPublic())
                .isEqualTo(isPublic);
    }

    @Test
    void namesItsUsers() throws S3Error {
        Policy policy = Policies.parse(
                "`Principal`: {`AWS`: [`*`, `arn:aws:iam::ann:root`]}",
                "`Effect`: `Deny`, `NotPrincipal`: {`CanonicalUser`: `bob`}");

        assertThat(policy.namedUsers()).containsExactlyInAnyOrder("ann", "bob");
    }

    @Test
    void wildcardsAgreeWithRegularExpressions() {
        Random random = new Random(5);
        for (int i = 0; i < 20_000; i++) {
            String pattern = word(random, "ab*?");
            String text = word(random, "ab*");
            assertThat(Wildcards.matches(pattern, text))
                    .as("%s on %s", pattern, text)
                    .isEqualTo(text.matches(pattern.replace('?', '.').replace("*", ".*")));
        }
    }

    @Test
    void manyStarsDoNotMultiply() throws S3Error {
        Policy policy = Policies.parse("`Resource`: `@b/" + "*a".repeat(500) + "b`");

        assertThat(policy.decide(Policies.attempt(Action.GET_OBJECT, null, "a".repeat(1024), null)))
                .isEqualTo(Verdict.SILENT);
    }

    private static String word(Random random, String letters) {
        return random.ints(random.nextInt(8), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
