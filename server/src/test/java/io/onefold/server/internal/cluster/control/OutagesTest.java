package io.onefold.server.internal.cluster.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class OutagesTest {
    private static final Site ONE = site(1);
    private static final Site OTHER = site(2);

    /** Two components move in one step, and the first has been fetched. */
    private final Layout start = new Layout(
            1,
            new TreeMap<>(Map.of(
                    ONE.node(),
                    member(ONE, true),
                    OTHER.node(),
                    member(OTHER, true),
                    site(3).node(),
                    member(site(3), true))),
            List.of(moving(ONE, OTHER, true), moving(OTHER, site(3), false)),
            0,
            0);

    @Test
    void aFetchedComponentIsListedAgainWhenItsOldSiteReturns() {
        Layout away = Outages.with(start, member(ONE, false));
        assertThat(first(away).toFill()).isNull();

        Layout back = Outages.with(away, member(ONE, true));
        assertThat(first(back).toFill()).isEqualTo(OTHER);

        assertThat(first(filled(back, 0, first(away).since())).toFill())
                .as("after a fill that began earlier")
                .isEqualTo(OTHER);
        Layout otherFilled = filled(back, 1, 1);
        assertThat(first(otherFilled).site()).isEqualTo(ONE);
        assertThat(first(filled(otherFilled, 0, first(back).since())).site()).isEqualTo(OTHER);
    }

    private static Layout filled(Layout layout, int group, long since) {
        List<Group> groups = new ArrayList<>(layout.groups());
        groups.set(
                group, new GroupEdit.Filled(group, 0, since).applyTo(groups.get(group), layout, layout.version() + 1));
        return layout.withGroups(groups, layout.aim());
    }

    private static Component first(Layout layout) {
        return layout.groups().getFirst().components().getFirst();
    }

    private static Group moving(Site from, Site to, boolean ready) {
        return new Group(1, List.of(new Component(from, new Transfer(to, 7, 2, ready), to, true, 1)), List.of());
    }

    private static Site site(int number) {
        return new Site(new Id(number, 0), new Id(number, 1));
    }

    private static Member member(Site site, boolean up) {
        Id node = site.node();
        List<Disk> disks = List.of(new Disk(site.disk(), 1, Disk.Health.SOUND));
        return new Member(node, node + ":1", "", disks, node, node, up, Member.Fate.STAYING, 0);
    }
}
