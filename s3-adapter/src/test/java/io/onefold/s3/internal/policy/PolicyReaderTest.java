package io.onefold.s3.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.s3.internal.wire.S3Error;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyReaderTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `Conditions`: {}                                  | unsupported element "Conditions"
            `Sid`: 1                                          | Sid must be a string
            `Effect`: `allow`                                 | not "allow"
            `Effect`: null                                    | Effect must be a string
            `NotPrincipal`: {`AWS`: `ann`}                    | NotPrincipal needs the Effect Deny
            `Principal`: `ann`                                | A principal must read
            `Principal`: {}                                   | A principal must read
            `Principal`: {`AWS`: []}                          | AWS is missing or empty
            `Principal`: {`AWS`: ``}                          | The principal ""
            `Principal`: {`AWS`: `a*`}                        | The principal "a*"
            `Principal`: {`AWS`: `arn:aws:iam::1:role/ann`}   | "arn:aws:iam::1:role/ann"
            `Principal`: {`Service`: `example.com`}           | type "Service"
            `Action`: `s3:*`, `NotAction`: `s3:PutObject`     | not both
            `Action`: [`s3:GetObject`, `s3:GetObjects`]       | "s3:GetObjects"
            `NotAction`: `s3:Remove*`                         | "s3:Remove*"
            `Action`: `iam:*`                                 | "iam:*"
            `Action`: [[`s3:*`]]                              | Each value of Action must be a string
            `Action`: `s3:GetObject`, `Resource`: `@b`        | one like arn:aws:s3:::b/*
            `Action`: `s3:ListBucket`, `Resource`: `@b/*`     | "s3:ListBucket" does not apply
            `Resource`: [`@b`, `@other/*`]                    | "arn:aws:s3:::other/*"
            `NotResource`: `@bb`                              | "arn:aws:s3:::bb"
            `Resource`: `b/*`                                 | "b/*"
            `Resource`: `@b/${aws:usernme}`                   | variable "aws:usernme"
            `Resource`: `@b/${aws:Referer}`                   | variable "aws:Referer"
            `Resource`: `@b/${aws:username`                   | does not read ${KEY}
            `Condition`: []                                   | Condition must be a JSON object
            `Condition`: {`Bool`: {}}                         | Bool is empty
            `Condition`: {`StringSimilar`: {`s3:prefix`: ``}} | operator "StringSimilar"
            `Condition`: {`NullIfExists`: {`s3:prefix`: true}} | operator "NullIfExists"
            `Condition`: {`ForSome:Bool`: {`s3:prefix`: true}} | operator "ForSome:Bool"
            `Condition`: {`:IfExists`: {`s3:prefix`: true}}   | operator ":IfExists"
            `Condition`: {`StringEquals`: {`aws:SourceVpc`: ``}} | key "aws:SourceVpc"
            `Condition`: {`Null`: {`s3:ExistingObjectTag/`: true}} | key "s3:ExistingObjectTag/"
            `Condition`: {`StringEquals`: {`s3:prefix`: []}}  | s3:prefix is missing or empty
            `Condition`: {`StringEquals`: {`s3:prefix`: null}} | must be a string
            `Condition`: {`Bool`: {`aws:SecureTransport`: `no`}} | "no" is not true or false
            `Condition`: {`NumericEquals`: {`s3:max-keys`: `1,000`}} | "1,000" is not a number
            `Condition`: {`DateEquals`: {`aws:CurrentTime`: `2030-02-30`}} | "2030-02-30" is not a time
            `Condition`: {`IpAddress`: {`aws:SourceIp`: `localhost`}} | "localhost" is not an IP address
            `Condition`: {`IpAddress`: {`aws:SourceIp`: `10.0.0.0/33`}} | "10.0.0.0/33" is not an IP address
            `Condition`: {`IpAddress`: {`aws:SourceIp`: `10.0.0/8`}} | "10.0.0/8" is not an IP address
            `Action`: `s3:DeleteObject`, `Condition`: {`Null`: {`s3:ExistingObjectTag/a`: false}} | none of its actions
            """)
    void refusesAllForOneBadStatement(String statement, String cause) {
        assertRefused(Policies.json("", statement), "Statement 2: ", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                       | must be a JSON object
            []                                       | must be a JSON object
            {}                                       | Statement is missing
            {"Statement": []}                        | Statement is missing or empty
            {"Statement": {}}                        | Effect is missing
            {"Statement": {"Effect": "Deny"}}        | either Principal or NotPrincipal
            {"Statements": []}                       | "Statements"
            {"Version": "2030-01-01"}                | "2030-01-01"
            {"Id": "a", "Id": "b"}                   | Duplicate field 'Id'
            {"Id": "a",}                             | line 1, column 12
            {"Id": "a"                               | not valid JSON
            {} {}                                    | not valid JSON
            {“Id”: “a”}                              | Unexpected character
            {"Id": [[[[[[[[[[]]]]]]]]]]}             | nesting depth
            """)
    void refusesABadDocument(String json, String cause) {
        assertRefused(json, cause);
    }

    @Test
    void aRepeatedOperatorWouldHideTheFirst() {
        String twice = "`Condition`: {`Null`: {`aws:Referer`: true}, `Null`: {`aws:userid`: true}}";

        assertRefused(Policies.json(twice), "Duplicate field 'Null'");
    }

    @Test
    void theFirstVersionHasNoVariables() throws S3Error {
        assertThat(Policy.parse(Policies.json("").replace("2012", "2008"), "b").isPublic())
                .isTrue();
        assertRefused(Policies.json("`Resource`: `@b/${aws:username}`").replace("2012", "2008"), "needs the Version");
    }

    @Test
    void theLimitIsTheSameForAFileSavedOnWindows() throws S3Error {
        String json = Policies.json("");
        String longest = json + "\n".repeat(Policy.MAX_BYTES - json.length());

        assertThat(Policy.parse("\uFEFF" + longest.replace("\n", "\r\n"), "b").isPublic())
                .isTrue();
        assertRefused(longest + " ", "at most 20480 bytes");
    }

    private static void assertRefused(String json, String... causes) {
        assertThatThrownBy(() -> Policy.parse(json, "b"))
                .isInstanceOf(S3Error.class)
                .hasMessageStartingWith("MalformedPolicy")
                .hasMessageContainingAll(causes)
                .hasMessageNotContaining("jackson");
    }
}
