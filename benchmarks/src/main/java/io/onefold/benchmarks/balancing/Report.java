package io.onefold.benchmarks.balancing;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints the sections that are named, or all. */
public final class Report {
    private Report() {}

    public static void main(String[] args) {
        Map<String, Runnable> sections = new LinkedHashMap<>();
        sections.put("scenarios", Quality::scenarios);
        sections.put("racks", Quality::racks);
        sections.put("speed", Speed::plans);
        sections.put("transition", Speed::transition);
        sections.put("large", Speed::large);
        List<String> chosen = args.length == 0 ? List.copyOf(sections.keySet()) : List.of(args);
        if (!sections.keySet().containsAll(chosen)) {
            throw new IllegalArgumentException("the sections are " + sections.keySet());
        }
        for (String name : chosen) {
            System.out.println("\n### " + name + "\n");
            Objects.requireNonNull(sections.get(name)).run();
        }
    }

    static void header(String... columns) {
        row((Object[]) columns);
        System.out.println("| --- |" + " ---: |".repeat(columns.length - 1));
    }

    static void row(Object... cells) {
        System.out.println(Arrays.stream(cells).map(Report::cell).collect(Collectors.joining(" | ", "| ", " |")));
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    private static String cell(Object value) {
        return switch (value) {
            case Integer count -> String.format(Locale.ROOT, "%,d", count);
            case Double number -> String.format(Locale.ROOT, "%.2f", number);
            default -> value.toString();
        };
    }
}
