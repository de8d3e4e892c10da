package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

abstract class GroupTestBase {
    @TempDir
    Path root;

    Group group;

    @BeforeEach
    void makeGroup() {
        group = new Group(root, Group.QUICK);
    }

    @AfterEach
    void closeGroup() {
        group.close();
    }

    /** Enough for a snapshot, and for the start of the log to go. */
    static void outgrowTheLog(Group.Member writer) {
        for (int i = 0; i < 12; i++) {
            writer.write("filler" + i + "\n" + "x".repeat(10_000));
        }
    }

    static List<Path> files(Group.Member member, String prefix) throws IOException {
        try (Stream<Path> all = Files.walk(member.folder)) {
            return all.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    static void awaitPurge(List<Group.Member> members) {
        members.forEach(member ->
                Group.eventually(() -> assertThat(files(member, "log_0-")).isEmpty()));
    }
}
