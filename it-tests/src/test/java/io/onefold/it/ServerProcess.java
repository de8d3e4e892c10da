package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** A running {@code onefold serve}, with a client that never retries, so that no failure goes unseen. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("onefold ready s3=(\\S+) .*\n");
    private static final long POLL_MILLIS = 20;
    private static final StaticCredentialsProvider KEYS =
            StaticCredentialsProvider.create(AwsBasicCredentials.create(Site.ACCESS_KEY, Site.SECRET_KEY));

    private final Process process;
    private final Path log;
    private final URI endpoint;
    private final S3Client s3;

    private ServerProcess(Process process, Path log, URI endpoint) {
        this.process = process;
        this.log = log;
        this.endpoint = endpoint;
        this.s3 = S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(KEYS)
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
    }

    static ServerProcess start(ProcessBuilder command) throws IOException, InterruptedException {
        Path log = Files.createTempFile(command.directory().toPath(), "server", ".log");
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            for (long waited = 0; process.isAlive() && waited < Jdk.PATIENCE_SECONDS * 1000; waited += POLL_MILLIS) {
                Matcher ready = READY.matcher(Files.readString(log));
                if (ready.find()) {
                    return new ServerProcess(process, log, URI.create(ready.group(1)));
                }
                Thread.sleep(POLL_MILLIS);
            }
            throw new AssertionError("the server did not start: " + Files.readString(log));
        } catch (Throwable failure) {
            process.destroyForcibly();
            throw failure;
        }
    }

    S3Client s3() {
        return s3;
    }

    S3Presigner presigner() {
        return S3Presigner.builder()
                .endpointOverride(endpoint)
                .serviceConfiguration(
                        S3Configuration.builder().pathStyleAccessEnabled(true).build())
                .region(Region.US_EAST_1)
                .credentialsProvider(KEYS)
                .build();
    }

    URI endpoint() {
        return endpoint;
    }

    boolean isAlive() {
        return process.isAlive();
    }

    long pid() {
        return process.pid();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    void sigterm() {
        process.destroy();
    }

    void awaitCleanExit() throws IOException, InterruptedException {
        int status = Jdk.awaitExit(process);
        assertThat(status).as("exit status, after: %s", log()).isZero();
    }

    void stop() throws IOException, InterruptedException {
        sigterm();
        awaitCleanExit();
    }

    /** As {@code kill -9}. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        s3.close();
    }
}
