package io.onefold.s3;

import static io.onefold.s3.TestServer.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

class ObjectCallsTest extends ServerTestBase {
    @Test
    void anObjectComesBackAsItWasPut() {
        byte[] bytes = randomBytes(1, 3_000_000);
        s3.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromBytes(bytes));
        assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("k")).asByteArray())
                .isEqualTo(bytes);
    }
}
