package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
    private static final int OBJECTS = 40;
    private static final int MAX_TRIES = 5;

    @Test
    void aRepairThatIsKilledGoesOnWhereItStopped(@TempDir Path folder) throws Exception {
        Site site = Site.coded(folder);
        List<Path> folders = Stream.of("a", "b", "c").map(folder::resolve).toList();
        try (Onefold store = Onefold.builder(folders).erasure(2, 1).open();
                ObjectStore objects = ObjectStore.open(store)) {
            objects.createBucket("bucket");
            for (int number = 0; number < OBJECTS; number++) {
                objects.put(
                        "bucket",
                        "key" + number,
                        new ByteArrayInputStream(body(number).bytes()));
            }
        }

        Map<Path, FileTime> rebuilt = Map.of();
        // On a fast disk, a repair may finish before the signal lands.
        for (int tries = 0; rebuilt.isEmpty() || rebuilt.size() >= OBJECTS; tries++) {
            assertThat(tries).as("tries to kill a repair midway").isLessThan(MAX_TRIES);
            Site.delete(site.firstFolder());
            rebuilt = killRepairAfterSomeFragments(site);
        }

        assertThat(site.run("verify").status()).isEqualTo(1);
        assertThat(site.run("repair").output()).contains("the store is whole");
        assertThat(fragmentsIn(site.firstFolder())).containsAllEntriesOf(rebuilt);
        site.run("verify").output();

        Site.delete(folder.resolve("b"));
        site.run("get", "bucket/", "restored").output();
        for (int number = 0; number < OBJECTS; number++) {
            assertThat(body(number).matches(Files.readAllBytes(folder.resolve("restored/key" + number))))
                    .isTrue();
        }
    }

    private static Body body(int number) {
        return new Body(Body.Kind.INCOMPRESSIBLE, number, 2 << 20);
    }

    private static Map<Path, FileTime> killRepairAfterSomeFragments(Site site) throws Exception {
        Process repair = site.command("repair")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(Jdk.PATIENCE_SECONDS);
            while (repair.isAlive()
                    && System.nanoTime() < deadlineNanos
                    && fragmentsIn(site.firstFolder()).size() < 3) {
                Thread.sleep(1);
            }
        } finally {
            repair.destroyForcibly().waitFor();
        }
        return fragmentsIn(site.firstFolder());
    }

    private static Map<Path, FileTime> fragmentsIn(Path member) throws IOException {
        Map<Path, FileTime> written = new HashMap<>();
        if (Files.exists(member.resolve("packs"))) {
            try (Stream<Path> files = Files.walk(member.resolve("packs"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    written.put(file, Files.getLastModifiedTime(file));
                }
            }
        }
        return written;
    }
}
