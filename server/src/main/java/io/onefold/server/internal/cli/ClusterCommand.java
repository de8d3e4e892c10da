package io.onefold.server.internal.cli;

import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldException;
import io.onefold.server.internal.cluster.node.StoppedNode;
import io.onefold.server.internal.storage.ClusterAdmin;
import io.onefold.server.internal.storage.ClusterStatus;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        header = "Show a cluster's state, and take its nodes out or replace them.",
        description = {
            "",
            "  status        what is up, what is moving, and what the data survives",
            "  remove NODE   move a node's data to the others, and take it out",
            "  keep NODE     call a removal off",
            "  replace NODE  give up a node that is down, and rebuild its data",
            "  recover       mark this stopped node, if most nodes have lost their logs",
            "%nNODE is a peer address or an id. All but recover work through the running node that holds --data.%n"
        },
        footer = {"%nExample:", "  onefold cluster remove d:7000 --data /srv/onefold"})
final class ClusterCommand implements Subcommand {
    private static final Duration POLL = Duration.ofMillis(500);

    @Parameters(arity = "1..*", paramLabel = "ACTION [NODE]", hideParamSyntax = true, description = "One of the above.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--no-wait", description = "Return once a removal or replacement has begun. It goes on by itself.")
    private boolean noWait;

    @Option(names = "--force", description = "Replace a node even if some data is then lost for good.")
    private boolean force;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    /** {@code done} is false while the node's data is still being moved or rebuilt. */
    record Change(String node, String id, String fate, boolean done) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        String action = words.getFirst();
        int operands = switch (action) {
            case "status", "recover" -> 0;
            case "remove", "keep", "replace" -> 1;
            default -> throw new UsageException("the actions are status, remove, keep, replace and recover");
        };
        if (words.size() != 1 + operands) {
            throw new UsageException("'cluster " + action + "' takes " + (operands == 0 ? "no node" : "one NODE"));
        }
        if (force && !action.equals("replace")) {
            throw new UsageException("--force is only for 'cluster replace'");
        }
        if (action.equals("recover")) {
            return recover(terminal);
        }
        try (Storage storage = data.open(terminal)) {
            ClusterAdmin cluster = storage.cluster();
            return switch (action) {
                case "status" -> status(terminal, cluster.status());
                case "keep" -> report(terminal, cluster.keep(words.getLast()), true, "stays");
                case "remove" ->
                    follow(
                            terminal,
                            cluster,
                            cluster.remove(words.getLast()),
                            "has left the cluster, and can be stopped");
                default ->
                    follow(
                            terminal,
                            cluster,
                            cluster.replace(words.getLast(), force),
                            "has been given up, and its data rebuilt");
            };
        }
    }

    private int status(Terminal terminal, ClusterStatus status) throws IOException {
        json.print(terminal, status, ClusterText.of(status));
        return status.serves() ? Cli.SUCCESS : Cli.FAILURE;
    }

    private int recover(Terminal terminal) throws IOException {
        String cluster = StoppedNode.markForRecovery(data.folders());
        json.print(
                terminal,
                Map.of("cluster", cluster),
                "marked for the recovery of cluster " + cluster
                        + "; do the same on every node that is left, then start them all with the same --peers");
        return Cli.SUCCESS;
    }

    private int follow(Terminal terminal, ClusterAdmin cluster, ClusterStatus.Node node, String outcome)
            throws IOException {
        while (!noWait) {
            ClusterStatus status = cluster.status();
            ClusterStatus.Node now = status.nodes().stream()
                    .filter(each -> each.id().equals(node.id()))
                    .findAny()
                    .orElse(null);
            if (now == null) {
                return report(terminal, node, true, outcome);
            }
            if (now.fate().equals("staying") || status.status().equals("removed")) {
                throw new OnefoldException(
                        now.fate().equals("staying")
                                ? "the removal was called off"
                                : "this node is out of the cluster; ask another one for the status");
            }
            if (status.nodes().stream()
                            .filter(each -> each.fate().equals("staying"))
                            .count()
                    < ErasureCode.parse(status.erasure()).fragments()) {
                return report(
                        terminal,
                        node,
                        false,
                        "is " + now.fate() + ", and its data has nowhere to go yet: start an empty node with --join");
            }
            if (status.status().equals("damaged")) {
                return report(
                        terminal,
                        node,
                        false,
                        "is " + now.fate() + ", and some data cannot be read: see 'onefold verify'");
            }
            int total = Math.max(node.components(), now.components());
            terminal.progress()
                    .accept(new Maintenance.Progress(
                            "emptying " + node.address(), total - now.components(), total, "components"));
            if (terminal.stop().isRaisedWithin(POLL)) {
                break;
            }
        }
        return report(terminal, node, false, "is " + node.fate() + "; 'onefold cluster status' shows the progress");
    }

    private int report(Terminal terminal, ClusterStatus.Node node, boolean done, String text) throws IOException {
        json.print(terminal, new Change(node.address(), node.id(), node.fate(), done), node.address() + " " + text);
        return Cli.SUCCESS;
    }
}
