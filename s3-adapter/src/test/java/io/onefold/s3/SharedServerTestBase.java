package io.onefold.s3;

import io.onefold.objects.AccessKey;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Adds two users to the bucket's owner, and a caller who signs nothing. */
abstract class SharedServerTestBase extends ServerTestBase {
    static final String DENIED = "403 AccessDenied";

    S3Client guest;
    S3Client other;
    S3Client nobody;

    @BeforeAll
    void addUsers() throws IOException {
        guest = clientOf(server.objects.users().add("guest"));
        other = clientOf(server.objects.users().add("other"));
        nobody = server.client()
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .build();
    }

    @AfterAll
    void closeClients() {
        List.of(guest, other, nobody).forEach(S3Client::close);
    }

    S3Client clientOf(AccessKey key) {
        return server.client()
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(key.id(), key.secret())))
                .build();
    }

    String put(S3Client client, String key, String text) {
        return client.putObject(r -> r.bucket(bucket).key(key), RequestBody.fromString(text))
                .versionId();
    }

    String read(S3Client client, String key) {
        return client.getObjectAsBytes(r -> r.bucket(bucket).key(key)).asUtf8String();
    }

    /** Sets a policy of these statements. */
    void govern(String... statements) {
        s3.putBucketPolicy(r -> r.bucket(bucket)
                .policy("{\"Version\":\"2012-10-17\",\"Statement\":[" + String.join(",", statements) + "]}"));
    }

    /** A statement on the bucket and all its objects. The condition has single quotes for double ones. */
    String statement(String effect, String user, String actions, String condition) {
        return "{'Effect':'%s','Principal':{'AWS':'%s'},'Action':['s3:%s'],'Resource':['arn:aws:s3:::%s','arn:aws:s3:::%s/*']%s}"
                .formatted(
                        effect,
                        user,
                        actions.replace(" ", "','s3:"),
                        bucket,
                        bucket,
                        condition.isEmpty() ? "" : ",'Condition':" + condition)
                .replace('\'', '"');
    }

    String allowGuest(String actions) {
        return statement("Allow", "guest", actions, "");
    }
}
