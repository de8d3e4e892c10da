package io.onefold.server.internal.cli;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Plan;
import io.onefold.balancer.Planner;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Server;
import io.onefold.balancer.Topology;
import io.onefold.server.internal.plan.EarlierPlan;
import io.onefold.server.internal.plan.PlanReport;
import io.onefold.server.internal.plan.PlanText;
import io.onefold.server.internal.plan.TopologyFile;
import io.onefold.server.internal.plan.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        header = "Place groups of components on servers, without moving anything.",
        description = {
            "%nShows the usable capacity, what limits it, the failures survived and each server's load. A topology is JSON:%n",
            "  {\"groups\": 256, \"width\": 3, \"maxPerServer\": 1, \"servers\": [",
            "    {\"name\": \"a\", \"rack\": \"r0\", \"capacity\": \"4TB\"},",
            "    {\"name\": \"b\", \"rack\": \"r0\", \"capacity\": \"6TB\"},",
            "    {\"name\": \"c\", \"devices\": [{\"name\": \"sda\", \"capacity\": \"4TB\"}]}]}%n"
        },
        footer = {
            "%nExamples:",
            "  onefold plan today.json --json > plan.json",
            "  onefold plan larger.json --from plan.json"
        })
final class PlanCommand implements Subcommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(paramLabel = "TOPOLOGY", description = "A JSON file; - is standard input.")
    private String source = STANDARD_INPUT;

    @Option(
            names = "--from",
            paramLabel = "PLAN",
            description = "Start from this earlier output of --json, and say what would move.")
    private @Nullable String from;

    @Option(names = "--minimal", description = "Optimise only capacity and then transfers, both exactly.")
    private boolean minimal;

    @Option(
            names = "--racks",
            paramLabel = "POLICY",
            description = "Keep each group 'together' in one rack, 'spread' it over racks, or use 'any' (the default).")
    private String racks = "any";

    @Option(
            names = "--erasure",
            paramLabel = "K+M",
            description = "The code, for the failures survived. Without it, a quarter is taken to be parity.")
    private @Nullable ErasureCode code;

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        RackPolicy policy = policy();
        if (source.equals(STANDARD_INPUT) && STANDARD_INPUT.equals(from)) {
            throw new UsageException("standard input can be read only once; give - once");
        }
        TopologyFile file = TopologyFile.parse(read(source, "", terminal), PlanCommand::size);
        file.warnings().forEach(terminal::say);
        checkRacks(file.topology(), policy);
        Optional<Arrangement> earlier = from == null
                ? Optional.empty()
                : Optional.of(EarlierPlan.parse(read(from, EarlierPlan.ADVICE, terminal), file.topology()));
        try {
            PlanReport report = terminal.whileShowing("planning", () -> plan(file, earlier, policy));
            json.print(terminal, report, PlanText.of(report, code == null, earlier.isPresent()));
            return Cli.SUCCESS;
        } catch (IllegalArgumentException refusal) {
            throw new IOException(refusal.getMessage(), refusal);
        }
    }

    private PlanReport plan(TopologyFile file, Optional<Arrangement> earlier, RackPolicy policy) throws IOException {
        Topology topology = file.topology();
        int width = width(file, earlier);
        int groups = file.groups()
                .orElseGet(() ->
                        earlier.map(Arrangement::groups).orElseGet(() -> Planner.suggestedGroups(topology, width)));
        // Left to capacity alone, a large server would take whole groups, and its failure would lose them.
        int maxPerServer = file.maxPerServer()
                .orElse(Math.ceilDiv(width, topology.servers().size()));
        Planner planner = new Planner(new Rules(maxPerServer, policy, minimal));
        Optional<Arrangement> present =
                earlier.isPresent() ? Optional.of(EarlierPlan.fit(earlier.get(), groups, width)) : earlier;
        Plan plan = present.isPresent() ? planner.plan(topology, present.get()) : planner.plan(topology, groups, width);
        int parity = code != null ? code.parity() : Math.min(width - 1, Math.ceilDiv(width, 4));
        return PlanReport.of(topology, present, plan, maxPerServer, parity);
    }

    private int width(TopologyFile file, Optional<Arrangement> earlier) throws IOException {
        if (code == null) {
            return file.width().isPresent()
                    ? file.width().getAsInt()
                    : earlier.orElseThrow(
                                    () -> new IOException(
                                            "the topology has no width, the number of components in a group; add one, or give --erasure K+M"))
                            .width();
        }
        if (file.width().orElse(code.fragments()) != code.fragments()) {
            throw new UsageException("--erasure " + code + " has " + code.fragments()
                    + " components, but the topology's width is " + file.width().getAsInt());
        }
        return code.fragments();
    }

    private RackPolicy policy() {
        RackPolicy policy = Arrays.stream(RackPolicy.values())
                .filter(each -> each.name().equalsIgnoreCase(racks))
                .findFirst()
                .orElseThrow(() -> new UsageException("--racks is any, together or spread, not '" + racks + "'"));
        if (minimal && policy != RackPolicy.ANY) {
            throw new UsageException("--minimal ignores racks; leave out --minimal or --racks");
        }
        return policy;
    }

    private static void checkRacks(Topology topology, RackPolicy policy) throws IOException {
        for (Server server : topology.servers()) {
            if (policy != RackPolicy.ANY && server.rack().isEmpty()) {
                throw new IOException("--racks needs a rack for every server, and '" + server.name() + "' has none");
            }
        }
    }

    private static long size(String text) {
        try {
            return Sizes.parse(text);
        } catch (UsageException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Value read(String name, String advice, Terminal terminal) throws IOException {
        if (name.equals(STANDARD_INPUT)) {
            return Value.read(terminal.in(), "standard input", advice);
        }
        if (name.isEmpty()) {
            throw new UsageException("a file's name is empty");
        }
        Path path = Arguments.path(name, "a file's name");
        if (Files.isDirectory(path)) {
            throw new IOException(name + " is a folder, not a JSON file");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return Value.read(in, name, advice);
        }
    }
}
