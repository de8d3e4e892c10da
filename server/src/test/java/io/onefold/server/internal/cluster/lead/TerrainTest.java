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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerrainTest {
    @ParameterizedTest
    @CsvSource({"2, 1, 3, 1, 64", "2, 1, 1000, 12, 8192", "9, 3, 100, 12, 2048", "28, 4, 1000, 12, 1024"})
    void aPlanFitsInOneEntryOfTheLog(int data, int parity, int nodes, int disks, int groups) {
        Erasure code = new Erasure(data, parity);
        Terrain terrain = terrain(IntStream.range(0, nodes).mapToObj(number -> member(number, "", disks, 1L << 40)));
        assertThat(terrain.suitedGroups(code)).isEqualTo(groups);

        List<Site> homes = Collections.nCopies(code.fragments(), new Site(new Id(1, 0), new Id(1, 1)));
        MapCommand.Aim plan = new MapCommand.Aim(Collections.nCopies(groups, homes), Long.MIN_VALUE);
        assertThat(ControlJson.write(plan).length()).isLessThan(RatisConsensus.MAX_COMMAND_BYTES);
    }

    @Test
    void groupsAreSpreadOverRacksAndDisksByTheirSizes() {
        Terrain terrain = terrain(IntStream.range(0, 6)
                .mapToObj(number -> member(number, "rack" + number / 2, 1, (number % 2 == 0 ? 1L : 3L) << 40)));
        List<List<Site>> groups = terrain.firstMap(new Erasure(2, 1), 128).sites();

        assertThat(groups)
                .allSatisfy(group -> assertThat(group)
                        .map(site -> terrain.layout().member(site.node()).rack())
                        .containsExactlyInAnyOrder("rack0", "rack1", "rack2"));
        assertThat(terrain.layout().members().keySet())
                .map(node -> groups.stream()
                        .flatMap(List::stream)
                        .filter(site -> site.node().equals(node))
                        .count())
                .containsExactly(32L, 96L, 32L, 96L, 32L, 96L);
    }

    private static Member member(int number, String rack, int diskCount, long diskBytes) {
        Id node = new Id(number, 0);
        List<Disk> disks = IntStream.range(0, diskCount)
                .mapToObj(disk -> new Disk(new Id(0, disk), diskBytes, Disk.Health.SOUND))
                .toList();
        return new Member(node, node + ":1", rack, disks, node, node, true, Member.Fate.STAYING, 0);
    }

    private static Terrain terrain(Stream<Member> members) {
        SortedMap<Id, Member> byId = new TreeMap<>();
        members.forEach(member -> byId.put(member.id(), member));
        return new Terrain(new Layout(1, byId, List.of(), 0, 0));
    }
}
