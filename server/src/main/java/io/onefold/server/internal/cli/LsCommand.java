package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Json;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        abbreviateSynopsis = true,
        sortOptions = false,
        header = "List the buckets, or the objects in one.",
        description = "%nShows when each was stored, its size and its name.%n",
        footer = {"%nExamples:", "  onefold ls", "  onefold ls backups/photos/"})
final class LsCommand implements Subcommand {
    @Parameters(arity = "0..1", paramLabel = "BUCKET[/PREFIX]", description = "List every key that starts with PREFIX.")
    private @Nullable Location location;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private long printed;

    @Override
    public int run(Terminal terminal) throws IOException {
        DateTimeFormatter time = Text.timeFormat();
        String opening = location == null ? "{\"buckets\":[" : "{\"objects\":[";
        try (Storage storage = data.open(terminal)) {
            if (location == null) {
                storage.forAllBuckets(page -> print(
                        terminal,
                        opening,
                        page,
                        bucket -> row(time.format(bucket.created()), bucket.givenBytes(), bucket.name()) + "  ("
                                + Text.count(bucket.objects(), "object") + ")"));
            } else {
                storage.forAllObjects(
                        location.bucket(),
                        location.key(),
                        page -> print(
                                terminal,
                                opening,
                                page,
                                object -> row(time.format(object.lastModified()), object.sizeBytes(), object.key())));
            }
        }
        if (json.enabled) {
            terminal.print(printed == 0 ? opening + "]}\n" : "\n]}\n");
        }
        return Cli.SUCCESS;
    }

    /** A listing may be larger than memory, so even its JSON goes out a page at a time. */
    private <T> void print(Terminal terminal, String opening, List<T> page, Function<T, String> row)
            throws IOException {
        StringBuilder text = new StringBuilder();
        for (T entry : page) {
            if (json.enabled) {
                text.append(printed == 0 ? opening : ",").append('\n').append(Json.write(entry));
            } else {
                text.append(row.apply(entry)).append('\n');
            }
            printed++;
        }
        terminal.print(text);
    }

    private static String row(String time, long sizeBytes, String name) {
        return String.format(Locale.ROOT, "%s  %10s  %s", time, Text.size(sizeBytes), Text.printable(name));
    }
}
