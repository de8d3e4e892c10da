package io.onefold.server.internal.admin;

import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Users;
import io.onefold.server.internal.console.Brake;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.console.Hosts;
import io.onefold.server.internal.console.Sessions;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.Secrets;
import io.onefold.server.internal.text.Json;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Lets a browser in: the first user's keys or the token open a session, and only the console's own page can use it. */
final class Login {
    /** What stands for the user of a session that the token has opened. No user can have this name. */
    static final String TOKEN_HOLDER = "(token)";

    private static final Logger LOG = LoggerFactory.getLogger(Login.class);
    private static final int MAX_BODY_BYTES = 16 << 10;
    private static final Problem WRONG_KEYS =
            new Problem(401, "WrongLogin", "these are not the keys that the server was started with");
    private static final Problem WRONG_TOKEN =
            new Problem(401, "WrongLogin", "this is not the token in admin.json, which is new at each start");

    /** Either both keys or the token. */
    record Claim(
            @Nullable String accessKey,
            @Nullable String secretKey,
            @Nullable String token) {
        @Override
        public String toString() {
            return "Claim[" + accessKey + "]";
        }
    }

    /** The page sends {@code proof} with each request, in the header Onefold-Proof. */
    record Welcome(String user, String proof, Instant expires) {}

    private final AdminAccess access;
    private final Credentials keys;
    private final Hosts hosts;
    private final Sessions sessions = new Sessions(InstantSource.system());
    private final Brake brake = new Brake(InstantSource.system());

    Login(AdminAccess access, ConsoleSetup node) {
        this.access = access;
        this.keys = node.firstKeys();
        this.hosts = new Hosts(node.hostNames());
    }

    /** Why a request cannot be from the console's own page, if it cannot. */
    Optional<Problem> objection(Call call) {
        String host = call.header("Host");
        if (!hosts.admit(host)) {
            return Optional.of(Problem.UNKNOWN_HOST);
        }
        String origin = call.header("Origin");
        return origin.isEmpty()
                        || origin.equalsIgnoreCase("http://" + host)
                        || origin.equalsIgnoreCase("https://" + host)
                ? Optional.empty()
                : Optional.of(Problem.CROSS_SITE);
    }

    Optional<Sessions.Session> sessionOf(Call call) {
        return sessions.find(call.cookies(cookieName(call)), call.sessionProof());
    }

    void logIn(Call call) throws IOException {
        Claim claim = claimIn(call);
        if (claim.token != null) {
            // Nobody can guess the token, so it needs no brake, and a guesser cannot lock the operator out.
            admit(call, Secrets.matches(claim.token.strip(), access.token()), TOKEN_HOLDER, WRONG_TOKEN);
            return;
        }
        switch (brake.judge(() -> areTheKeys(claim))) {
            case Brake.Verdict.Judged judged -> admit(call, judged.isRight(), Users.FIRST, WRONG_KEYS);
            case Brake.Verdict.TooSoon tooSoon -> {
                long seconds = tooSoon.patience().toSeconds() + 1;
                call.setHeader("Retry-After", Long.toString(seconds));
                call.refuse(new Problem(
                        429,
                        "TooManyGuesses",
                        "too many logins have failed; wait " + Text.count(seconds, "second") + ", or use the token"));
            }
        }
    }

    /** No form can send this type, and no other origin's script may. */
    private static Claim claimIn(Call call) throws IOException {
        String json = call.text(MAX_BODY_BYTES);
        try {
            if (call.header("Content-Type").toLowerCase(Locale.ROOT).startsWith("application/json")) {
                return Json.read(json, Claim.class);
            }
        } catch (IOException expected) {
            // The parser's message would quote the secret.
        }
        throw new ObjectStoreException(
                Reason.INVALID_ARGUMENT,
                "the body must be application/json, with accessKey and secretKey or with token");
    }

    /** Both are always compared, so that the time does not tell which was wrong. Pasted text may bring blanks along. */
    private boolean areTheKeys(Claim claim) {
        boolean isAccessKey =
                Secrets.matches(requireNonNullElse(claim.accessKey, "").strip(), keys.accessKey());
        boolean isSecretKey = Secrets.matches(
                requireNonNullElse(claim.secretKey, "").strip(),
                keys.secretKey().strip());
        return isAccessKey && isSecretKey;
    }

    private void admit(Call call, boolean isRight, String user, Problem refusal) throws IOException {
        if (!isRight) {
            // Nothing limits the tries with a token, and they must not fill the log.
            LOG.atLevel(refusal.equals(WRONG_KEYS) ? Level.WARN : Level.DEBUG)
                    .log(
                            "A login to the console from {} failed",
                            call.remoteAddress().getHostAddress());
            call.refuse(refusal);
            return;
        }
        call.setUser(user);
        Sessions.Session session = sessions.open(user);
        setCookie(call, session.cookie(), Sessions.LIFETIME);
        call.reply(new Welcome(user, session.proof(), session.ends()));
    }

    void logOut(Call call) throws IOException {
        sessionOf(call).ifPresent(sessions::close);
        setCookie(call, "", Duration.ZERO);
        call.reply(Map.of());
    }

    /** With no Path it goes to the API alone, wherever a proxy has put that. */
    private static void setCookie(Call call, String value, Duration lifetime) {
        call.setHeader(
                "Set-Cookie",
                cookieName(call) + "=" + value + "; Max-Age=" + lifetime.toSeconds() + "; HttpOnly; SameSite=Strict"
                        + (call.header("Origin").startsWith("https:") ? "; Secure" : ""));
    }

    /** A host's ports share their cookies, and each may be another node's console. */
    private static String cookieName(Call call) {
        return "onefold-session-" + call.header("Host").replaceAll("\\W", "-");
    }
}
