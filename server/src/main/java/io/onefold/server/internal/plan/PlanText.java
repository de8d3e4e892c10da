package io.onefold.server.internal.plan;

import io.onefold.server.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A plan as a person reads it: a table of the servers, and below it, where the eye lands, the summary. */
public final class PlanText {
    private static final int NAMES_SHOWN = 3;
    private static final int TEXT_COLUMNS = 2;

    private PlanText() {}

    /** {@code assumed} says that the user named no code, and {@code changed} that there is an earlier plan. */
    public static String of(PlanReport plan, boolean assumed, boolean changed) {
        String code = (plan.width() - plan.parity()) + "+" + plan.parity();
        List<String> lines = new ArrayList<>(List.of(table(plan, changed)));
        lines.add("");
        lines.add(line(
                "groups",
                plan.groups() + " of " + Text.count(plan.width(), "component") + ", at most " + plan.maxPerServer()
                        + " per server"));
        lines.add(line("code", code + (assumed ? ", assumed; --erasure K+M names another" : "")));
        lines.add(line(
                "usable",
                Text.size(plan.usableBytes()) + " of " + Text.size(plan.capacityBytes()) + " ("
                        + percent(plan.utilization()) + "), for " + Text.size(plan.dataBytes()) + " of data"));
        lines.add(line("limited by", limit(plan)));
        lines.add(line(
                "survives",
                "the loss of " + Text.count(plan.survives().devices(), "device") + ", "
                        + Text.count(plan.survives().servers(), "server") + " or "
                        + Text.count(plan.survives().racks(), "rack")));
        if (changed) {
            lines.add(line("moves", moves(plan)));
        }
        if (!plan.removed().isEmpty()) {
            lines.add(line("empties", names(plan.removed()) + ", which the topology no longer has"));
        }
        return String.join("\n", lines);
    }

    private static String limit(PlanReport plan) {
        CapacityLimit limit = plan.limit();
        return switch (limit.cause()) {
            case CapacityLimit.NOTHING -> "nothing: all devices fill together";
            case CapacityLimit.MAX_PER_SERVER ->
                "maxPerServer, which leaves room on " + names(limit.saturated())
                        + gain(plan, "a limit of " + (plan.maxPerServer() + 1), limit.withOneMorePerServer());
            default ->
                "rounding to whole components, which fills " + names(limit.fullest()) + " first"
                        + gain(plan, 2 * plan.groups() + " groups", limit.withTwiceTheGroups());
        };
    }

    private static String gain(PlanReport plan, String change, double utilization) {
        return percent(utilization).equals(percent(plan.utilization()))
                ? ""
                : "; " + change + " would give " + percent(utilization);
    }

    private static String moves(PlanReport plan) {
        if (plan.transfers() == 0) {
            return plan.localMoves() == 0 ? "nothing" : Text.count(plan.localMoves(), "component") + " within servers";
        }
        return Text.count(plan.transfers(), "component") + " between servers: "
                + percent((double) plan.transfers() / plan.groups() / plan.width()) + " of the data, at most "
                + Text.size(plan.transfers() * plan.componentBytes())
                + (plan.localMoves() == 0 ? "" : "; and " + plan.localMoves() + " within servers");
    }

    private static String table(PlanReport plan, boolean changed) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("server", "rack", "capacity", "used", "components", "distinguished", "receives", "sends"));
        for (ServerLoad server : plan.servers()) {
            rows.add(cells(
                    server.name(),
                    server.rack(),
                    Text.size(server.capacityBytes()),
                    percent(server.utilization()),
                    server.components(),
                    server.distinguished(),
                    server.received(),
                    server.sent()));
            for (ServerLoad.DeviceLoad device : server.devices()) {
                rows.add(cells(
                        "  " + device.name(),
                        "",
                        Text.size(device.capacityBytes()),
                        percent(device.utilization()),
                        device.components(),
                        device.distinguished(),
                        "",
                        ""));
            }
        }
        return Text.table(
                rows.stream()
                        .map(row -> row.subList(0, row.size() - (changed ? 0 : 2)))
                        .toList(),
                TEXT_COLUMNS);
    }

    private static List<String> cells(Object... values) {
        return Arrays.stream(values)
                .map(value -> Text.printable(value.toString()))
                .toList();
    }

    private static String line(String label, String text) {
        return String.format(Locale.ROOT, "%-11s %s", label, text);
    }

    private static String names(List<String> names) {
        String shown = names.stream().limit(NAMES_SHOWN).map(Text::printable).collect(Collectors.joining(", "));
        return names.size() > NAMES_SHOWN ? shown + " and " + (names.size() - NAMES_SHOWN) + " more" : shown;
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
