package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class QuotaCommandTest extends CommandTestBase {

    @Test
    void showsSetsAndLifts() throws IOException {
        plant("12345");

        assertThat(onefold("quota", "bucket").succeeds().out()).isEqualTo("bucket holds 5 B and has no quota\n");
        onefold("quota", "bucket", "512", "MiB").succeeds();
        assertThat(onefold("quota", "bucket", "--json").succeeds().out())
                .isEqualTo("{\"bucket\":\"bucket\",\"quotaBytes\":536870912,\"usedBytes\":5}\n");
        onefold("quota", "bucket", "4B").exits(0, "over its quota");
        onefold("quota", "bucket", "None").succeeds();
        assertThat(onefold("quota", "bucket").succeeds().out()).endsWith("has no quota\n");
        onefold("quota", "other", "1GB").exits(1, "'onefold ls' shows the buckets");
    }

    @Test
    void aRefusedPutNamesTheQuotaAndStoresNothing() throws IOException {
        plant("first");
        onefold("quota", "bucket", "1MiB").succeeds();
        Path large = write("source/large", "x".repeat(8 << 20));

        onefold("put", large, "bucket/large").exits(1, "quota of 1.0 MiB", "have 5 B", "onefold quota BUCKET SIZE");
        onefold("put", large.getParent(), "bucket/folder/").exits(1, "onefold quota BUCKET SIZE");
        assertThat(keys()).containsExactly("first");

        onefold("quota", "bucket", "9MB").succeeds();
        onefold("put", large, "bucket/large").succeeds();
    }
}
