package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Machine;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which commands have been applied, so that a repeated one is not: the sessions of Ongaro's "Consensus: Bridging Theory and
 * Practice". They keep the replies too, for a submitter that learns of its command from a snapshot.
 */
final class Sessions {
    private static final class Session {
        final long run;
        final NavigableMap<Long, Bytes> replies = new TreeMap<>();
        long floor;

        Session(long run) {
            this.run = run;
        }
    }

    private final Map<String, Session> byOrigin = new TreeMap<>();

    void applyOnce(Command command, Machine machine) {
        Session session = byOrigin.get(command.origin());
        if (session == null || session.run < command.run()) {
            session = new Session(command.run());
            byOrigin.put(command.origin(), session);
        }
        if (session.run == command.run()
                && command.number() >= session.floor
                && !session.replies.containsKey(command.number())) {
            session.replies.put(command.number(), machine.apply(command.body()).copy());
            session.floor = Math.max(session.floor, command.floor());
            session.replies.headMap(session.floor).clear();
        }
    }

    @Nullable
    Bytes reply(String origin, long run, long number) {
        Session session = byOrigin.get(origin);
        return session == null || session.run != run ? null : session.replies.get(number);
    }

    Bytes encode() {
        ByteSink out = new ByteSink().varint(byOrigin.size());
        byOrigin.forEach((origin, session) -> {
            out.text(origin).varint(session.run).varint(session.floor).varint(session.replies.size());
            session.replies.forEach(
                    (number, reply) -> out.varint(number).varint(reply.length()).bytes(reply));
        });
        return out.view();
    }

    static Sessions decode(Bytes bytes) throws IOException {
        Sessions sessions = new Sessions();
        ByteSource in = new ByteSource(bytes);
        for (int origins = in.count(); origins > 0; origins--) {
            String origin = in.text();
            Session session = new Session(in.varint());
            session.floor = in.varint();
            for (int replies = in.count(); replies > 0; replies--) {
                session.replies.put(in.varint(), in.bytes(in.count()).copy());
            }
            sessions.byOrigin.put(origin, session);
        }
        return sessions;
    }
}
