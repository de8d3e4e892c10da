package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RmCommandTest extends CommandTestBase {
    @Test
    void aTerminalSeesHowManyThereAreToRemove() throws IOException {
        plant("a/1", "a/2", "b/1", "b/2", "b/3", "c/1");
        assertThat(onefold("rm", "-r", "bucket/c/").succeeds().err()).isEmpty();

        shell.interactive = true;
        assertThat(onefold("rm", "-r", "bucket/a/").succeeds().err())
                .contains("removing", "of 2 objects")
                .endsWith("\r\033[K");
        assertThat(onefold("rm", "-r", "--versions", "bucket/b/").succeeds().err())
                .contains("of 3 versions");
    }

    @BeforeEach
    void plantObjects() throws IOException {
        plant("a", "a/1", "a/2", "ab/1");
    }

    @Test
    void removesOneObjectAtATime() throws IOException {
        assertThat(onefold("rm", "bucket/a").succeeds().out()).isEqualTo("removed 1 object, 1 B\n");
        onefold("rm", "bucket/a").exits(1, "there is no object bucket/a", "--recursive bucket/a/");

        assertThat(keys()).containsExactly("a/1", "a/2", "ab/1");
    }

    @Test
    void aSlipRemovesNothing() throws IOException {
        onefold("rm", "bucket/a/").exits(2, "add --recursive");
        onefold("rm", "-r", "bucket/a").exits(2, "ends in a slash");
        onefold("rm", "-r", "bucket/").exits(2, "nothing after the slash");
        onefold("rm", "-r", "bucket", "a/").exits(2, "a/");
        onefold("rm", "-r", "").exits(2, "bucket's name");
        onefold("rm", "bucket").exits(1, "holds 4 objects");
        assertThat(onefold("rm", "-r", "--dry-run", "bucket").succeeds().out())
                .isEqualTo("would remove the bucket bucket with 4 objects, 11 B\n");

        assertThat(keys()).hasSize(4);
    }

    @Test
    void removesAFolderAndThenTheBucket() throws IOException {
        assertThat(onefold("rm", "-r", "bucket/a/", "--json")
                        .succeeds()
                        .json()
                        .get("objects")
                        .asInt())
                .isEqualTo(2);
        assertThat(keys()).containsExactly("a", "ab/1");

        onefold("rm", "--recursive", "bucket").succeeds();
        assertThat(onefold("ls", "--json").succeeds().json().get("buckets")).isEmpty();
    }
}
