package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.sim.Machine;
import io.onefold.objects.AccessKey;
import io.onefold.objects.Users;
import io.onefold.objects.internal.range.Fleet;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.s3.internal.settings.Document;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server on one node of a cluster, while another node changes who may do what. */
class ClusterAccessTest {
    private static final String NO_LISTING = """
            {"Statement": {"Effect": "Deny", "Principal": "*", "Action": "s3:ListBucket", "Resource": "arn:aws:s3:::bucket"}}""";

    private Onefold shared;
    private Fleet fleet;
    private TestServer server;

    @BeforeEach
    void start() throws IOException {
        shared = new Machine(1).open();
        fleet = new Fleet(shared, TableSettings.DEFAULTS, 2, InstantSource.system());
        server = new TestServer(
                new Machine(1).open(),
                unused -> S3Server.builder(fleet.via(0))
                        .listen(TestServer.ANY_PORT)
                        .start());
        fleet.via(1).users().addKey(Users.FIRST, new AccessKey(TestServer.ACCESS_KEY, TestServer.SECRET_KEY));
        fleet.via(1).createBucket("bucket");
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        fleet.close();
        shared.close();
    }

    @Test
    void aPolicyOrKeyThatAnotherNodeChangesHoldsAtOnce() throws IOException {
        assertThat(server.send(new RawRequest("GET", "/bucket")).status()).isEqualTo(200);
        fleet.via(1).configure("bucket", settings -> Document.POLICY.set(settings, NO_LISTING));
        assertThat(outcome("GET", "/bucket")).isEqualTo("403 AccessDenied");
        fleet.via(1).users().revokeKey(Users.FIRST, TestServer.ACCESS_KEY);
        assertThat(outcome("GET", "/bucket")).isEqualTo("403 InvalidAccessKeyId");
    }

    @Test
    void withoutAMajorityAuthenticationAndAccessChecksAnswer503() throws IOException {
        fleet.setMajority(false);
        assertThat(List.of(
                        outcome("GET", "/"),
                        outcome("PUT", "/other"),
                        outcome("GET", "/bucket/key"),
                        outcome("PUT", "/bucket/key")))
                .containsOnly("503 ServiceUnavailable");
    }

    private String outcome(String method, String target) throws IOException {
        return server.send(new RawRequest(method, target)).outcome();
    }
}
