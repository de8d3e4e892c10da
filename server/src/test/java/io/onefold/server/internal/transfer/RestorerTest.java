package io.onefold.server.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.server.Fixtures;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.GuardedInput;
import io.onefold.server.internal.storage.ObjectSummary;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestorerTest {
    @TempDir
    Path folder;

    private final Drafts drafts = new Drafts();
    private final Restorer restorer = new Restorer(drafts, new Tally(warning -> {}));

    @Test
    void aReadThatFailsLeavesTheOldFileAndNoDraft() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "old");
        IOException damage = new CorruptDataException("damaged");

        assertThatThrownBy(() -> restorer.toFile(download(Fixtures.failingAfter(new byte[1 << 20], damage)), file))
                .isSameAs(damage);

        assertThat(file).hasContent("old");
        assertThat(Fixtures.namesUnder(folder)).containsExactly("file");
    }

    @Test
    void aSignalRemovesTheDraftAndAllowsNoOther() throws IOException {
        List<List<String>> seen = new ArrayList<>();
        InputStream interrupted = new GuardedInput(InputStream.nullInputStream(), e -> e) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                seen.add(Fixtures.namesUnder(folder));
                drafts.abandon();
                seen.add(Fixtures.namesUnder(folder));
                return -1;
            }
        };

        assertThatThrownBy(() -> restorer.toFile(download(interrupted), folder.resolve("first")))
                .isInstanceOf(InterruptedIOException.class);
        assertThatThrownBy(() -> restorer.toFile(download(InputStream.nullInputStream()), folder.resolve("second")))
                .isInstanceOf(InterruptedIOException.class);

        assertThat(seen.getFirst()).singleElement().asString().startsWith(".onefold-");
        assertThat(seen.getLast()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    private static Download download(InputStream body) {
        return new Download(new ObjectSummary("key", 2 << 20, "", Instant.EPOCH, Map.of()), body);
    }
}
