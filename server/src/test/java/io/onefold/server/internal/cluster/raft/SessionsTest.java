package io.onefold.server.internal.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SessionsTest {
    @Test
    void repeatsAndAbandonedCommandsAreDroppedAlsoAfterASnapshot() throws IOException {
        Journal journal = new Journal();
        Sessions before = new Sessions();
        before.applyOnce(command(1, 2, 1, "second"), journal);
        before.applyOnce(command(1, 1, 1, "overtaken"), journal);
        before.applyOnce(command(1, 5, 4, "fifth"), journal);

        Sessions after = Sessions.decode(before.encode());
        assertThat(Journal.text(after.reply("node", 1, 5))).isEqualTo("2");
        assertThat(after.reply("node", 1, 2)).isNull();
        after.applyOnce(command(1, 5, 4, "repeated"), journal);
        after.applyOnce(command(1, 2, 1, "repeated late"), journal);
        after.applyOnce(command(1, 3, 1, "abandoned"), journal);
        after.applyOnce(command(2, 1, 1, "restarted"), journal);
        after.applyOnce(command(1, 6, 4, "from the last run"), journal);

        assertThat(journal.lines()).containsExactly("second", "overtaken", "fifth", "restarted");
    }

    private static Command command(long run, long number, long floor, String body) {
        return new Command("node", run, number, floor, Journal.bytes(body));
    }
}
