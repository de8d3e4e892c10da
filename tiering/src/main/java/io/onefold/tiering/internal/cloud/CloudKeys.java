package io.onefold.tiering.internal.cloud;

import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** Keys for the bucket, in place of those that the AWS SDK would find. The token is empty unless they are temporary. */
public record CloudKeys(String accessKey, String secretKey, String token) {
    AwsCredentials toCredentials() {
        return token.isEmpty()
                ? AwsBasicCredentials.create(accessKey, secretKey)
                : AwsSessionCredentials.create(accessKey, secretKey, token);
    }

    @Override
    public String toString() {
        return accessKey;
    }
}
