package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStore;
import io.onefold.s3.internal.settings.Document;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change to a version's settings is judged before it holds up the store's other writes, and on what it changes. */
class SettingChangeAccessTest {
    private static final String ONLY_DRAFTS = """
            {"Statement": {"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObjectTagging",
              "Resource": "arn:aws:s3:::bucket-1/*",
              "Condition": {"StringEquals": {"s3:ExistingObjectTag/state": "final"}}}}""";

    private final AtomicInteger changes = new AtomicInteger();
    private final Queue<String> overtakingStates = new ConcurrentLinkedQueue<>();
    private TestServer server;
    private String bucket;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        server = new TestServer(
                directory, objects -> TestServer.builder(watched(objects)).start());
        bucket = server.newBucket();
        server.objects.configure(bucket, settings -> Document.POLICY.set(settings, ONLY_DRAFTS));
        server.put(bucket, "k", "text");
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void aDeniedChangeNeverJoinsTheWrites() throws IOException {
        setState("final");
        assertThat(deleteTags()).isEqualTo("403 AccessDenied");
        assertThat(changes).hasValue(0);
    }

    @Test
    void aVersionThatChangesAfterTheCheckIsJudgedAgain() throws IOException {
        overtakingStates.add("draft");
        assertThat(deleteTags()).isEqualTo("204");
        assertThat(server.objects.head(bucket, "k").settings().tags()).isEmpty();

        overtakingStates.add("final");
        assertThat(deleteTags()).isEqualTo("403 AccessDenied");
        assertThat(server.objects.head(bucket, "k").settings().tags()).containsEntry("state", "final");
    }

    private String deleteTags() throws IOException {
        return server.send(new RawRequest("DELETE", "/" + bucket + "/k?tagging"))
                .outcome();
    }

    private void setState(String state) throws IOException {
        server.objects.configure(bucket, "k", "", version -> version.settings().withTags(Map.of("state", state)));
    }

    private ObjectStore watched(ObjectStore objects) {
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("configure")) {
                        changes.incrementAndGet();
                        if (!overtakingStates.isEmpty()) {
                            setState(overtakingStates.remove());
                        }
                    }
                    try {
                        Object result = method.invoke(objects, arguments);
                        return result instanceof ObjectStore same ? watched(same) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
