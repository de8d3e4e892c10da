package io.onefold.server.internal.plan;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The input of {@code --from}: the output of {@code --json}, or just its arrangement. */
public final class EarlierPlan {
    public static final String ADVICE = "; --from takes the output of 'onefold plan --json'";

    private EarlierPlan() {}

    /** A component whose device is gone or not named gets its server's name, which the planner understands. */
    public static Arrangement parse(Value root, Topology topology) throws IOException {
        Value arrangement = root.isList() ? root : root.get("arrangement");
        if (!arrangement.isGiven()) {
            throw root.wrong("has no arrangement" + ADVICE);
        }
        List<Value> groups = arrangement.list();
        List<Value> devices = root.isList() || !root.get("devices").isGiven()
                ? groups
                : root.get("devices").list();
        if (devices.size() != groups.size()) {
            throw root.wrong("has " + groups.size() + " groups in arrangement, but " + devices.size() + " in devices");
        }
        List<List<String>> rows = new ArrayList<>();
        for (int group = 0; group < groups.size(); group++) {
            rows.add(places(groups.get(group).list(), devices.get(group), topology));
        }
        try {
            return Arrangement.of(rows);
        } catch (IllegalArgumentException e) {
            throw arrangement.wrong("is wrong: " + e.getMessage());
        }
    }

    private static List<String> places(List<Value> servers, Value group, Topology topology) throws InputException {
        List<Value> devices = group.list();
        if (devices.size() != servers.size()) {
            throw group.wrong("must have " + servers.size() + " entries, as in arrangement");
        }
        List<String> places = new ArrayList<>();
        for (int index = 0; index < servers.size(); index++) {
            String server = servers.get(index).name();
            String device = TopologyFile.deviceName(server, devices.get(index).name());
            places.add(topology.serverOf(device).isPresent() ? device : server);
        }
        return places;
    }

    /** Splits groups until there are so many. Each stays where its parent is. */
    public static Arrangement fit(Arrangement earlier, int groups, int width) throws IOException {
        if (earlier.width() != width) {
            throw new InputException("the groups of --from have " + earlier.width() + " components, not " + width
                    + "; the width cannot change");
        }
        if (groups % earlier.groups() != 0 || Integer.bitCount(groups / earlier.groups()) != 1) {
            throw new InputException("--from has " + earlier.groups() + " groups, which cannot become " + groups
                    + "; groups can only double, once or more");
        }
        Arrangement split = earlier;
        while (split.groups() < groups) {
            split = split.doubled();
        }
        return split;
    }
}
