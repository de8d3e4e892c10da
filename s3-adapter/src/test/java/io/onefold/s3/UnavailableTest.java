package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.SessionExpiredException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.sim.Machine;
import io.onefold.objects.SpyStore;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

/** What clients are told by a store that cannot take a write for now. */
class UnavailableTest {
    @Test
    void aStoreThatLacksAFolderWritesOnAndOneThatIsReadOnlySaysSo() throws IOException {
        Machine machine = new Machine(4);
        String bucket;
        try (TestServer server = serve(machine)) {
            bucket = server.newBucket();
        }
        machine.device(0).unplug(new Random(1));
        try (TestServer server = serve(machine)) {
            server.s3.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromString("degraded"));
        }
        machine.device(1).unplug(new Random(1));
        try (TestServer server = serve(machine)) {
            RawConnection.Reply reply = server.send(new RawRequest("PUT", "/" + bucket + "/k")
                    .body("never sent")
                    .header("expect", "100-continue")
                    .head());
            assertThat(reply.outcome()).isEqualTo("503 ServiceUnavailable");
            assertThat(reply.body()).contains("read-only, with 2 of its 4 folders lost");
            assertFails(
                    "503 ServiceUnavailable",
                    () -> server.s3.deleteObject(r -> r.bucket(bucket).key("k")));
            assertThat(server.s3
                            .getObjectAsBytes(r -> r.bucket(bucket).key("k"))
                            .asUtf8String())
                    .isEqualTo("degraded");
        }
    }

    @Test
    void aRequestThatCollectionsKeepOvertakingMayBeSentAgain() throws IOException {
        SpyStore spy = new SpyStore(new Machine(1).open());
        try (TestServer server = new TestServer(
                spy.store(), objects -> TestServer.builder(objects).start())) {
            String bucket = server.newBucket();
            server.put(bucket, "k", "text");
            spy.beforeEachCall = () -> {
                throw new SessionExpiredException("expired");
            };
            assertFails(
                    "503 SlowDown",
                    () -> server.s3.getObjectAsBytes(r -> r.bucket(bucket).key("k")));
        }
    }

    private static TestServer serve(Machine machine) throws IOException {
        return new TestServer(
                machine.open(new Wishes(true, null, new Erasure(2, 2), null), 16 << 20),
                objects -> TestServer.builder(objects).start());
    }
}
