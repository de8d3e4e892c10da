package io.onefold.objects.internal.session;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.core.SessionExpiredException;
import java.io.IOException;

/** The ways past a {@link SessionExpiredException}. */
public final class Sessions {
    /** Each attempt fails only if yet another collection overtakes it. */
    private static final int MAX_ATTEMPTS = 100;

    public interface Step<T> {
        T run() throws IOException;
    }

    private Sessions() {}

    /** Repeats a step for as long as it finds its session expired. Each time it must open or renew one. */
    public static <T> T retrying(Step<T> step) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return step.run();
            } catch (SessionExpiredException expired) {
                if (attempt == MAX_ATTEMPTS) {
                    throw expired;
                }
            }
        }
    }

    /** Keeps a blob until the session is closed, even if it expires. It must not have expired yet. */
    public static void pin(Session session, Blob blob) throws IOException {
        session.read(blob, 0, 0).close();
    }

    /** Writes a block whether or not the session has expired, so the root or a pin must be keeping all its references. */
    public static Address writeOverKept(Session session, Block block) throws IOException {
        return retrying(() -> {
            session.renew();
            return session.write(block);
        });
    }
}
