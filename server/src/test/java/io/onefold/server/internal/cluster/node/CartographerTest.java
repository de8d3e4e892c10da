package io.onefold.server.internal.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Transfer;
import io.onefold.server.internal.storage.GroupMap;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CartographerTest {
    private static final Random RANDOM = new Random(1);
    private static final List<Site> SITES = Stream.generate(() -> new Site(Id.random(RANDOM), Id.random(RANDOM)))
            .limit(3)
            .sorted(Comparator.comparing(Site::node))
            .toList();

    private static Component on(int site, int home, boolean isWhole, Transfer transfer) {
        return new Component(SITES.get(site), transfer, SITES.get(home), isWhole, 0);
    }

    private static String node(int site) {
        return SITES.get(site).node().toString();
    }

    @Test
    void itShowsWhatIsWholeMovingRebuiltAndDown() {
        SortedMap<Id, Member> members = new TreeMap<>();
        SITES.forEach(site -> members.put(site.node(), null));
        Transfer toSecond = new Transfer(SITES.get(1), 1, 1, false);
        List<Group> groups = Stream.of(
                        List.of(on(0, 0, true, null), on(1, 2, true, null)),
                        List.of(on(0, 1, true, toSecond), on(2, 2, true, null)),
                        List.of(on(0, 0, false, null), on(2, 1, false, toSecond)))
                .map(components -> new Group(0, components, List.of()))
                .toList();

        GroupMap map =
                new Cartographer(new Layout(0, members, groups, 0, 0), 1, site -> !site.equals(SITES.get(2))).draw();

        assertThat(map.rows()).map(GroupMap.Row::cells).containsExactly("wor", "pii", ".dd");
        assertThat(map.spare()).containsExactly(1, 0, -1);
        assertThat(map.moves())
                .containsExactly(
                        new GroupMap.Move(1, 0, node(0), node(1), false),
                        new GroupMap.Move(2, 0, null, node(0), false),
                        new GroupMap.Move(2, 1, null, node(1), false));
    }
}
