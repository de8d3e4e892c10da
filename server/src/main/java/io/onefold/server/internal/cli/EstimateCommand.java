package io.onefold.server.internal.cli;

import io.onefold.core.Estimator;
import io.onefold.core.StoreStats;
import io.onefold.server.internal.storage.Savings;
import io.onefold.server.internal.text.Text;
import io.onefold.server.internal.transfer.EstimateFeed;
import io.onefold.server.internal.transfer.SourceSize;
import io.onefold.server.internal.transfer.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "estimate",
        header = "Say what a new store would save, without storing anything.",
        description = "%nReads all the data, in the order given. Name several versions to see what deltas save.%n",
        footer = {"%nExamples:", "  onefold estimate monday.tar tuesday.tar", "  tar c photos | onefold estimate -"})
final class EstimateCommand implements Subcommand {
    private static final String STANDARD_INPUT = "-";
    private static final long MIN_MEMORY_BYTES = 32 << 20;

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "A file or folder; - is standard input.")
    private List<String> sources = new ArrayList<>();

    @Mixin
    private DeltasOption deltas = new DeltasOption();

    @Mixin
    private JsonOption json = new JsonOption();

    record Report(
            long objects,
            long givenBytes,
            long uniqueBytes,
            long storedBytes,
            long blocks,
            Savings saved,
            boolean pessimistic,
            long skipped,
            long failed) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        List<Path> paths = checkSources();
        LongSupplier totalBytes = terminal.progress().isWanted() && paths.size() == sources.size()
                ? SourceSize.of(paths, List.of(DataOption.DEFAULT_FOLDER))
                : () -> 0;
        Tally tally = new Tally(terminal::say);
        long memoryBytes = Math.max(Runtime.getRuntime().maxMemory() / 2, MIN_MEMORY_BYTES);
        try (Estimator estimator = new Estimator(deltas.enabled(), memoryBytes)) {
            EstimateFeed feed = new EstimateFeed(estimator, DataOption.DEFAULT_FOLDER, tally);
            try (Progress progress = terminal.progress().ofBytes("reading", estimator::givenBytes, totalBytes)) {
                for (String source : sources) {
                    if (source.equals(STANDARD_INPUT)) {
                        feed.addStream(new PipeInput(terminal.in(), terminal.stop()), "standard input");
                    } else {
                        feed.add(Path.of(source));
                    }
                }
            }
            Report report = report(estimator, tally.totals());
            json.print(terminal, report, describe(report));
            return report.failed() > 0 ? Cli.FAILURE : Cli.SUCCESS;
        }
    }

    /** Finds a mistyped name before hours of reading. Returns the sources but standard input. */
    private List<Path> checkSources() throws IOException {
        if (Collections.frequency(sources, STANDARD_INPUT) > 1) {
            throw new UsageException("standard input can be read only once; give - once");
        }
        List<Path> paths = new ArrayList<>();
        for (String source : sources) {
            if (!source.equals(STANDARD_INPUT)) {
                paths.add(Arguments.path(source, "a path"));
                Files.readAttributes(paths.getLast(), BasicFileAttributes.class);
            }
        }
        return paths;
    }

    private static Report report(Estimator estimator, Tally.Totals totals) throws IOException {
        StoreStats store = estimator.stats();
        return new Report(
                totals.objects(),
                estimator.givenBytes(),
                store.uniqueBytes(),
                store.storedBytes(),
                store.blocks(),
                Savings.of(estimator.givenBytes(), store),
                estimator.isPessimistic(),
                totals.skipped(),
                totals.failed());
    }

    private static String describe(Report report) {
        String given = "in " + Text.count(report.objects(), "object")
                + ProgressText.leftOut(report.skipped(), report.failed());
        String table = SizeTable.of(report.givenBytes(), given, report.saved(), "estimated");
        return report.pessimistic()
                ? table + "\n\nA real store may save more: some data changed while it was read, or did not fit in"
                        + " memory.\nName files rather than pipes, or allow more memory, as with JAVA_OPTS=-Xmx8g."
                : table;
    }
}
