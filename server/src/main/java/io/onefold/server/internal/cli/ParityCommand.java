package io.onefold.server.internal.cli;

import io.onefold.core.parity.ParityBuilder;
import io.onefold.core.parity.ParityReport;
import io.onefold.core.parity.ParitySet;
import io.onefold.core.parity.ParityStats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "parity",
        synopsisSubcommandLabel = "ACTION",
        header = "Protect files where they are, with parity for their distinct blocks.",
        commandListHeading = "%nActions:%n",
        subcommands = {ParityCommand.Create.class, ParityCommand.Verify.class, ParityCommand.Repair.class},
        footer = {
            "%nExample:",
            "  onefold parity create --erasure 6+3 --out /mnt/other/parity images/*.img",
            "  onefold parity repair /mnt/other/parity",
            "%nRun 'onefold parity ACTION --help' for an action's options."
        })
final class ParityCommand implements Subcommand {
    @Override
    public int run(Terminal terminal) {
        throw new UsageException("'parity' needs an action: create, verify or repair");
    }

    @Command(
            name = "create",
            header = "Write parity for some files, which stay as they are.",
            footer = {"%nExample:", "  onefold parity create --erasure 6+3 --out /mnt/other/parity images/*.img"})
    static final class Create implements Subcommand {
        @Option(
                names = "--erasure",
                required = true,
                paramLabel = "K+M",
                description = "Each file counts as K sub-files, and any M sub-files may be lost.")
        private ErasureCode erasure = new ErasureCode(0, 0);

        @Option(
                names = "--out",
                required = true,
                paramLabel = "DIR",
                description = "The folder for the set, best on another disk.")
        private String out = "";

        @Option(
                names = "--survive-files",
                paramLabel = "N",
                description = "Lay the code across the files, so that any N of them, up to M, may be lost whole.")
        private @Nullable Integer wholeFiles;

        @Option(names = "--window", paramLabel = "N", description = "How many files exchange sub-files (default: 4).")
        private @Nullable Integer window;

        @Option(names = "--block-size", paramLabel = "SIZE", description = "From 512 to 1MiB (default: 8KiB).")
        private @Nullable String blockSize;

        @Option(
                names = "--cache",
                paramLabel = "SIZE",
                description =
                        "Memory for fingerprints (default: a quarter of the heap, up to 512MiB). With 0, every block is coded.")
        private @Nullable String cache;

        @Mixin
        private JsonOption json = new JsonOption();

        @Parameters(arity = "1..*", paramLabel = "FILE", description = "The files to protect.")
        private List<String> files = new ArrayList<>();

        @Override
        public int run(Terminal terminal) throws IOException {
            ParityBuilder builder = UsageException.unlessLegal(this::builder);
            List<Path> paths = pathsOf(files);
            LongAdder done = new LongAdder();
            long totalBytes =
                    paths.stream().mapToLong(path -> path.toFile().length()).sum();
            ParityStats stats;
            try (Progress progress = terminal.progress().ofBytes("coding", done::sum, () -> totalBytes)) {
                stats = builder.progress(done::add).create(paths);
            }
            json.print(terminal, stats, ParityText.of(stats, erasure));
            return Cli.SUCCESS;
        }

        private ParityBuilder builder() {
            ParityBuilder builder = ParitySet.builder(Arguments.path(out, "--out"), erasure.data(), erasure.parity());
            Optional.ofNullable(wholeFiles).ifPresent(builder::surviveFiles);
            Optional.ofNullable(window).ifPresent(builder::window);
            Optional.ofNullable(blockSize).map(Sizes::parseInt).ifPresent(builder::blockBytes);
            Optional.ofNullable(cache).map(Sizes::parse).ifPresent(builder::cacheBytes);
            return builder;
        }
    }

    /** What checking and repairing share. */
    static final class SetOption {
        interface Work {
            ParityReport run(ParitySet set) throws IOException;
        }

        @Parameters(index = "0", paramLabel = "DIR", description = "The set's folder.")
        private String folder = "";

        @Option(
                names = "--base",
                paramLabel = "DIR",
                description = "Where the files are, if they have moved apart from the set.")
        private @Nullable String base;

        @Mixin
        private JsonOption json = new JsonOption();

        int run(Terminal terminal, boolean repairs, boolean restoresEdited, Work work) throws IOException {
            ParitySet found = ParitySet.in(Arguments.path(folder, "DIR"));
            ParitySet set = base == null ? found : found.withFilesIn(Arguments.path(base, "--base"));
            LongAdder done = new LongAdder();
            long totalBytes = set.stats().inputBytes();
            ParityReport report;
            try (Progress progress = terminal.progress().ofBytes("checking", done::sum, () -> totalBytes)) {
                report = work.run(set.withProgress(done::add));
            }
            json.print(terminal, ParityText.json(report), ParityText.of(report));
            ParityText.advice(report, repairs, restoresEdited).forEach(terminal::say);
            return report.isWhole() ? Cli.SUCCESS : Cli.FAILURE;
        }
    }

    @Command(
            name = "verify",
            header = "Find the blocks that are damaged, and say whether they can be rebuilt.",
            footer = {"%nExample:", "  onefold parity verify /mnt/other/parity"})
    static final class Verify implements Subcommand {
        @Mixin
        private SetOption set = new SetOption();

        @Override
        public int run(Terminal terminal) throws IOException {
            return set.run(terminal, false, false, ParitySet::verify);
        }
    }

    @Command(
            name = "repair",
            header = "Rebuild damaged and missing files, or change nothing if that is impossible.",
            footer = {"%nExample:", "  onefold parity repair /mnt/other/parity"})
    static final class Repair implements Subcommand {
        @Mixin
        private SetOption set = new SetOption();

        @Option(
                names = "--restore-edited",
                description = "Also roll back files whose size or time has changed. Their edits are lost.")
        private boolean restoreEdited;

        @Parameters(index = "1..*", paramLabel = "FILE", description = "Rebuild only these.")
        private List<String> files = new ArrayList<>();

        @Override
        public int run(Terminal terminal) throws IOException {
            return set.run(terminal, true, restoreEdited, found -> found.repair(pathsOf(files), restoreEdited));
        }
    }

    private static List<Path> pathsOf(List<String> files) {
        return files.stream().map(file -> Arguments.path(file, "FILE")).toList();
    }
}
