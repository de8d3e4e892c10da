package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Prints a listing. It may be larger than memory, so even its JSON goes out a page at a time. */
final class ListingOutput<T> implements Listing.Handler<T> {
    private final Terminal terminal;
    private final boolean json;
    private final String opening;
    private final Function<T, String> row;
    private boolean begun;

    private ListingOutput(Terminal terminal, boolean json, String name, Function<T, String> row) {
        this.terminal = terminal;
        this.json = json;
        this.opening = "{\"" + name + "\":[";
        this.row = row;
    }

    /** In JSON the entries are an array under {@code name}. */
    static <T> void print(
            Terminal terminal, JsonOption json, String name, Listing.Source<T> source, Function<T, String> row)
            throws IOException {
        ListingOutput<T> output = new ListingOutput<>(terminal, json.enabled, name, row);
        source.forAll(output);
        if (json.enabled) {
            terminal.print(output.begun ? "\n]}\n" : output.opening + "]}\n");
        }
    }

    @Override
    public void accept(List<T> page) throws IOException {
        StringBuilder text = new StringBuilder();
        for (T entry : page) {
            if (json) {
                text.append(begun ? "," : opening).append('\n').append(Json.write(entry));
            } else {
                text.append(row.apply(entry)).append('\n');
            }
            begun = true;
        }
        terminal.print(text);
    }
}
