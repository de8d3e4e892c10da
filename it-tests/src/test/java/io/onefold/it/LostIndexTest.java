package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

class LostIndexTest {
    private static final long SEED = 2;
    private static final Body KEPT = new Body(Body.Kind.INCOMPRESSIBLE, SEED, 12 << 20);

    @Test
    void theStoreOpensWholeAndStillDeduplicates(@TempDir Path folder) throws Exception {
        var site = new Site(folder);
        var writer =
                new Writer("keys/", new SplittableRandom(SEED), () -> new Body(Body.Kind.COMPRESSIBLE, SEED, 1 << 20));
        try (ServerProcess server = site.serve()) {
            server.s3().createBucket(r -> r.bucket(Writer.BUCKET));
            for (int change = 0; change < 80; change++) {
                writer.changeOneKey(server.s3());
            }
            putKept(server, "before");
            server.stop();
        }

        site.deleteIndex();

        try (ServerProcess server = site.serve()) {
            writer.verify(server.s3());
            long before = packBytes(site);
            putKept(server, "after");
            server.stop();
            assertThat(packBytes(site) - before).isLessThan(KEPT.sizeBytes() / 10);
        }
    }

    private static void putKept(ServerProcess server, String key) {
        server.s3().putObject(r -> r.bucket(Writer.BUCKET).key(key), RequestBody.fromBytes(KEPT.bytes()));
    }

    private static long packBytes(Site site) throws IOException {
        try (Stream<Path> files = Files.walk(site.store())) {
            return files.filter(file -> !file.startsWith(site.store().resolve("index")))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
