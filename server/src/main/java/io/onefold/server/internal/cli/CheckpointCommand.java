package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNullElse;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.checkpoint.CheckpointInfo;
import io.onefold.core.checkpoint.Checkpoints;
import io.onefold.core.checkpoint.DumpReport;
import io.onefold.core.checkpoint.Restored;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "checkpoint",
        synopsisSubcommandLabel = "ACTION",
        header = "Save the state of several processes together, with copies on each other's disks.",
        description = "%nEvery rank runs the same command at the same time, with its own --rank, --data and FILE.%n",
        commandListHeading = "%nActions:%n",
        subcommands = {
            CheckpointCommand.Dump.class,
            CheckpointCommand.Restore.class,
            CheckpointCommand.Ls.class,
            CheckpointCommand.Rm.class
        },
        footer = {
            "%nExample:",
            "  onefold checkpoint dump --data /scratch/ckpt --rank 0 --peers a:7000,b:7000,c:7000 step-1000 state.bin",
            "%nRun 'onefold checkpoint ACTION --help' for an action's options."
        })
final class CheckpointCommand implements Subcommand {
    private static final String EXAMPLE = " --data /scratch/ckpt --rank 0 --peers a:7000,b:7000,c:7000";

    @Override
    public int run(Terminal terminal) {
        throw new UsageException("'checkpoint' needs an action: dump, restore, ls or rm");
    }

    @Command(
            name = "dump",
            header = "Save each rank's file, on all ranks or on none.",
            footer = {"%nExample:", "  onefold checkpoint dump" + EXAMPLE + " --copies 2 step-1000 state.bin"})
    static final class Dump implements Subcommand {
        private static final int DEFAULT_COPIES = 3;

        private record Dumped(
                String name, int copies, long stateBytes, long storedBytes, long sentBytes, long receivedBytes) {}

        @Mixin
        private RanksOption ranks = new RanksOption();

        @Option(
                names = "--copies",
                paramLabel = "K",
                description = "How many ranks keep each chunk (default: 3, or all if they are fewer).")
        private @Nullable Integer copies;

        @Option(
                names = "--chunk-size",
                paramLabel = "SIZE",
                description = "A power of two from 4KiB to 1MiB (default: 16KiB).")
        private @Nullable String chunkSize;

        @Option(
                names = "--frequent",
                paramLabel = "F",
                description = "How many of the most frequent chunks are sought on other ranks (default: 131072).")
        private @Nullable Integer frequent;

        @Mixin
        private DeltasOption deltas = new DeltasOption();

        @Mixin
        private JsonOption json = new JsonOption();

        @Parameters(index = "0", paramLabel = "NAME", description = "The checkpoint. It replaces one of that name.")
        private String name = "";

        @Parameters(index = "1", paramLabel = "FILE", description = "This rank's state.")
        private String file = "";

        @Override
        public int run(Terminal terminal) throws IOException {
            Path path = Arguments.path(file, "FILE");
            Arguments.requireUtf8(name, "NAME");
            int count = requireNonNullElse(copies, Math.min(DEFAULT_COPIES, ranks.size()));
            if (count < 1 || count > ranks.size()) {
                throw new UsageException("--copies is from 1 to the number of peers, which is " + ranks.size());
            }
            int chunkBytes = chunkSize == null ? 0 : Sizes.parseInt(chunkSize);
            return ranks.run(terminal, deltas.enabled(), (defaults, store) -> {
                Checkpoints checkpoints = UsageException.unlessLegal(() -> {
                    Checkpoints sized = chunkSize == null ? defaults : defaults.withChunkBytes(chunkBytes);
                    return frequent == null ? sized : sized.withFrequentChunks(frequent);
                });
                DumpReport done = terminal.whileShowing("dumping", () -> checkpoints.dump(name, path, count));
                json.print(
                        terminal,
                        new Dumped(
                                name,
                                count,
                                done.stateBytes(),
                                done.storedBytes(),
                                done.sentBytes(),
                                done.receivedBytes()),
                        "dumped %s as %s with K=%d: stored %s, sent %s, received %s"
                                .formatted(
                                        Text.size(done.stateBytes()),
                                        Text.printable(name),
                                        count,
                                        Text.size(done.storedBytes()),
                                        Text.size(done.sentBytes()),
                                        Text.size(done.receivedBytes())));
                if (done.leftGarbage()) {
                    collect(terminal, store);
                }
                return Cli.SUCCESS;
            });
        }
    }

    @Command(
            name = "restore",
            header = "Get each rank's file back, and make the copies that lost folders had again.",
            footer = {"%nExample:", "  onefold checkpoint restore" + EXAMPLE + " step-1000 state.bin"})
    static final class Restore implements Subcommand {
        private record Report(String name, long stateBytes, long missingCopies, boolean healed) {}

        @Mixin
        private RanksOption ranks = new RanksOption();

        @Option(
                names = "--copies",
                paramLabel = "K",
                description = "Accepted, and not needed: a checkpoint keeps the number that it was dumped with.")
        @Nullable
        Integer copies;

        @Mixin
        private JsonOption json = new JsonOption();

        @Parameters(index = "0", paramLabel = "NAME", description = "The checkpoint.")
        private String name = "";

        @Parameters(
                index = "1",
                paramLabel = "FILE",
                description = "Where this rank's state goes. A file that is there is replaced.")
        private String file = "";

        @Override
        public int run(Terminal terminal) throws IOException {
            Path path = Arguments.path(file, "FILE");
            ranks.data.requireOutside(path);
            return ranks.run(terminal, true, (checkpoints, store) -> {
                Restored done = terminal.whileShowing("restoring", () -> checkpoints.restore(name, path));
                boolean healed = done.healingFailure().isEmpty();
                done.healingFailure()
                        .ifPresent(why -> terminal.say(
                                "the state is whole, but its copies could not be checked and made again: " + why));
                if (healed && done.missingCopies() > 0) {
                    terminal.say(
                            "copies were missing, and have been made again; any other checkpoint gets its own back when it is restored");
                }
                json.print(
                        terminal,
                        new Report(name, done.sizeBytes(), done.missingCopies(), healed),
                        "restored " + Text.size(done.sizeBytes()) + " from " + Text.printable(name));
                return Cli.SUCCESS;
            });
        }
    }

    @Command(
            name = "ls",
            header = "List the checkpoints, the oldest first.",
            footer = {"%nExample:", "  onefold checkpoint ls" + EXAMPLE})
    static final class Ls implements Subcommand {
        @Mixin
        private RanksOption ranks = new RanksOption();

        @Mixin
        private JsonOption json = new JsonOption();

        @Override
        public int run(Terminal terminal) throws IOException {
            return ranks.run(terminal, true, (checkpoints, store) -> {
                List<CheckpointInfo> all = checkpoints.list();
                List<List<String>> rows =
                        new ArrayList<>(List.of(List.of("name", "created", "size", "copies", "lost ranks")));
                for (CheckpointInfo info : all) {
                    rows.add(List.of(
                            Text.printable(info.name()),
                            Text.timeFormat().format(info.created()),
                            Text.size(info.sizeBytes()),
                            String.valueOf(info.copies()),
                            String.valueOf(info.lostRanks().size())));
                }
                json.print(
                        terminal, Map.of("checkpoints", all), all.isEmpty() ? "no checkpoints" : Text.table(rows, 2));
                return Cli.SUCCESS;
            });
        }
    }

    @Command(
            name = "rm",
            header = "Delete a checkpoint, and free the chunks that no other one has.",
            footer = {"%nExample:", "  onefold checkpoint rm" + EXAMPLE + " step-1000"})
    static final class Rm implements Subcommand {
        @Mixin
        private RanksOption ranks = new RanksOption();

        @Mixin
        private JsonOption json = new JsonOption();

        @Parameters(paramLabel = "NAME", description = "The checkpoint.")
        private String name = "";

        @Override
        public int run(Terminal terminal) throws IOException {
            return ranks.run(terminal, true, (checkpoints, store) -> {
                if (!checkpoints.delete(name)) {
                    throw new OnefoldException("there is no checkpoint '" + name + "'");
                }
                json.print(terminal, Map.of("deleted", name), "deleted " + Text.printable(name));
                collect(terminal, store);
                return Cli.SUCCESS;
            });
        }
    }

    /** The ranks have committed, so a failure here is only this one's, and loses nothing. */
    private static void collect(Terminal terminal, Onefold store) {
        try {
            terminal.whileShowing(
                    "collecting",
                    () -> store.maintenance().watched(terminal.progress()).collect());
        } catch (IOException e) {
            terminal.say("no room was freed: " + Failures.describe(e));
        }
    }
}
