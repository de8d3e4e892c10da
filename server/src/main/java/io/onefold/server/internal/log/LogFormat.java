package io.onefold.server.internal.log;

import io.onefold.server.internal.text.Json;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.temporal.ChronoUnit;

/** How an event is written. No text in it can start a line of its own. */
public enum LogFormat {
    /** For a command, which a person watches. */
    BRIEF,
    TEXT,
    JSON;

    String render(LogLine line) {
        return switch (this) {
            case BRIEF -> words(line);
            case TEXT -> line.time().truncatedTo(ChronoUnit.MILLIS) + " " + words(line);
            case JSON -> json(line);
        };
    }

    private static String words(LogLine line) {
        String id = line.requestId();
        StringBuilder text = new StringBuilder()
                .append(line.level())
                .append(' ')
                .append(line.logger().substring(line.logger().lastIndexOf('.') + 1))
                .append(id == null || line.message().contains(id) ? "" : " " + id)
                .append(" - ")
                .append(Text.printable(line.message()))
                .append('\n');
        if (line.trace() != null) {
            line.trace()
                    .lines()
                    .forEach(frame -> text.append('\t')
                            .append(Text.printable(frame.strip()))
                            .append('\n'));
        }
        return text.toString();
    }

    private static String json(LogLine line) {
        try {
            return Json.write(line) + "\n";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
