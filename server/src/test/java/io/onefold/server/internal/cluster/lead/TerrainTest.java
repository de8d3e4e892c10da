package io.onefold.server.internal.cluster.lead;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ControlJson;
import io.onefold.server.internal.cluster.control.Disk;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerrainTest {
    @ParameterizedTest
    @CsvSource({"2, 1, 3, 1, 64", "2, 1, 1000, 12, 8192", "9, 3, 100, 12, 2048", "28, 4, 1000, 12, 1024"})
    void aPlanFitsInOneEntryOfTheLog(int data, int parity, int nodes, int disks, int groups) {
        Erasure code = new Erasure(data, parity);
        assertThat(terrain(nodes, disks).suitedGroups(code)).isEqualTo(groups);

        List<Site> homes = Collections.nCopies(code.fragments(), new Site(new Id(1, 0), new Id(1, 1)));
        MapCommand.Aim plan = new MapCommand.Aim(Collections.nCopies(groups, homes), Long.MIN_VALUE);
        assertThat(ControlJson.write(plan).length()).isLessThan(RatisConsensus.MAX_COMMAND_BYTES);
    }

    private static Terrain terrain(int nodes, int disksEach) {
        SortedMap<Id, Member> members = new TreeMap<>();
        List<Disk> disks = IntStream.range(0, disksEach)
                .mapToObj(disk -> new Disk(new Id(0, disk), 1L << 40, Disk.Health.SOUND))
                .toList();
        for (int number = 0; number < nodes; number++) {
            Id node = new Id(number, 0);
            members.put(node, new Member(node, node + ":1", "", disks, node, node, true, Member.Fate.STAYING, 0));
        }
        return new Terrain(new Layout(1, members, List.of(), 0, 0));
    }
}
