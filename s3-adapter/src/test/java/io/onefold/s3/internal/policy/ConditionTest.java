package io.onefold.s3.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.wire.S3Error;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            StringEquals              | `abc`          | abc   | true
            StringEquals              | `abc`          | ABC   | false
            StringEquals              | `a*`           | abc   | false
            StringEquals              | [`x`, `abc`]   | abc   | true
            StringNotEquals           | [`x`, `abc`]   | abc   | false
            StringNotEquals           | [`x`, `y`]     | abc   | true
            StringEqualsIgnoreCase    | `äbc`          | ÄBC   | true
            StringNotEqualsIgnoreCase | `äbc`          | ÄBC   | false
            StringLike                | `a*`           | a/b/c | true
            StringLike                | `a?c`          | a😀c  | true
            StringLike                | `a?c`          | ac    | false
            StringLike                | `a${*}`        | abc   | false
            StringLike                | `a${*}${$}`    | a*$   | true
            StringNotLike             | `a*`           | abc   | false
            StringEquals              | `${aws:username}/` | ann/ | true
            StringEquals              | `${aws:username}/` | bob/ | false
            NumericEquals             | 10             | 010   | true
            NumericEquals             | `10.0`         | 10    | true
            NumericNotEquals          | 10             | 9     | true
            NumericLessThan           | 10             | 9     | true
            NumericLessThan           | 10             | 10    | false
            NumericLessThan           | 10             | few   | false
            NumericLessThanEquals     | 10             | 10    | true
            NumericLessThanEquals     | 10             | 11    | false
            NumericGreaterThan        | 10             | 10    | false
            NumericGreaterThan        | 10             | 99999999999999999999999 | true
            NumericGreaterThanEquals  | 10             | 10    | true
            NumericGreaterThanEquals  | 10             | 9     | false
            DateEquals                | `2030-01-31`   | 2030-01-31T00:00:00Z | true
            DateEquals                | `2030-01`      | 2030-01-01T00:00:00Z | true
            DateEquals                | `2030-01-31T02:00+02:00`     | 2030-01-31 | true
            DateEquals                | `2030-01-31T02:00:00.0+0200` | 2030-01-31 | true
            DateEquals                | 86400          | 1970-01-02 | true
            DateNotEquals             | 86400          | 1970-01-02 | false
            DateLessThan              | `2030-01-31`   | 2030-01-30 | true
            DateLessThan              | `2030-01-31`   | 2030-01-31 | false
            DateLessThanEquals        | `2030-01-31`   | 2030-01-31 | true
            DateLessThanEquals        | `2030-01-31`   | 2030-02-01 | false
            DateGreaterThan           | `2030-01-31`   | 2030-01-31 | false
            DateGreaterThan           | `2030-01-31`   | 2030-02-01 | true
            DateGreaterThanEquals     | `2030-01-31`   | 2030-01-31 | true
            DateGreaterThanEquals     | `2030-01-31`   | 2030-01-30 | false
            Bool                      | `False`        | false | true
            Bool                      | true           | false | false
            Null                      | false          | abc   | true
            Null                      | true           | abc   | false
            StringEqualsIfExists      | `abc`          | x     | false
            StringEquals              | `abc`          |       | false
            StringLike                | `*`            |       | false
            NumericLessThan           | 10             |       | false
            Bool                      | false          |       | false
            StringNotEquals           | `abc`          |       | true
            NumericNotEquals          | 10             |       | true
            StringEqualsIfExists      | `abc`          |       | true
            StringNotEqualsIfExists   | `abc`          |       | true
            Null                      | true           |       | true
            Null                      | false          |       | false
            ForAllValues:StringEquals | `abc`          |       | true
            ForAnyValue:StringEquals  | `abc`          |       | false
            ForAnyValue:StringNotEquals | `abc`        |       | false
            ForAnyValue:StringEqualsIfExists | `abc`   |       | true
            """)
    void operators(String operator, String listed, @Nullable String value, boolean holds) throws S3Error {
        Attempt attempt = Policies.attempt(Action.LIST_BUCKET, "ann", null, value == null ? null : "q.prefix=" + value);

        assertThat(holds(operator, "s3:prefix", listed, attempt)).isEqualTo(holds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.0/24         | 192.0.2.255      | true
            192.0.2.0/24         | 192.0.3.0        | false
            192.0.2.77/25        | 192.0.2.1        | true
            192.0.2.77/25        | 192.0.2.128      | false
            192.0.2.7            | 192.0.2.7        | true
            192.0.2.7            | 192.0.2.6        | false
            0.0.0.0/0            | 203.0.113.1      | true
            0.0.0.0/0            | 2001:db8::1      | false
            ::/0                 | 192.0.2.7        | false
            2001:DB8::/32        | 2001:db8:1::1    | true
            2001:db8::/48        | 2001:db8:1::1    | false
            ::1                  | ::1              | true
            192.0.2.0/24         | ::ffff:192.0.2.7 | true
            ::ffff:192.0.2.0/120 | 192.0.2.7        | true
            ::ffff:192.0.2.0/120 | 192.0.3.7        | false
            """)
    void networks(String block, String address, boolean inside) throws S3Error {
        Attempt attempt = Policies.attempt(Action.LIST_BUCKET, null, null, "ip=" + address);

        assertThat(holds("IpAddress", "aws:SourceIp", "`" + block + "`", attempt))
                .isEqualTo(inside);
        assertThat(holds("NotIpAddress", "aws:SourceIp", "`" + block + "`", attempt))
                .isEqualTo(!inside);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LIST_BUCKET | ann | | aws:username | ann
            LIST_BUCKET | ann | | AWS:USERID | ann
            LIST_BUCKET |     | | aws:username |
            LIST_BUCKET |     | | aws:userid | anonymous
            LIST_BUCKET | ann | | aws:PrincipalAccount | ann
            LIST_BUCKET | ann | | aws:PrincipalArn | arn:aws:iam::ann:root
            LIST_BUCKET | ann | | aws:PrincipalArn | arn:aws:iam:::user/ann
            LIST_BUCKET |     | | aws:PrincipalArn |
            LIST_BUCKET |     | | aws:PrincipalType | Anonymous
            LIST_BUCKET | ann | | aws:PrincipalIsAWSService | false
            LIST_BUCKET | | | aws:SecureTransport | false
            LIST_BUCKET | | tls=TLSv1.3 | aws:SecureTransport | true
            LIST_BUCKET | | tls=TLSv1.3 | s3:TlsVersion | 1.3
            LIST_BUCKET | | | s3:TlsVersion |
            LIST_BUCKET | | | aws:CurrentTime | 2030-01-31T12:00:00Z
            LIST_BUCKET | | | aws:EpochTime | 1896091200
            GET_OBJECT | | h.referer=http://example.com/Ã¤ | aws:Referer | http://example.com/ä
            GET_OBJECT | | h.user-agent=restic | aws:UserAgent | restic
            GET_OBJECT | | signature=AWS | s3:signatureversion | AWS
            GET_OBJECT | | auth=POST | s3:authType | POST
            GET_OBJECT | | signed=2030-01-31T11:59:00Z | s3:signatureAge | 60250
            PUT_OBJECT | | auth=REST-QUERY-STRING | s3:x-amz-content-sha256 | UNSIGNED-PAYLOAD
            PUT_OBJECT | | h.x-amz-content-sha256=00 | s3:x-amz-content-sha256 | 00
            LIST_BUCKET_VERSIONS | | q.delimiter=/ | s3:delimiter | /
            LIST_BUCKET | | q.max-keys=5 | s3:max-keys | 5
            GET_OBJECT | | q.prefix=public/ | s3:prefix |
            PUT_BUCKET_ACL | | h.x-amz-acl=private | s3:x-amz-acl | private
            DELETE_OBJECT | | h.x-amz-acl=private | s3:x-amz-acl |
            PUT_OBJECT | | h.x-amz-grant-read-acp=id=ann | s3:x-amz-grant-read-acp | id=ann
            PUT_OBJECT | | h.x-amz-server-side-encryption=AES256 | s3:x-amz-server-side-encryption | AES256
            PUT_OBJECT | | h.if-none-match=* | s3:if-none-match | *
            DELETE_OBJECT | | h.if-match=abc | s3:if-match | abc
            PUT_OBJECT | | h.x-amz-copy-source=src/a/b | s3:x-amz-copy-source | src/a/b
            PUT_OBJECT | | h.x-amz-copy-source=src/a/b | s3:x-amz-copy-source | /src/a/b
            PUT_OBJECT | | h.x-amz-copy-source=/src/%61%2Fb | s3:x-amz-copy-source | src/a/b
            PUT_OBJECT | | h.x-amz-copy-source=%2Fsrc/a?versionId=1 | s3:x-amz-copy-source | src/a
            PUT_OBJECT | | h.x-amz-copy-source=src/%C3%A4%3F | s3:x-amz-copy-source | src/ä?
            PUT_OBJECT | | h.x-amz-copy-source=src/a+b%2Bc | s3:x-amz-copy-source | src/a b+c
            PUT_OBJECT | | | s3:x-amz-copy-source |
            PUT_OBJECT | | q.uploadId=1 | s3:ObjectCreationOperation | true
            PUT_OBJECT | | q.uploadId=1 q.partNumber=1 | s3:ObjectCreationOperation | false
            PUT_OBJECT | | q.uploads= | s3:ObjectCreationOperation | false
            GET_OBJECT | | has.team=red | s3:ExistingObjectTag/team | red
            GET_OBJECT | | has.Team=red | s3:existingobjecttag/team | red
            GET_OBJECT | | has.a/b=red | s3:ExistingObjectTag/a/b | red
            GET_OBJECT | | set.team=red | s3:ExistingObjectTag/team |
            DELETE_OBJECT | | has.team=red | s3:ExistingObjectTag/team |
            PUT_OBJECT_TAGGING | | set.team=red has.team=blue | s3:RequestObjectTag/team | red
            GET_OBJECT_VERSION | | version=7 | s3:VersionId | 7
            PUT_OBJECT | | mode=COMPLIANCE | s3:object-lock-mode | COMPLIANCE
            PUT_OBJECT_LEGAL_HOLD | | hold=ON | s3:object-lock-legal-hold | ON
            PUT_OBJECT | | until=2031-01-01T00:00:00Z | s3:object-lock-retain-until-date | 2031-01-01T00:00:00Z
            PUT_OBJECT_RETENTION | | until=2030-02-10T11:59:58Z | s3:object-lock-remaining-retention-days | 10
            PUT_OBJECT_RETENTION | | until=2030-02-10T12:00:02Z | s3:object-lock-remaining-retention-days | 11
            """)
    void keys(Action action, @Nullable String user, @Nullable String facts, String key, @Nullable String value)
            throws S3Error {
        Attempt attempt = Policies.attempt(action, user, "k", facts);

        assertThat(holds("Null", key, "true", attempt)).isEqualTo(value == null);
        assertThat(holds("StringEquals", key, "`" + value + "`", attempt)).isEqualTo(value != null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ForAllValues:StringEquals    | s3:RequestObjectTagKeys | [`a`, `b`] | set.a=1 set.b=2 | true
            ForAllValues:StringEquals    | s3:RequestObjectTagKeys | [`a`, `b`] | set.a=1 set.c=2 | false
            ForAnyValue:StringEquals     | s3:RequestObjectTagKeys | [`a`, `b`] | set.a=1 set.c=2 | true
            ForAnyValue:StringEquals     | s3:RequestObjectTagKeys | [`a`, `b`] | set.c=1         | false
            ForAnyValue:StringNotEquals  | s3:RequestObjectTagKeys | [`a`, `b`] | set.a=1 set.c=2 | true
            ForAllValues:StringNotEquals | s3:RequestObjectTagKeys | [`a`, `b`] | set.a=1 set.c=2 | false
            StringEquals    | s3:RequestObjectTag/a | `1` | set.A=1 set.a=2 | false
            ArnLike         | aws:PrincipalArn | `arn:aws:iam:::user/a*` | | true
            ArnEquals       | aws:PrincipalArn | `arn:aws:iam::bob:root` | | false
            ArnNotEquals    | aws:PrincipalArn | `arn:aws:iam::ann:root` | | false
            ArnNotLike      | aws:PrincipalArn | `arn:aws:iam::b*:root`  | | true
            NumericLessThan | s3:TlsVersion    | 1.3 | tls=TLSv1.2 | true
            DateGreaterThan | aws:EpochTime    | `2030-01-01` | | true
            StringLike      | aws:UserAgent | `${s3:RequestObjectTag/a}` | h.user-agent=x set.a=* | false
            StringEquals    | aws:UserAgent | `${s3:RequestObjectTag/a}` | h.user-agent= | false
            StringNotEquals | aws:UserAgent | `${s3:RequestObjectTag/a}` | h.user-agent= | true
            StringEquals    | aws:UserAgent | `${s3:RequestObjectTag/a, 'x'}` | h.user-agent=x | true
            """)
    void setsAndVariables(String operator, String key, String listed, @Nullable String facts, boolean holds)
            throws S3Error {
        Attempt attempt = Policies.attempt(Action.PUT_OBJECT, "ann", "k", facts);

        assertThat(holds(operator, key, listed, attempt)).isEqualTo(holds);
    }

    private static boolean holds(String operator, String key, String listed, Attempt attempt) throws S3Error {
        Policy policy = Policies.parse("`Condition`: {`%s`: {`%s`: %s}}".formatted(operator, key, listed));
        return policy.decide(attempt) == Verdict.ALLOW;
    }
}
