package io.onefold.server.internal.cluster.raft;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.server.raftlog.RaftLog;

/** What a leader knows of its peers. */
final class Appenders {
    private final Map<String, Appender> byPeer = new ConcurrentHashMap<>();

    Appender add(Appender appender) {
        byPeer.put(appender.getFollowerId().toString(), appender);
        return appender;
    }

    List<Appender> running() {
        return byPeer.values().stream().filter(Appender::isRunning).toList();
    }

    boolean answeredWithin(String peer, Duration time) {
        Appender appender = byPeer.get(peer);
        return appender != null && appender.answeredWithin(time);
    }

    long matchIndex(String peer) {
        Appender appender = byPeer.get(peer);
        return appender == null
                ? RaftLog.INVALID_LOG_INDEX
                : appender.getFollower().getMatchIndex();
    }

    /** The first entry that a peer which is up still lacks. */
    long firstNeeded(Duration patience) {
        return byPeer.values().stream()
                .filter(appender -> appender.answeredWithin(patience))
                .mapToLong(appender -> appender.getFollower().getNextIndex())
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
