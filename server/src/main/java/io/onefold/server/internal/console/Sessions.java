package io.onefold.server.internal.console;

import io.onefold.server.internal.node.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Who is logged in. A session has two secrets, and a request needs both. Scripts cannot read the cookie, but browsers send it to
 * every port of the host and with requests that other pages start. The proof stays in the console's own origin.
 */
public final class Sessions {
    public static final Duration LIFETIME = Duration.ofHours(12);

    static final Duration IDLE_LIMIT = Duration.ofHours(1);
    static final int MAX_SESSIONS = 100;

    /** One login. */
    public record Session(String cookie, String proof, String user, Instant ends) {
        @Override
        public String toString() {
            return "Session[" + user + "]";
        }
    }

    private final InstantSource clock;

    /** With the time of each one's last use, the longest unused first. */
    private final SequencedMap<Session, Instant> open = new LinkedHashMap<>();

    public Sessions(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized Session open(String user) {
        Instant now = clock.instant();
        Session session = new Session(Secrets.randomHex(32), Secrets.randomHex(32), user, now.plus(LIFETIME));
        open.put(session, now);
        if (open.size() > MAX_SESSIONS) {
            open.pollFirstEntry();
        }
        return session;
    }

    /** Any of the cookies will do, since another port of the host can add one of the same name. */
    public synchronized Optional<Session> find(List<String> cookies, String proof) {
        Instant now = clock.instant();
        open.entrySet()
                .removeIf(each -> !now.isBefore(each.getKey().ends)
                        || !now.isBefore(each.getValue().plus(IDLE_LIMIT)));
        Optional<Session> found = open.keySet().stream()
                .filter(session -> Secrets.matches(proof, session.proof))
                .filter(session -> cookies.stream().anyMatch(cookie -> Secrets.matches(cookie, session.cookie)))
                .findAny();
        found.ifPresent(session -> open.putLast(session, now));
        return found;
    }

    public synchronized void close(Session session) {
        open.remove(session);
    }
}
