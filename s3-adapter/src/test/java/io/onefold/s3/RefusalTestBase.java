package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an object under the key "k", which no refused request may change. */
abstract class RefusalTestBase extends ServerTestBase {
    static final String EARLIER = "earlier";

    @BeforeEach
    void putEarlierObject() throws IOException {
        server.put(bucket, "k", EARLIER);
    }

    void assertRefused(String outcome, RawRequest request) throws IOException {
        assertRefused(outcome, request.whole());
    }

    void assertRefused(String outcome, String request) throws IOException {
        assertThat(server.send(request).outcome()).isEqualTo(outcome);
        assertUnchanged();
    }

    void assertUnchanged() throws IOException {
        assertThat(server.objects.list(bucket, ListQuery.all()).entries())
                .map(ObjectInfo::key)
                .containsExactly("k");
        assertThat(server.stored(bucket, "k")).isEqualTo(EARLIER);
    }
}
