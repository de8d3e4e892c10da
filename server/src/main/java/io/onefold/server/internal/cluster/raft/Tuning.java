package io.onefold.server.internal.cluster.raft;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/**
 * The log's times and sizes.
 *
 * @param election the least silence after which a voter stands for election; the other times follow from it
 * @param patience how long a call waits for a majority
 * @param snapshotEveryBytes the least log between two snapshots
 */
record Tuning(Duration election, Duration patience, int snapshotEveryBytes) {
    static final Tuning STANDARD = new Tuning(Duration.ofMillis(800), Duration.ofSeconds(5), 512 << 10);

    static final int MAX_COMMAND_BYTES = 4 << 20;
    private static final int MAX_ENTRY_BYTES = MAX_COMMAND_BYTES + (64 << 10);

    Duration tick() {
        return election.dividedBy(8);
    }

    Duration heartbeat() {
        return election.dividedBy(4);
    }

    /** A peer that has not answered for this long counts as down. */
    Duration silence() {
        return election.multipliedBy(2);
    }

    /** How long a newcomer may be silent, as it is while it takes a snapshot in. */
    Duration admission() {
        return patience.multipliedBy(3);
    }

    RaftProperties properties(Path folder) {
        RaftProperties all = new RaftProperties();
        RaftConfigKeys.Rpc.setType(all, new RatisRpc.Type());
        RaftServerConfigKeys.setStorageDir(all, List.of(folder.toFile()));

        RaftServerConfigKeys.Rpc.setTimeoutMin(all, time(election));
        RaftServerConfigKeys.Rpc.setTimeoutMax(
                all, time(election.multipliedBy(13).dividedBy(8)));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(all, time(election.dividedBy(4)));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(all, time(election));
        RaftServerConfigKeys.LeaderElection.setPreVote(all, true);
        // Ratis uses this also as the longest pause of the process that a leader survives.
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(all, time(silence()));
        RaftServerConfigKeys.setSleepDeviationThreshold(all, time(election));
        // A frozen process goes on when it is thawed.
        RaftServerConfigKeys.setCloseThreshold(all, time(Duration.ofDays(10_000)));
        RaftServerConfigKeys.setStagingTimeout(all, time(admission()));
        // Sessions do this work, and survive a restart.
        RaftServerConfigKeys.RetryCache.setExpiryTime(all, time(Duration.ofSeconds(1)));

        // Recording the commit index would double the syncs.
        RaftServerConfigKeys.Log.setLogMetadataEnabled(all, false);
        RaftServerConfigKeys.Log.setAppendEntriesComposeEnabled(all, false);
        RaftServerConfigKeys.Log.setSegmentSizeMax(all, SizeInBytes.valueOf(snapshotEveryBytes / 2));
        RaftServerConfigKeys.Log.setPreallocatedSize(all, SizeInBytes.valueOf(snapshotEveryBytes / 8));
        RaftServerConfigKeys.Log.setPurgeGap(all, 1);
        RaftServerConfigKeys.Log.setWriteBufferSize(all, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 8));
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(all, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
        return all;
    }

    private static TimeDuration time(Duration duration) {
        return TimeDuration.valueOf(duration.toMillis(), TimeUnit.MILLISECONDS);
    }
}
