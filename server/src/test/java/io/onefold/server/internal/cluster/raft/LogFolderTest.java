package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogFolderTest extends GroupTestBase {
    @Test
    void theFolderStaysSmallAndIsReopenedOnlyWholeAndByItsOwner() throws IOException {
        Group.Member node = group.found(1).getFirst();
        assertThatThrownBy(node::reopen).hasMessageContaining("already open");
        outgrowTheLog(node);
        outgrowTheLog(node);
        Group.eventually(() -> assertThat(files(node, "").stream()
                        .filter(Files::isRegularFile)
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isLessThan(3L * Group.QUICK.snapshotEveryBytes()));
        node.write("last");
        node.log.close();

        assertThatThrownBy(() -> RatisConsensus.reopen(node.folder, new Id(1, 2), node.peer.id(), node, new Journal()))
                .hasMessageContaining("another cluster");
        assertThatThrownBy(() -> RatisConsensus.reopen(node.folder, Group.ID, "else", node, new Journal()))
                .hasMessageContaining("another node");
        assertThatThrownBy(() -> RatisConsensus.join(node.folder, Group.ID, "else", node, new Journal()))
                .hasMessageContaining("already holds");
        assertThatThrownBy(() -> RatisConsensus.reopen(root.resolve("none"), Group.ID, "else", node, new Journal()))
                .hasMessageContaining("is missing");
        assertThat(root.resolve("none")).doesNotExist();
        for (String prefix : List.of("snapshot", "log_", "raft-meta", "identity")) {
            Map<Path, byte[]> taken = new HashMap<>();
            for (Path file : files(node, prefix)) {
                taken.put(file, Files.readAllBytes(file));
                Files.delete(file);
            }
            assertThatThrownBy(node::reopen).as(prefix).hasMessageContaining("is missing");
            for (Map.Entry<Path, byte[]> file : taken.entrySet()) {
                Files.write(file.getKey(), file.getValue());
            }
        }
        for (String prefix : List.of("snapshot", "identity", "log_inprogress")) {
            Path file = files(node, prefix).getFirst();
            byte[] bytes = Files.readAllBytes(file);
            bytes[20] ^= 1;
            Files.write(file, bytes);
            assertThatThrownBy(node::reopen)
                    .as(prefix)
                    .isInstanceOf(OnefoldException.class)
                    .hasMessageContaining(node.folder.toString());
            bytes[20] ^= 1;
            Files.write(file, bytes);
        }

        // A crash in the middle of an entry of 1,000 bytes.
        byte[] torn = Arrays.copyOf(new byte[] {(byte) 0xe8, 7, 8, 1, 16}, 4096);
        Files.write(files(node, "log_inprogress").getFirst(), torn, StandardOpenOption.APPEND);
        node.reopen();
        node.write("again");
        assertThat(node.read()).contains("filler0", "filler11", "last", "again");
    }

    @Test
    void aVanishedDiskFailsCallsUntilItIsBack() throws IOException {
        Group.Member node = group.found(1).getFirst();
        node.write("before");
        Files.move(node.folder, root.resolve("away"));
        Group.eventually(() -> assertThatThrownBy(() -> node.submit("during\n" + "x".repeat(10_000)))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("has failed"));
        assertThatThrownBy(node.log::catchUp).hasMessageContaining("has failed");

        Files.move(root.resolve("away"), node.folder);
        node.write("after");
        assertThat(node.read()).containsOnlyOnce("before").contains("after");
    }
}
